#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace appset::packages {

struct ArchivedFile {
  std::string content;  ///< For a symbolic link, its target.
  bool is_link = false;

  friend bool operator==(const ArchivedFile&, const ArchivedFile&) = default;
};

/// By path. Each is clean and relative, and none lies below another, so writing them follows no link.
using Archive = std::map<std::string, ArchivedFile>;

/// docs/reference/fetching.md states these for users.
struct ArchiveLimits {
  std::size_t bytes = std::size_t{256} << 20;
  std::size_t files = 100'000;
};

/// Reads a tar archive, which may be compressed with gzip. Devices and `.git` are left out. Throws
/// std::runtime_error if it is damaged or too large, or if a path or a link leads out of it.
Archive read_archive(std::string_view bytes, const ArchiveLimits& limits = {});

/// A chart's archive has one folder at the top. This gives what is in it.
Archive without_top_folder(Archive archive);

}  // namespace appset::packages
