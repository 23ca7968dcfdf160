#include "repository/comparison/possible_reach.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <variant>

#include <re2/re2.h>

#include "manifests/kustomization.hpp"
#include "repository/comparison/changed_files.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using Entry = FileView::Entry;
using Kind = diff::SourcePattern::Kind;

bool has_wildcard(std::string_view pattern) {
  return text::contains(pattern, "*");
}

/// It matches a path that has a slash at each end, so that a `**` may also stand for no folder at all.
std::string expression_of(const std::string& pattern) {
  static const RE2 group(R"(\\[{[].*?\\[]}])");
  static const RE2 stars(R"((?:\\\*){2,})");
  auto expression = RE2::QuoteMeta("/" + pattern + "/");
  RE2::GlobalReplace(&expression, group, R"(\\*)");
  RE2::GlobalReplace(&expression, stars, "\1");
  while (text::contains(expression, "\1\\/\1")) expression = text::replace_all(expression, "\1\\/\1", "\1");
  expression = text::replace_all(expression, R"(\*)", "[^/]*");
  expression = text::replace_all(expression, R"(\?)", "[^/]");
  expression = text::replace_all(expression, "\\/\1\\/", "/(?:.*/)?");
  return text::replace_all(expression, "\1", ".*");
}

bool is_folder(const Entry& entry) {
  return entry.kind == Entry::Kind::directory || entry.kind == Entry::Kind::submodule;
}

std::set<std::string> matches(const FileView& view, const std::string& pattern, bool of_folders) {
  if (pattern.find_first_of("*?[{") == std::string::npos) {
    const auto* entry = view.find(pattern);
    const bool exists = entry ? is_folder(*entry) == of_folders || entry->kind == Entry::Kind::link
                              : pattern.empty() && of_folders;
    return exists ? std::set{pattern} : std::set<std::string>{};
  }
  const RE2 expression(expression_of(pattern), RE2::Quiet);
  const auto fixed = pattern.rfind('/', pattern.find_first_of("*?[{"));
  const auto top = fixed == std::string::npos ? "" : pattern.substr(0, fixed);
  std::set<std::string> found;
  if (of_folders && RE2::FullMatch(top.empty() ? "/" : "/" + top + "/", expression)) found.insert(top);
  for (const auto& entry : view.below(top)) {
    if (is_folder(entry) == of_folders && RE2::FullMatch("/" + entry.path + "/", expression))
      found.insert(entry.path);
  }
  return found;
}

bool is_document(const fs::path& file) {
  return text::is_one_of(file.extension().native(), {".yaml", ".yml", ".json", ".jsonnet", ".libsonnet"});
}

bool is_manifest(const FileView& view, const std::string& path) {
  if (!is_document(path)) return false;
  const auto content = text_of(view, path);
  return path.ends_with("sonnet") ||
         (text::contains(content, "apiVersion") && text::contains(content, "kind"));
}

manifests::Tool tool_of(const FileView& view, const std::string& folder) {
  const auto has = [&](std::string_view name) {
    return view.find((fs::path(folder) / name).native()) != nullptr;
  };
  if (std::ranges::any_of(manifests::kustomization_names, has)) return manifests::Tool::kustomize;
  return has("Chart.yaml") ? manifests::Tool::helm : manifests::Tool::directory;
}

Reach reach_of(const FileViewPtr& view, Builder& builder, Kind kind, const std::string& folder) {
  const auto tool = tool_of(*view, folder);
  auto reach = tool == manifests::Tool::directory ? Reach() : builder.reach(LocalSource{view, folder, tool});
  if (tool != manifests::Tool::directory && kind != Kind::plugin) return reach;
  reach.digest.clear();
  for (const auto& entry : view->below(folder)) {
    if (is_folder(entry) ||
        (kind == Kind::folder && text::contains(entry.path.substr(folder.size() + 1), "/")))
      continue;
    if (kind == Kind::plugin || is_manifest(*view, entry.path)) reach.files.push_back({view, entry.path});
  }
  return reach;
}

/// The sources of the Applications that a chart may give. Those of other tools need no guess: their folder
/// expands as an entry point.
diff::SourcePatterns nested_in(const Reach& chart) {
  std::vector<std::string> texts;
  bool gives_applications = false;
  for (const auto& [repository, path] : chart.files) {
    if (!is_document(path) && !path.ends_with(".tpl")) continue;
    auto content = text_of(*repository, path);
    const bool is_application = mention_in(content) == Mention::sets_or_applications;
    gives_applications = gives_applications || is_application;
    if (is_application || !text::contains(path, "templates/")) texts.push_back(std::move(content));
  }
  diff::SourcePatterns patterns;
  if (!gives_applications) return patterns;
  for (const auto& content : texts) patterns.merge(diff::patterns_in_text(content));
  return patterns;
}

/// The URLs that are not in the input, though the checkout has most of the folders that sources name in them.
std::set<std::string> doubted_urls_of(const Side& side) {
  diff::SourcePatterns patterns;
  for_each_deployed(side.expansion, [&](const auto&, const Deployed& each) {
    const auto& object = *each.object;
    const auto& root = object.role() == model::Role::application ? object.root() : object.spec()["template"];
    if (is_set_or_application(object)) patterns.merge(diff::patterns_of(model::Object::borrowing(root)));
  });
  const auto own = side.own_repository();
  const auto lacks = [&](const std::string& url, const std::string& revision) {
    return !std::holds_alternative<FileViewPtr>(side.expander.repositories.source(url, revision));
  };
  std::map<std::string, int> votes;
  for (const auto& [kind, url, revision, path] : patterns) {
    const auto fixed = text::without_trailing_slashes(std::string_view(path).substr(0, path.find('*')));
    if (!own || has_wildcard(url) || fixed.empty() || (!has_wildcard(revision) && !lacks(url, revision)))
      continue;
    votes[url] += own->find(fixed) ? 1 : -1;
  }
  std::set<std::string> doubted;
  for (const auto& [url, count] : votes) {
    if (count >= 0 && lacks(url, "HEAD")) doubted.insert(url);
  }
  return doubted;
}

}  // namespace

PossibleReach::PossibleReach(const Side& before, const Side& after)
    : before_(before), after_(after), doubted_urls_(doubted_urls_of(before)) {}

std::vector<std::string> PossibleReach::changes_behind_doubted_urls(const model::Object& application) {
  if (doubted_urls_.empty()) return {};
  auto patterns = diff::patterns_of(application);
  std::erase_if(patterns, [&](const auto& each) { return !doubted_urls_.contains(each.url); });
  return changes_in(patterns);
}

std::vector<std::string> PossibleReach::changes_in(const diff::SourcePatterns& patterns) {
  auto seen = patterns;
  for (std::vector ahead(patterns.begin(), patterns.end()); !ahead.empty();) {
    const auto pattern = std::move(ahead.back());
    ahead.pop_back();
    const auto views = views_of(pattern);
    if (!views.first || !views.second || !differ(views)) continue;
    const auto& [changed, nested] = search(views, pattern.kind, pattern.path);
    if (!changed.empty()) return changed;
    for (const auto& each : nested) {
      if (seen.insert(each).second) ahead.push_back(each);
    }
  }
  return {};
}

std::set<std::string> PossibleReach::all_changes_in(const diff::SourcePatterns& patterns) {
  std::set<std::string> files;
  const auto add = [&](const Found& found) { files.insert(found.changed.begin(), found.changed.end()); };
  for (const auto& pattern : patterns) {
    const auto views = views_of(pattern);
    if (!views.first || !views.second || !differ(views)) continue;
    if (pattern.kind == Kind::file || pattern.kind == Kind::directory_names) {
      add(search(views, pattern.kind, pattern.path));
      continue;
    }
    auto folders = matches(*views.first, pattern.path, true);
    folders.merge(matches(*views.second, pattern.path, true));
    for (const auto& folder : folders) add(compare_folder(views, pattern.kind, folder));
  }
  return files;
}

PossibleReach::Views PossibleReach::views_of(const diff::SourcePattern& pattern) {
  const auto view_on = [&](const Side& side) {
    if (has_wildcard(pattern.url)) return side.own_repository();
    const auto answer = side.expander.repositories.source(
        pattern.url, has_wildcard(pattern.revision) ? "HEAD" : pattern.revision);
    if (const auto* view = std::get_if<FileViewPtr>(&answer)) return *view;
    return doubted_urls_.contains(pattern.url) ? side.own_repository() : nullptr;
  };
  return {view_on(before_), view_on(after_)};
}

bool PossibleReach::differ(const Views& views) {
  const auto [slot, is_new] = differences_.try_emplace(views);
  if (is_new) {
    slot->second =
        !std::ranges::equal(views.first->entries(), views.second->entries(), [&](auto& one, auto& other) {
          return one.path == other.path &&
                 (is_folder(one) || views.first->blob_id(one.path) == views.second->blob_id(one.path));
        });
  }
  return slot->second;
}

const PossibleReach::Found& PossibleReach::search(const Views& views, Kind kind, const std::string& pattern) {
  const auto [slot, is_new] = by_pattern_.try_emplace({views, kind, pattern});
  auto& found = slot->second;
  if (!is_new) return found;
  auto earlier = matches(*views.first, pattern, kind != Kind::file);
  const auto later = matches(*views.second, pattern, kind != Kind::file);
  if (kind == Kind::directory_names) {
    std::ranges::set_symmetric_difference(earlier, later, std::back_inserter(found.changed));
  } else if (kind == Kind::file) {
    const auto reach_in = [&](const FileViewPtr& view, const std::set<std::string>& paths) {
      Reach reach;
      for (const auto& path : paths) {
        if (!pattern.ends_with('*') || is_document(path)) reach.files.push_back({view, path});
      }
      return reach;
    };
    found.changed = changed_files(reach_in(views.first, earlier), reach_in(views.second, later));
  } else {
    earlier.insert(later.begin(), later.end());
    for (auto folder = earlier.begin(); folder != earlier.end() && found.changed.empty(); ++folder) {
      const auto& [changed, nested] = compare_folder(views, kind, *folder);
      found.changed = changed;
      found.nested.insert(nested.begin(), nested.end());
    }
  }
  return found;
}

const PossibleReach::Found& PossibleReach::compare_folder(const Views& views, Kind kind,
                                                          const std::string& folder) {
  const auto [slot, is_new] = by_folder_.try_emplace({views, kind, folder});
  if (!is_new) return slot->second;
  const auto later = reach_of(views.second, after_.expander.builder, kind, folder);
  slot->second.changed = changed_files(reach_of(views.first, before_.expander.builder, kind, folder), later,
                                       kind == Kind::plugin ? Formatting::counts : Formatting::is_ignored);
  if (tool_of(*views.second, folder) == manifests::Tool::helm) slot->second.nested = nested_in(later);
  return slot->second;
}

}  // namespace appset::repository
