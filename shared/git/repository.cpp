#include "git/repository.hpp"

#include "git/handle.hpp"
#include "text/unicode.hpp"

namespace appset::git {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<git_repository> open_with(const fs::path& directory, unsigned flags) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  git_repository* repository = nullptr;
  const int status = git_repository_open_ext(&repository, directory.c_str(), flags, nullptr);
  if (status == GIT_ENOTFOUND) return nullptr;
  if (status != 0) throw_last_error();
  return {repository, git_repository_free};
}

/// Where a symbolic reference such as HEAD points, or nothing.
std::string target_of(git_repository* repository, const std::string& name) {
  const auto reference = try_make(git_reference_free, git_reference_lookup, repository, name.c_str());
  const auto* target = reference ? git_reference_symbolic_target(reference.get()) : nullptr;
  return target ? target : "";
}

bool is_sparse(git_index* index) {
  for (std::size_t position = 0; position < git_index_entrycount(index); ++position) {
    if (git_index_get_byindex(index, position)->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) return true;
  }
  return false;
}

Tracking tracking_of(git_repository* repository, git_index* index, const std::string& path) {
  const auto name = path.ends_with('/') ? path.substr(0, path.size() - 1) : path;
  if (const auto* entry = git_index_get_bypath(index, name.c_str(), 0)) {
    return entry->mode == GIT_FILEMODE_COMMIT ? Tracking::submodule : Tracking::kept;
  }
  if (name != path && git_index_find_prefix(nullptr, index, path.c_str()) == 0) return Tracking::kept;
  int ignored = 0;
  if (git_ignore_path_is_ignored(&ignored, repository, path.c_str()) != 0) throw_last_error();
  return ignored ? Tracking::ignored : Tracking::kept;
}

}  // namespace

void throw_last_error() {
  const auto* error = git_error_last();
  throw Error(error ? text::printable(error->message) : "the repository is damaged");
}

std::shared_ptr<git_repository> open_exactly(const fs::path& directory) {
  return open_with(directory, GIT_REPOSITORY_OPEN_NO_SEARCH);
}

std::optional<Repository> Repository::open(const fs::path& directory) {
  auto handle = open_exactly(directory);
  return handle ? std::optional(Repository(std::move(handle))) : std::nullopt;
}

std::optional<Repository> Repository::containing(const fs::path& path) {
  auto handle = open_with(fs::is_directory(path) ? path : fs::absolute(path).parent_path(), 0);
  return handle ? std::optional(Repository(std::move(handle))) : std::nullopt;
}

fs::path Repository::root() const {
  const auto* workdir = git_repository_workdir(handle_.get());
  return workdir ? fs::canonical(workdir) : fs::path();
}

std::vector<std::string> Repository::remote_names() const {
  git_strarray names{};
  if (git_remote_list(&names, handle_.get()) != 0) throw_last_error();
  const Handle<git_strarray> owner(&names, git_strarray_dispose);
  return {names.strings, names.strings + names.count};
}

std::vector<std::string> Repository::remote_urls() const {
  // As they are written: git_remote_url would apply the user's `insteadOf`.
  const auto config = must_make(git_config_free, git_repository_config_snapshot, handle_.get());
  std::vector<std::string> urls;
  for (const auto& name : remote_names()) {
    const char* url = nullptr;
    if (git_config_get_string(&url, config.get(), ("remote." + name + ".url").c_str()) == 0)
      urls.emplace_back(url);
  }
  return urls;
}

bool Repository::follows(std::string_view revision) const {
  if (revision.empty() || revision == "HEAD") return true;
  const std::string heads = "refs/heads/";
  const std::string branch(revision.starts_with(heads) ? revision.substr(heads.size()) : revision);
  if (target_of(handle_.get(), "HEAD") == heads + branch) return true;
  bool knows_default = false;
  for (const auto& remote : remote_names()) {
    const auto prefix = "refs/remotes/" + remote + "/";
    const auto target = target_of(handle_.get(), prefix + "HEAD");
    if (target == prefix + branch) return true;
    knows_default = knows_default || !target.empty();
  }
  // The checkouts of CI systems do not record the default branch.
  return !knows_default && (branch == "main" || branch == "master");
}

TreePtr Repository::tree_at(const std::string& revision) const {
  std::vector<std::string> spellings{revision.empty() ? "HEAD" : revision};
  const std::string heads = "refs/heads/";
  const auto branch = revision.starts_with(heads) ? revision.substr(heads.size()) : revision;
  for (const auto& remote : remote_names())
    spellings.push_back(("refs/remotes/" + remote).append("/" + branch));
  for (const auto& spelling : spellings) {
    const auto commit =
        try_make(git_object_free, git_revparse_single, handle_.get(), (spelling + "^{commit}").c_str());
    if (commit) return commit_tree(handle_, *git_object_id(commit.get()));
  }
  return nullptr;
}

TreePtr Repository::working_tree() const {
  const auto index = must_make(git_index_free, git_repository_index, handle_.get());
  if (is_sparse(index.get())) throw Error("the checkout is sparse, so some of its files are not on disk");
  return directory_tree(
      root(), [&](const std::string& path) { return tracking_of(handle_.get(), index.get(), path); });
}

}  // namespace appset::git
