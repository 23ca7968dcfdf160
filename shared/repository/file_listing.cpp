#include "repository/file_listing.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "files/parallel.hpp"
#include "files/walk.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using Entry = manifests::FileTree::Entry;
using Kind = Entry::Kind;
using manifests::parent_of;

// Trees may share subtrees, so a few kilobytes of objects can spell out billions of paths.
constexpr std::size_t most_entries = 1'000'000;
constexpr std::size_t longest_path = 4096;

/// A commit can be made by hand to hold names that git would never check out.
bool is_safe(std::string_view path) {
  return path.size() <= longest_path && std::ranges::none_of(text::split(path, '/'), [](auto name) {
           return text::is_one_of(name, {"", ".", "..", ".git"});
         });
}

class Lister {
 public:
  void add_directory(const fs::path& directory) {
    for (auto& [path, is_link] : files::walk(directory, [](auto name) { return name == ".git"; }))
      add({std::move(path), is_link ? Kind::link : Kind::file}, {});
  }

  void add_working_tree(const RepositoryPtr& checkout, const std::string& prefix) {
    const auto root = checkout->directory().native() + '/';
    auto items = checkout->working_items();
    std::vector<fs::file_type> types(items.size());
    files::for_each_in_parallel(
        items.size(), [&](std::size_t index) { types[index] = files::type_of(root + items[index].path); });
    for (std::size_t index = 0; index < items.size(); ++index) {
      auto& item = items[index];
      const auto type = types[index];
      const bool is_on_disk = type != fs::file_type::not_found;
      if (!is_on_disk && !item.skips_worktree) continue;
      if (item.kind == git::Item::Kind::submodule && type != fs::file_type::symlink) {
        const auto inner = git::Repository::open(root + item.path, checkout->network());
        add_submodule(item, prefix, inner != nullptr);
        if (inner) add_working_tree(inner, prefix + item.path + "/");
      } else if (!is_on_disk) {
        add_blob(checkout, item, prefix);
      } else if (type == fs::file_type::symlink || type == fs::file_type::regular) {
        add_checked(
            {prefix + item.path, type == fs::file_type::symlink ? Kind::link : Kind::file, !prefix.empty()},
            {std::move(item.id)});
      }
    }
  }

  void add_commit(const RepositoryPtr& repository, const std::string& commit, const std::string& prefix) {
    for (const auto& item : repository->items_of(commit)) {
      if (item.kind != git::Item::Kind::submodule) {
        add_blob(repository, item, prefix);
        continue;
      }
      const auto folder = repository->directory() / item.path;
      const bool is_checked_out =
          is_safe(item.path) && fs::exists(folder / ".git") && fs::canonical(folder) == folder;
      const auto inner = is_checked_out ? git::Repository::open(folder, repository->network()) : nullptr;
      const bool has_commit = inner && inner->commit_of(item.id);
      add_submodule(item, prefix, has_commit);
      if (has_commit) add_commit(inner, item.id, prefix + item.path + "/");
    }
  }

  FileListing finish() && {
    if (!std::ranges::is_sorted(listed_, {}, path_of)) std::ranges::stable_sort(listed_, {}, path_of);
    // The index lists a path with a merge conflict several times.
    listed_.erase(std::ranges::unique(listed_, {}, path_of).begin(), listed_.end());
    std::vector<Listed*> kept;
    for (auto& each : listed_) {
      if (add_folder(parent_of(each.entry.path), each.entry.in_submodule)) kept.push_back(&each);
    }
    std::ranges::sort(directories_, {}, path_of);
    const auto files = std::ssize(kept);
    for (auto& each : directories_) kept.push_back(&each);
    std::ranges::inplace_merge(kept, kept.begin() + files, {},
                               [](const Listed* each) { return path_of(*each); });

    FileListing listing;
    listing.entries.reserve(kept.size());
    listing.origins.reserve(kept.size());
    for (auto* each : kept) {
      listing.entries.push_back(std::move(each->entry));
      listing.origins.push_back(std::move(each->origin));
    }
    return listing;
  }

 private:
  struct Listed {
    Entry entry;
    FileListing::Origin origin{};
  };

  static std::string_view path_of(const Listed& listed) { return listed.entry.path; }

  void add(Entry entry, FileListing::Origin origin) {
    if (listed_.size() == most_entries) throw git::Error(fmt::format("it holds over {} paths", most_entries));
    listed_.push_back({std::move(entry), std::move(origin)});
  }

  void add_checked(Entry entry, FileListing::Origin origin) {
    if (!is_safe(entry.path)) throw git::Error("it holds the invalid path " + text::quote(entry.path));
    add(std::move(entry), std::move(origin));
  }

  void add_blob(const RepositoryPtr& repository, const git::Item& item, const std::string& prefix) {
    add_checked(
        {prefix + item.path, item.kind == git::Item::Kind::link ? Kind::link : Kind::file, !prefix.empty()},
        {item.id, repository});
  }

  void add_submodule(const git::Item& item, const std::string& prefix, bool is_present) {
    add_checked({prefix + item.path, is_present ? Kind::submodule : Kind::absent_submodule, !prefix.empty()},
                {item.id});
  }

  /// False if something else stands in its place: the index still lists the files of a directory that a link
  /// has replaced.
  bool add_folder(const std::string& path, bool in_submodule) {
    if (path.empty()) return true;
    if (const auto known = folders_.find(path); known != folders_.end()) return known->second;
    if (!add_folder(parent_of(path), in_submodule)) return folders_[path] = false;
    const auto other = std::ranges::lower_bound(listed_, std::string_view(path), {}, path_of);
    if (other != listed_.end() && other->entry.path == path)
      return folders_[path] = other->entry.kind == Kind::submodule;
    directories_.push_back({{path, Kind::directory, in_submodule}});
    return folders_[path] = true;
  }

  std::vector<Listed> listed_;
  std::vector<Listed> directories_;
  std::unordered_map<std::string, bool> folders_;
};

}  // namespace

FileListing list_directory(const fs::path& directory) {
  Lister lister;
  lister.add_directory(directory);
  return std::move(lister).finish();
}

FileListing list_working_tree(const RepositoryPtr& checkout) {
  Lister lister;
  lister.add_working_tree(checkout, "");
  return std::move(lister).finish();
}

FileListing list_commit(const RepositoryPtr& repository, const std::string& commit) {
  Lister lister;
  lister.add_commit(repository, commit, "");
  return std::move(lister).finish();
}

}  // namespace appset::repository
