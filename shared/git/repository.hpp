#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "git/directory_tree.hpp"

struct git_repository;

namespace appset::git {

/// A repository cannot be read. The message is printable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A clone on disk, bare or not. Any function may throw Error.
class Repository {
 public:
  /// Nothing unless the directory itself is a repository.
  static std::optional<Repository> open(const std::filesystem::path& directory);
  /// The one that holds a file or a directory.
  static std::optional<Repository> containing(const std::filesystem::path& path);

  /// Of the working tree, with no link in it. Empty for a bare repository.
  std::filesystem::path root() const;
  std::vector<std::string> remote_urls() const;

  /// Whether the working tree is where changes to this revision are prepared: it is HEAD, the default
  /// branch, or the branch that is checked out.
  bool follows(std::string_view revision) const;

  /// A branch that is only a remote's will do. Null if there is no such revision.
  TreePtr tree_at(const std::string& revision) const;
  /// What `git add --all` would commit.
  TreePtr working_tree() const;

 private:
  explicit Repository(std::shared_ptr<git_repository> handle) : handle_(std::move(handle)) {}

  std::vector<std::string> remote_names() const;

  std::shared_ptr<git_repository> handle_;
};

}  // namespace appset::git
