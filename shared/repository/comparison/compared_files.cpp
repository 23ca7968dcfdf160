#include "repository/comparison/compared_files.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "files/io.hpp"
#include "files/parsed_texts.hpp"
#include "repository/file_view.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using Kind = FileView::Entry::Kind;

/// Not an InputError, which would pass for a fault of one file and let the comparison go on without it.
class UnreadableSide : public std::runtime_error {
 public:
  UnreadableSide(std::string_view side, std::string_view cause)
      : std::runtime_error(fmt::format("cannot compare with {}: {}", side, cause)) {}
};

struct Side {
  FileViewPtr view;
  std::string revision;  ///< Empty for the working tree.

  std::string describe() const { return revision.empty() ? "the working tree" : text::quote(revision); }
};

struct Sides {
  Side before;
  Side after;
};

struct Place {
  fs::path checkout;
  std::string inside;
};

Place place_of(const std::string& path) {
  if (path == "-")
    throw files::InputError(path, "--from-rev needs a file or a directory, not standard input");
  const auto checkout = git::checkout_holding(path);
  if (!checkout) throw files::InputError(path, "not in a git checkout");
  // A link may have led elsewhere at the revision, so each side follows its own.
  const auto absolute = fs::absolute(path);
  const bool is_own_link =
      fs::is_symlink(absolute) && git::checkout_holding(absolute.parent_path()) == checkout;
  const auto place = is_own_link ? fs::canonical(absolute.parent_path()) / absolute.filename()
                                 : fs::weakly_canonical(absolute);
  return {*checkout, place.lexically_relative(*checkout).string()};
}

/// Nothing if the side has no such path.
std::optional<std::string> resolve(const Side& side, const std::string& path) {
  auto resolved = side.view->resolve(path);
  if (const auto* unavailable = std::get_if<render::Unavailable>(&resolved))
    throw UnreadableSide(side.describe(), unavailable->reason);
  if (std::holds_alternative<render::Refused>(resolved)) return std::nullopt;
  return std::get<std::string>(std::move(resolved));
}

/// A submodule that cannot be read can be left out only if it has not changed.
void expect_submodules(const Side& side, const std::string& directory, const Side& other) {
  for (const auto& entry : side.view->below(directory)) {
    if (entry.kind != Kind::absent_submodule) continue;
    const auto commit = side.view->absent_commit(entry.path);
    if (commit == other.view->absent_commit(entry.path)) continue;
    throw UnreadableSide(side.describe(),
                         fmt::format("the submodule {} has changed, and the checkout lacks its commit {}; "
                                     "fetch it there, or name paths that leave the submodule out",
                                     text::quote(entry.path), commit));
  }
}

/// `shown` is the file's name as it follows from the path that the user wrote.
std::shared_ptr<const document::Source> read(const Side& side, const std::string& file,
                                             const fs::path& shown) {
  const auto name = side.revision.empty() ? shown.string() : side.revision + ":" + file;
  const auto answer = side.view->read(file);
  if (const auto* bytes = std::get_if<std::string>(&answer))
    return std::make_shared<const document::Source>(name, text::decode(*bytes));
  throw UnreadableSide(side.describe(), std::get<render::Unavailable>(answer).reason);
}

/// A link that cannot be followed counts as a file, so that it is reported if its name is a manifest's.
bool is_file(const FileView& view, const FileView::Entry& entry) {
  if (entry.kind != Kind::link) return entry.kind == Kind::file;
  const auto resolved = view.resolve(entry.path);
  const auto* target = std::get_if<std::string>(&resolved);
  if (!target) return std::holds_alternative<render::Unavailable>(resolved);
  return !target->empty() && view.find(*target)->kind == Kind::file;
}

/// The kustomizations and charts around a directory.
std::vector<fs::path> descriptions_above(const FileView& view, const std::string& directory) {
  std::vector<fs::path> found;
  if (directory.empty()) return found;
  for (const auto& entry : view.entries()) {
    const fs::path file = entry.path;
    if (files::describes_folder(file) && directory.starts_with(fs::path(file).remove_filename().native()) &&
        is_file(view, entry)) {
      found.push_back(file);
    }
  }
  return found;
}

files::Manifests load(const Side& side, const std::string& inside, const fs::path& shown,
                      std::string_view fallback_namespace, files::ParsedTexts& parsed) {
  if (!inside.empty() && side.view->find(inside)->kind == Kind::file)
    return files::parse_leniently(read(side, inside, shown), fallback_namespace);
  const auto shown_name = [&](const fs::path& file) {
    return shown / (inside.empty() ? file : file.lexically_relative(inside));
  };
  files::Tree tree{.read = [&](const fs::path& file) { return read(side, file.string(), shown_name(file)); },
                   .above = descriptions_above(*side.view, inside)};
  for (const auto& entry : side.view->below(inside)) {
    if (is_file(*side.view, entry)) tree.files.emplace_back(entry.path);
  }
  auto loaded = files::parse_tree(tree, fallback_namespace, parsed);
  for (auto& file : loaded.skipped) file.name = shown_name(file.name).string();
  return loaded;
}

Sides open_sides(const fs::path& directory, const BaseRevision& revision, git::Network network,
                 ComparedFiles& compared) {
  const auto checkout = git::Repository::open(directory, network);
  const auto base = base_commit(*checkout, revision);
  if (!base.note.empty()) compared.notes.insert(base.note);
  const auto now = FileView::of_working_tree(checkout);
  const auto then = FileView::of_commit(checkout, base.hash, now);
  compared.checkouts.push_back({checkout, then, now});
  return {{then, base.name}, {now}};
}

}  // namespace

ComparedFiles load_compared_files(std::span<const std::string> paths, const BaseRevision& revision,
                                  git::Network network, std::string_view fallback_namespace) {
  ComparedFiles compared;
  files::ParsedTexts parsed;
  std::map<fs::path, Sides> checkouts;
  std::vector<files::Manifests> earlier;
  std::vector<files::Manifests> later;
  for (const auto& path : paths) {
    const auto place = place_of(path);
    try {
      if (!checkouts.contains(place.checkout))
        checkouts.emplace(place.checkout, open_sides(place.checkout, revision, network, compared));
    } catch (const git::Error& error) {
      throw files::InputError(
          path, fmt::format("cannot compare with {}: {}", text::quote(revision.name), error.what()));
    }
    const auto& [before, after] = checkouts.at(place.checkout);
    const auto then = resolve(before, place.inside);
    const auto now = resolve(after, place.inside);
    if (then) {
      expect_submodules(before, *then, after);
      earlier.push_back(load(before, *then, path, fallback_namespace, parsed));
    }
    if (now) {
      expect_submodules(after, *now, before);
      later.push_back(load(after, *now, path, fallback_namespace, parsed));
    } else if (fs::exists(path) && !then) {
      // Git ignores the path, but the user named it.
      later.push_back(files::load_manifests({&path, 1}, fallback_namespace));
    } else if (!then) {
      throw files::InputError(path, "no such file or directory, now or at " + before.describe());
    }
  }
  compared.before = files::merged(std::move(earlier));
  compared.after = files::merged(std::move(later));
  files::refuse_named_files(compared.after.broken);
  return compared;
}

}  // namespace appset::repository
