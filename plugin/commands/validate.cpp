#include <algorithm>
#include <iterator>
#include <ostream>

#include <fmt/format.h>

#include "document/write.hpp"
#include "files/parallel.hpp"
#include "plugin/command.hpp"
#include "plugin/input.hpp"
#include "plugin/policy_option.hpp"
#include "plugin/report/findings.hpp"
#include "rules/judge.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

using document::Value;

rules::Verdict judge_all(const std::vector<model::Manifest>& manifests, const rules::Context& context) {
  std::vector<rules::Verdict> verdicts(manifests.size());
  files::for_each_in_parallel(manifests.size(), [&](std::size_t index) {
    verdicts[index] = judge(*manifests[index].object, context, manifests[index].standing);
  });
  rules::Verdict all;
  for (auto& verdict : verdicts) {
    std::ranges::move(verdict.findings, std::back_inserter(all.findings));
    std::ranges::move(verdict.unchecked, std::back_inserter(all.unchecked));
  }
  return all;
}

class Validate final : public Command {
 public:
  void declare(Flags& flags) override {
    policy_.declare(flags);
    flags.choice("--fail-on", fail_on_, {"error", "warning", "note", "never"},
                 "The least severity that gives exit status 1");
    flags.choice("-o,--output", output_, {"text", "json"}, "The format");
    input_.declare(flags);
  }

  int run(Console& console) override {
    const auto policy = policy_.load();
    const auto loaded = input_.load(console, Reach::all_kinds);
    const auto [findings, unchecked] = judge_all(loaded.manifests, {loaded.world, policy});
    if (output_ == "json") {
      console.out << to_pretty_json(Value::map({{"findings", findings_as_json(findings)},
                                                {"unchecked", Value::list_of(unchecked)},
                                                {"unread", Value::list_of(loaded.gaps)},
                                                {"objects", loaded.manifests.size()},
                                                {"skippedFiles", loaded.skipped.size()}}));
    } else {
      print_findings(console, findings, loaded.manifests);
      for (const auto& line : unchecked) console.tell("not checked: " + line);
      console.tell(fmt::format("{} in {}", count_findings(findings),
                               text::counted(loaded.manifests.size(), "object")));
    }
    const auto least = rules::parse_severity(fail_on_);
    return least && std::ranges::any_of(findings,
                                        [&](const auto& finding) { return finding.severity >= *least; })
               ? 1
               : 0;
  }

 private:
  Input input_;
  PolicyOption policy_;
  std::string fail_on_ = "error";
  std::string output_ = "text";
};

}  // namespace

std::unique_ptr<Command> make_validate() {
  return std::make_unique<Validate>();
}

}  // namespace appset::plugin
