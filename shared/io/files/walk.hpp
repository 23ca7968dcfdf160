// Listing many files. These work on strings, since a std::filesystem::path costs as much as the system call.
// Both throw std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace appset::files {

struct WalkedFile {
  std::string path;  ///< From the directory that is walked.
  bool is_link = false;
};

/// The regular files and the links in a directory and below it, sorted. No link is followed. What has a name
/// that `is_skipped` is left out, with all that is below it.
std::vector<WalkedFile> walk(const std::filesystem::path& directory,
                             const std::function<bool(std::string_view name)>& is_skipped);

/// `symlink`, `regular`, `directory`, `not_found`, or else `unknown`.
std::filesystem::file_type type_of(const std::string& path);

}  // namespace appset::files
