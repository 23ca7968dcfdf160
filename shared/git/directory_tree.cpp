#include "git/directory_tree.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "files/io.hpp"
#include "text/unicode.hpp"

namespace appset::git {
namespace {

namespace fs = std::filesystem;

class DirectoryTree final : public render::GitTree {
 public:
  DirectoryTree(const fs::path& root, const TrackingOf& tracking_of) : root_(fs::canonical(root)) {
    list("", false, tracking_of);
    std::ranges::sort(entries_, {}, &Entry::path);
  }

  std::span<const Entry> entries() const override { return entries_; }

  render::Answer<std::string> read(const std::string& path) const override {
    std::error_code error;
    const auto target = fs::weakly_canonical(root_ / path, error);
    if (!error && std::ranges::mismatch(root_, target).in1 != root_.end()) {
      return render::Unavailable{fmt::format("the link {} leads out of the repository", text::quote(path))};
    }
    if (error || !fs::is_regular_file(target, error)) {
      return render::Refused{fmt::format("the link {} leads to no file", text::quote(path))};
    }
    try {
      return files::read_bytes(target);
    } catch (const files::InputError& unreadable) {
      return render::Unavailable{unreadable.what()};
    }
  }

 private:
  void list(const std::string& prefix, bool in_submodule, const TrackingOf& tracking_of) {
    for (const auto& item : fs::directory_iterator(root_ / prefix)) {
      const auto name = item.path().filename().string();
      const bool is_directory = !item.is_symlink() && item.is_directory();
      if (name == ".git" || !(is_directory || item.is_symlink() || item.is_regular_file())) continue;
      const auto path = prefix + name;
      const auto tracking =
          tracking_of && !in_submodule ? tracking_of(is_directory ? path + "/" : path) : Tracking::kept;
      if (tracking == Tracking::ignored) continue;
      if (is_directory) {
        list_directory(path, tracking == Tracking::submodule, in_submodule, tracking_of);
      } else {
        entries_.push_back({path, item.is_symlink() ? Entry::Kind::link : Entry::Kind::file, in_submodule});
      }
    }
  }

  void list_directory(const std::string& path, bool is_submodule, bool in_submodule,
                      const TrackingOf& tracking_of) {
    const auto before = entries_.size();
    list(path + "/", in_submodule || is_submodule, tracking_of);
    const bool has_content = entries_.size() > before;
    if (is_submodule) {
      entries_.push_back({path, has_content ? Entry::Kind::submodule : Entry::Kind::absent_submodule});
    } else if (has_content) {
      entries_.push_back({path, Entry::Kind::directory, in_submodule});
    }
  }

  fs::path root_;
  std::vector<Entry> entries_;
};

}  // namespace

TreePtr directory_tree(const fs::path& root, const TrackingOf& tracking_of) {
  return std::make_shared<DirectoryTree>(root, tracking_of);
}

}  // namespace appset::git
