#include "git/fetch.hpp"

#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "files/process.hpp"
#include "git/handle.hpp"
#include "http/environment.hpp"
#include "text/strings.hpp"

namespace appset::git {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t full_hash_size = 40;
constexpr std::size_t shortest_hash_size = 7;

/// Keeps other runs of this program out of a directory.
class Lock {
 public:
  explicit Lock(const fs::path& directory) : descriptor_(::open(directory.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), directory.string());
    flock(descriptor_, LOCK_EX);
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { close(descriptor_); }

 private:
  int descriptor_;
};

std::string digest_of(std::string_view text) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  git_oid id{};
  if (git_odb_hash(&id, text.data(), text.size(), GIT_OBJECT_BLOB) != 0) throw_last_error();
  return git_oid_tostr_s(&id);
}

bool is_hash(std::string_view revision) {
  return revision.size() >= shortest_hash_size && revision.size() <= full_hash_size &&
         revision.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

// The revision comes from a manifest and goes into a refspec, where it must mean nothing but a name.
bool is_plain_name(const std::string& revision) {
  int valid = 0;
  return git_reference_name_is_valid(&valid, ("refs/heads/" + revision).c_str()) == 0 && valid &&
         !revision.starts_with('-') && !revision.starts_with('+');
}

bool run_git(const fs::path& repository, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "--git-dir=" + repository.string());
  // Any other transport would run a program that the manifest chooses.
  return files::run_program(
             {"git", std::move(arguments), {{"GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"}}})
             .status == 0;
}

}  // namespace

std::string identity_of(std::string_view url) {
  auto rest = text::trim(url);
  const auto scheme_end = rest.find("://");
  const bool has_scheme = scheme_end != std::string_view::npos;
  if (has_scheme) rest.remove_prefix(scheme_end + 3);
  auto host = rest.substr(0, std::min(rest.find('/'), has_scheme ? rest.size() : rest.find(':')));
  auto path = text::trim(rest.substr(host.size()), ":/");
  host.remove_prefix(host.rfind('@') + 1);
  // SSH and HTTPS reach one repository on different ports.
  if (!host.ends_with(']')) host = host.substr(0, host.rfind(':'));
  if (path.ends_with(".git")) path.remove_suffix(4);
  return text::ascii_lower(fmt::format("{}/{}", host, path));
}

fs::path default_cache() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, std::pair{"HOME", ".cache"}}) {
    const auto value = http::process_environment(variable);
    if (!value.empty()) return fs::path(value) / below / "appset-guard" / "git";
  }
  throw Error("there is no place for the cache: set XDG_CACHE_HOME");
}

TreePtr fetch(const std::string& url, const std::string& revision, const fs::path& cache) {
  const auto wanted = revision.empty() ? "HEAD" : revision;
  const auto directory = cache / digest_of(url);
  if (!is_plain_name(wanted)) throw Error("only a branch, a tag or a commit can be fetched");
  if (fs::create_directories(directory)) fs::permissions(directory, fs::perms::owner_all);
  const Lock lock(directory);
  if (!Repository::open(directory) && !run_git(directory, {"init", "--quiet", "--bare"})) {
    throw Error("git could not make the cache");
  }
  const auto tree_at = [&](const std::string& name) {
    return Repository::open(directory).value().tree_at(name);
  };
  const auto run_fetch = [&](std::string depth, std::initializer_list<std::string> refspecs) {
    std::vector<std::string> arguments{"fetch",          "--quiet", "--no-tags", "--no-write-fetch-head",
                                       std::move(depth), "--",      url};
    arguments.insert(arguments.end(), refspecs);
    return run_git(directory, std::move(arguments));
  };
  if (auto tree = is_hash(wanted) ? tree_at(wanted) : nullptr) return tree;

  const bool is_abbreviated = is_hash(wanted) && wanted.size() < full_hash_size;
  const auto kept_as = "refs/fetched/" + digest_of(wanted);
  if (!is_abbreviated && run_fetch("--depth=1", {fmt::format("+{}:{}", wanted, kept_as)})) {
    if (auto tree = tree_at(kept_as)) return tree;
  }
  // No server looks up an abbreviated hash, and some refuse a full one, so the history is searched here.
  if (is_hash(wanted) &&
      run_fetch("--depth=2147483647", {"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"})) {
    if (auto tree = tree_at(wanted)) return tree;
  }
  throw Error("git could not fetch it");
}

}  // namespace appset::git
