// The paths of a directory, a working tree or a commit. Each function throws git::Error or
// std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "git/repository.hpp"
#include "manifests/file_tree.hpp"

namespace appset::repository {

using RepositoryPtr = std::shared_ptr<const git::Repository>;

struct FileListing {
  struct Origin {
    /// Of a blob or of a submodule's commit. For a file on disk it is the index's, which may be out of date.
    std::string id{};
    RepositoryPtr repository{};  ///< The one that holds the blob. Null for what is on disk.
  };

  std::vector<manifests::FileTree::Entry> entries;  ///< Sorted, with the directories that hold them.
  std::vector<Origin> origins;                      ///< For each entry.
};

FileListing list_directory(const std::filesystem::path& directory);
FileListing list_working_tree(const RepositoryPtr& checkout);
FileListing list_commit(const RepositoryPtr& repository, const std::string& commit);

}  // namespace appset::repository
