#include "tools/tool.hpp"

#include <future>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "tools/confinement.hpp"

namespace appset::tools {
namespace {

constexpr std::size_t most_output = std::size_t{128} << 20U;
constexpr std::size_t most_memory = std::size_t{4} << 30U;
constexpr std::chrono::seconds time_to_tell_version(30);

process::Environment clean_environment() {
  return {{"PATH", process::our_environment()["PATH"]},
          {"KUBECONFIG", "/dev/null"},
          {"KUBERC", "off"},
          // A build is short, and by default spends a third of its time collecting garbage.
          {"GOGC", "400"},
          {"GOMEMLIMIT", "1GiB"},
          // In a Pod, helm would take the namespace of its service account.
          {"HELM_NAMESPACE", "default"},
          {"GIT_ALLOW_PROTOCOL", "none"}};
}

}  // namespace

Tool Tool::helm() {
  return {"helm", {"version", "--short"}, {}};
}

Tool Tool::kustomize() {
  if (process::find_program("kustomize").empty() && !process::find_program("kubectl").empty())
    return {"kubectl", {"version", "--client"}, {"kustomize"}};
  return {"kustomize", {"version"}, {"build"}};
}

Tool::Tool(const std::string& name, const std::vector<std::string>& asking_for_version,
           std::vector<std::string> first_arguments)
    : path_(process::find_program(name)) {
  if (path_.empty()) throw MissingTool(name + " is not installed");
  process::Finished answer;
  try {
    const Scratch scratch;
    answer = run(asking_for_version, scratch, time_to_tell_version);
    if (answer.status != 0) {
      // A snap starts through a privileged helper, which cannot work under a seccomp filter.
      is_confined_ = false;
      answer = run(asking_for_version, scratch, time_to_tell_version);
    }
  } catch (const std::system_error& error) {
    throw MissingTool(fmt::format("{} cannot be run: {}", name, error.code().message()));
  }
  if (answer.status != 0) {
    throw MissingTool(fmt::format("{} does not work with a clean environment: {}", path_.string(),
                                  answer.errors.substr(0, answer.errors.find('\n'))));
  }
  version_ = std::move(answer.output);
  static const RE2 number(R"((?s)^(?:.*Kustomize Version:)?.*?(\d{1,4})\.\d)");
  RE2::PartialMatch(version_, number, &major_version_);
  first_arguments_ = std::move(first_arguments);
}

process::Finished Tool::run(const std::vector<std::string>& arguments, const Scratch& scratch,
                            std::chrono::milliseconds timeout) const {
  process::Program program{path_.string(), first_arguments_, clean_environment(), {}};
  program.arguments.insert(program.arguments.end(), arguments.begin(), arguments.end());
  const auto limit = [](int id) { limit_memory(id, most_memory); };
  // A filter cannot be taken off again, so it gets a thread of its own.
  return std::async(std::launch::async,
                    [&] {
                      if (is_confined_) forbid_sockets_in_this_thread();
                      return scratch.run(std::move(program),
                                         {.timeout = timeout, .most_output = most_output, .on_start = limit});
                    })
      .get();
}

}  // namespace appset::tools
