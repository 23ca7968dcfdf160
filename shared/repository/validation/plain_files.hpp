#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/object.hpp"
#include "repository/build/reach.hpp"
#include "repository/file_names.hpp"

namespace appset::repository {

/// Recognises the input's own files when a build reads them again, under another name. The same file at
/// another revision is not one of them, unless its text is the same.
class PlainFiles {
 public:
  struct File {
    std::shared_ptr<const document::Source> source;
    std::vector<std::size_t> manifests;  ///< Indexes, in the order of the file.
  };

  /// `manifests` must outlive it.
  explicit PlainFiles(std::span<const model::Manifest> manifests);

  const model::Manifest& operator[](std::size_t index) const { return manifests_[index]; }

  /// Null for a file that gave the input no object.
  const File* find(const Reach::File& file);
  /// The index of the manifest that is the object, or was read from the same text.
  std::optional<std::size_t> index_of(const model::Object& object);
  std::optional<std::size_t> index_at(const File& file, document::Position begin) const;

 private:
  const File* find(const document::Source& source);
  const File* at_real_path(const std::string& path);

  std::span<const model::Manifest> manifests_;
  std::vector<File> files_;
  std::unordered_map<const model::Object*, std::size_t> from_cluster_;
  std::unordered_map<const document::Source*, const File*> by_source_;
  std::map<std::pair<const FileView*, std::string>, const File*> by_view_;
  /// Filled on first use, since it asks the file system about each folder.
  std::unordered_map<std::string, const File*> by_real_path_;
  RealPaths real_paths_;
};

}  // namespace appset::repository
