#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "git/handle.hpp"
#include "text/unicode.hpp"

namespace appset::git {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;
// Trees may share subtrees, so a few kilobytes of objects can spell out billions of paths.
constexpr std::size_t most_entries = 1'000'000;
constexpr std::size_t longest_path = 4096;

class CommitTree final : public render::GitTree {
 public:
  CommitTree(const std::shared_ptr<git_repository>& repository, const git_oid& commit) {
    if (!list_commit(repository, commit, "")) throw_last_error();
    std::ranges::sort(entries_, {}, &Entry::path);
  }

  std::span<const Entry> entries() const override { return entries_; }

  render::Answer<std::string> read(const std::string& path) const override {
    fs::path target = path;
    for (int links = 0; links < most_links; ++links) {
      if (target.is_absolute() || (!target.empty() && *target.begin() == "..")) {
        return render::Unavailable{fmt::format("the link {} leads out of the repository", text::quote(path))};
      }
      const auto blob = first_blob_on(target);
      if (blob == blobs_.end()) break;
      const auto rest = target.lexically_relative(blob->first);
      auto content = content_of(blob->second);
      if (!content)
        return render::Unavailable{fmt::format("the clone lacks the content of {}", text::quote(path))};
      if (!blob->second.is_link) {
        if (rest != ".") break;
        return std::move(*content);
      }
      const auto linked = fs::path(blob->first).parent_path() / *content;
      target = (rest == "." ? linked : linked / rest).lexically_normal();
    }
    return render::Refused{fmt::format("the link {} leads to no file", text::quote(path))};
  }

 private:
  struct Blob {
    git_repository* repository;
    git_oid id;
    bool is_link;
  };
  using Blobs = std::map<std::string, Blob>;

  Blobs::const_iterator first_blob_on(const fs::path& path) const {
    fs::path head;
    for (const auto& step : path) {
      if (const auto found = blobs_.find((head /= step).string()); found != blobs_.end()) return found;
    }
    return blobs_.end();
  }

  std::optional<std::string> content_of(const Blob& blob) const {
    const std::scoped_lock lock(mutex_);
    const auto object = try_make(git_blob_free, git_blob_lookup, blob.repository, &blob.id);
    if (!object) return std::nullopt;
    return std::string(static_cast<const char*>(git_blob_rawcontent(object.get())),
                       git_blob_rawsize(object.get()));
  }

  bool list_commit(const std::shared_ptr<git_repository>& repository, const git_oid& id,
                   const std::string& prefix) {
    const auto commit = try_make(git_commit_free, git_commit_lookup, repository.get(), &id);
    if (!commit) return false;
    repositories_.push_back(repository);
    list_tree(repository.get(), *git_commit_tree_id(commit.get()), prefix, prefix.size());
    return true;
  }

  /// The first `root_size` bytes of `prefix` lead to the repository.
  void list_tree(git_repository* repository, const git_oid& id, const std::string& prefix,
                 std::size_t root_size) {
    const auto tree = must_make(git_tree_free, git_tree_lookup, repository, &id);
    for (std::size_t index = 0; index < git_tree_entrycount(tree.get()); ++index) {
      const auto* item = git_tree_entry_byindex(tree.get(), index);
      const auto& item_id = *git_tree_entry_id(item);
      const auto mode = git_tree_entry_filemode(item);
      Entry entry{prefix + git_tree_entry_name(item), Entry::Kind::file, root_size > 0};
      if (entries_.size() == most_entries || entry.path.size() > longest_path) {
        throw Error(
            fmt::format("it holds over {} paths, or one of over {} bytes", most_entries, longest_path));
      }
      if (mode == GIT_FILEMODE_TREE) {
        entry.kind = Entry::Kind::directory;
        list_tree(repository, item_id, entry.path + "/", root_size);
      } else if (mode == GIT_FILEMODE_COMMIT) {
        const auto* workdir = git_repository_workdir(repository);
        const auto inner = workdir ? open_exactly(fs::path(workdir) / entry.path.substr(root_size)) : nullptr;
        const bool is_listed = inner && list_commit(inner, item_id, entry.path + "/");
        entry.kind = is_listed ? Entry::Kind::submodule : Entry::Kind::absent_submodule;
      } else {
        if (mode == GIT_FILEMODE_LINK) entry.kind = Entry::Kind::link;
        blobs_.emplace(entry.path, Blob{repository, item_id, mode == GIT_FILEMODE_LINK});
      }
      entries_.push_back(std::move(entry));
    }
  }

  std::vector<std::shared_ptr<git_repository>> repositories_;
  std::vector<Entry> entries_;
  Blobs blobs_;
  mutable std::mutex mutex_;
};

}  // namespace

TreePtr commit_tree(const std::shared_ptr<git_repository>& repository, const git_oid& commit) {
  return std::make_shared<CommitTree>(repository, commit);
}

}  // namespace appset::git
