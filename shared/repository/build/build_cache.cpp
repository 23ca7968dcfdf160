#include "repository/build/build_cache.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/io.hpp"
#include "git/fetch.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t block_size = 4096;

std::size_t folder_index(const std::string& key) {
  return std::stoul(key.substr(0, 1), nullptr, 16);
}

/// Whether it is a directory that no other user can read or write, now if not before.
bool make_private(const fs::path& directory) {
  std::error_code ignored;
  fs::create_directories(directory.parent_path(), ignored);
  mkdir(directory.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(directory.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
    return false;
  return (status.st_mode & (S_IRWXG | S_IRWXO)) == 0 || chmod(directory.c_str(), S_IRWXU) == 0;
}

}  // namespace

BuildCache::BuildCache(fs::path directory, std::uintmax_t most_bytes)
    : directory_(std::move(directory)), most_bytes_in_folder_(most_bytes / folder_count) {}

BuildCache::~BuildCache() {
  for (std::size_t index = 0; index < folder_count; ++index) {
    if (bytes_since_pruning_[index] > 0) prune(index);
  }
}

bool BuildCache::open() {
  std::call_once(opened_, [&] {
    try {
      directory_ = (directory_.empty() ? git::default_cache().parent_path() : directory_) / "builds-v1";
      is_usable_ = make_private(directory_);
    } catch (const git::Error&) {
      is_usable_ = false;
    }
  });
  return is_usable_;
}

fs::path BuildCache::folder(std::size_t index) const {
  return directory_ / fmt::format("{:x}", index);
}

std::optional<std::string> BuildCache::find(const std::string& key) {
  if (!open()) return std::nullopt;
  const auto file = folder(folder_index(key)) / key;
  // Its time says when it was last used. A cache that cannot be written can still be read.
  if (utimensat(AT_FDCWD, file.c_str(), nullptr, 0) != 0 && errno == ENOENT) return std::nullopt;
  try {
    return files::read_bytes(file);
  } catch (const files::InputError&) {
    return std::nullopt;
  }
}

bool BuildCache::store(const std::string& key, std::string_view text) {
  if (!open() || text.size() > most_bytes_in_folder_) return false;
  const auto index = folder_index(key);
  mkdir(folder(index).c_str(), S_IRWXU);
  auto temporary = (folder(index) / "new-XXXXXX").string();
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool is_written = std::cmp_equal(write(file, text.data(), text.size()), text.size());
  if (close(file) != 0 || !is_written || rename(temporary.c_str(), (folder(index) / key).c_str()) != 0) {
    unlink(temporary.c_str());
    return false;
  }
  bytes_since_pruning_[index] += text.size() + block_size;
  if (bytes_since_pruning_[index] > most_bytes_in_folder_ / 4) prune(index);
  return true;
}

void BuildCache::prune(std::size_t index) {
  bytes_since_pruning_[index] = 0;
  std::vector<std::tuple<std::int64_t, std::int64_t, std::uintmax_t, fs::path>> newest_first;
  std::error_code error;
  for (fs::directory_iterator entry(folder(index), error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    struct stat status{};
    if (lstat(entry->path().c_str(), &status) != 0) continue;
#ifdef __APPLE__
    const auto& modified = status.st_mtimespec;
#else
    const auto& modified = status.st_mtim;
#endif
    newest_first.emplace_back(-modified.tv_sec, -modified.tv_nsec,
                              std::max(block_size, static_cast<std::uintmax_t>(status.st_size)),
                              entry->path());
  }
  std::ranges::sort(newest_first);
  std::uintmax_t bytes = 0;
  for (const auto& [seconds, nanoseconds, size, path] : newest_first) {
    bytes += size;
    if (bytes > most_bytes_in_folder_) unlink(path.c_str());
  }
}

}  // namespace appset::repository
