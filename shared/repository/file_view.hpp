#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "manifests/file_tree.hpp"
#include "repository/file_listing.hpp"

namespace appset::repository {

/// The files of a working tree, a commit or a plain directory, as git would hold them: there are no empty
/// directories, and links are followed only inside. Threads may share it.
class FileView final : public manifests::FileTree {
 public:
  // These throw git::Error or std::filesystem::filesystem_error.
  static std::shared_ptr<const FileView> of_directory(const std::filesystem::path& directory);
  /// What `git add --all` would commit. What a sparse checkout leaves out is read from the index.
  static std::shared_ptr<const FileView> of_working_tree(const RepositoryPtr& checkout);
  /// A submodule is included where the checkout has its commit. `name` is for a repository that is not the
  /// user's own clone: it stands before the names of its files.
  static std::shared_ptr<const FileView> of_commit(const RepositoryPtr& repository, const std::string& commit,
                                                   std::string name = {});

  /// A commit of a working tree's checkout. The files that have not changed since are read from the disk,
  /// which is quicker than asking git.
  static std::shared_ptr<const FileView> of_commit(const RepositoryPtr& checkout, const std::string& commit,
                                                   std::shared_ptr<const FileView> working_tree);

  FileView(std::filesystem::path directory, std::string commit, FileListing listing);

  /// The bytes of files, by their real paths.
  using Contents = std::map<std::filesystem::path, std::string>;
  /// A copy in which those of its files read as given.
  std::shared_ptr<const FileView> with_contents(const Contents& contents) const;

  std::span<const Entry> entries() const override { return listing_.entries; }
  render::Answer<std::string> read(const std::string& path) const override;

  /// Where its root is on disk, without symbolic links.
  const std::filesystem::path& directory() const { return directory_; }
  /// The hash of its commit, or of a working tree's HEAD. Empty if there is none.
  const std::string& commit() const { return commit_; }
  /// A path as the user would open it: from the working directory if it lies below that, and else absolute.
  std::string name_of(std::string_view path) const override;

  /// Line ends that git converted on checkout are as they were.
  render::Answer<std::string> blob(const std::string& path) const override;
  /// Git's id for the blob of an entry that is no directory. Only what is on disk is read for it, and once.
  /// Empty if that fails.
  std::string blob_id(const std::string& path) const;

  /// The commit of a submodule whose content is not available. Empty for any other path.
  std::string absent_commit(const std::string& path) const;

 private:
  /// Throws std::out_of_range if there is no such entry.
  std::size_t index_of(const std::string& path) const;
  /// A file's bytes, a link's target or a submodule's commit.
  render::Answer<std::string> content_of(std::size_t index) const;
  render::Answer<std::string> blob(std::size_t index) const;

  std::filesystem::path directory_;
  // These two end with a slash.
  std::string root_ = directory_ / "";
  std::string working_directory_ = std::filesystem::current_path() / "";
  std::string commit_;
  std::string name_;
  FileListing listing_;
  std::map<std::size_t, std::string> unsaved_;
  std::shared_ptr<const FileView> working_tree_;
  mutable std::mutex ids_mutex_;
  mutable std::vector<std::string> ids_on_disk_;
};

using FileViewPtr = std::shared_ptr<const FileView>;

}  // namespace appset::repository
