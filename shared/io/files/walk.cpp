#include "files/walk.hpp"

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <memory>
#include <utility>

#include <dirent.h>
#include <sys/stat.h>

#include "files/parallel.hpp"

namespace appset::files {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path) {
  throw fs::filesystem_error("cannot list", path, std::error_code(errno, std::generic_category()));
}

struct CloseDirectory {
  void operator()(DIR* directory) const { closedir(directory); }
};

struct Folder {
  std::string prefix;  ///< Empty, or with a slash at its end.
  std::vector<WalkedFile> files{};
  std::vector<Folder> folders{};
};

fs::file_type type_in(const std::string& folder, const dirent& entry) {
  switch (entry.d_type) {
    case DT_REG: return fs::file_type::regular;
    case DT_DIR: return fs::file_type::directory;
    case DT_LNK: return fs::file_type::symlink;
    default: return type_of(folder + entry.d_name);
  }
}

void list(const std::string& root, Folder& folder, const std::function<bool(std::string_view)>& is_skipped) {
  const auto place = root + folder.prefix;
  const std::unique_ptr<DIR, CloseDirectory> open(opendir(place.c_str()));
  if (!open) fail(place);
  for (errno = 0; const auto* entry = readdir(open.get()); errno = 0) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == ".." || is_skipped(name)) continue;
    const auto type = type_in(place, *entry);
    auto path = folder.prefix + entry->d_name;
    if (type == fs::file_type::directory) {
      folder.folders.push_back({std::move(path) + '/'});
    } else if (type == fs::file_type::regular || type == fs::file_type::symlink) {
      folder.files.push_back({std::move(path), type == fs::file_type::symlink});
    }
  }
  if (errno != 0) fail(place);
  std::ranges::sort(folder.files, {}, &WalkedFile::path);
  std::ranges::sort(folder.folders, {}, &Folder::prefix);
}

void collect(Folder& folder, std::vector<WalkedFile>& all) {
  auto file = folder.files.begin();
  for (auto& inner : folder.folders) {
    for (; file != folder.files.end() && file->path < inner.prefix; ++file) all.push_back(std::move(*file));
    collect(inner, all);
  }
  std::move(file, folder.files.end(), std::back_inserter(all));
}

}  // namespace

std::vector<WalkedFile> walk(const fs::path& directory,
                             const std::function<bool(std::string_view name)>& is_skipped) {
  const auto root = (directory / "").string();
  Folder top;
  for (std::vector level{&top}; !level.empty();) {
    for_each_in_parallel(level.size(), [&](std::size_t index) { list(root, *level[index], is_skipped); });
    for (auto* folder : std::exchange(level, {})) {
      for (auto& inner : folder->folders) level.push_back(&inner);
    }
  }
  std::vector<WalkedFile> all;
  collect(top, all);
  return all;
}

fs::file_type type_of(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) {
    if (errno != ENOENT && errno != ENOTDIR) fail(path);
    return fs::file_type::not_found;
  }
  if (S_ISREG(status.st_mode)) return fs::file_type::regular;
  if (S_ISLNK(status.st_mode)) return fs::file_type::symlink;
  return S_ISDIR(status.st_mode) ? fs::file_type::directory : fs::file_type::unknown;
}

}  // namespace appset::files
