#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "model/application_view.hpp"
#include "rules/engine/items.hpp"
#include "rules/engine/rule.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

// From the repository's root, between slashes: "/apps/shop/".
std::string resolved(std::string_view directory, std::string_view item) {
  std::string path(item.starts_with('/') ? "" : directory);
  path = text::clean_path(path.insert(0, 1, '/').append("/").append(item));
  if (!path.ends_with('/')) path += '/';
  return path;
}

std::optional<Problem> fault_in(const Value& annotation, std::string_view item, std::string_view directory) {
  const auto where = Where::part(annotation, item);
  if (text::contains(item, ",")) {
    return Problem{
        .at = where,
        .message = "paths are split at semicolons, not commas, so this is one path that matches nothing",
        .remedy = "separate the paths with \";\"",
        .fix = text::replace_all(annotation.text(), ",", ";")};
  }
  if (text::contains(item, "**"))
    return Problem{where, "** is not recursive here, so deeper changes are missed",
                   "name the directory itself, which covers all below it"};
  if (item.rfind('[') + 1 > item.rfind(']') + 1)
    return Problem{where, fmt::format("the pattern {} is malformed and matches nothing", text::quote(item)),
                   "close the bracket"};
  if (item == "." || item.starts_with('/') || item.starts_with("..")) return std::nullopt;
  if (const auto own = resolved(directory, "."); own == "/" || !resolved("", item).starts_with(own))
    return std::nullopt;
  const auto from_root = "/" + std::string(item.substr(item.starts_with("./") ? 2 : 0));
  return Problem{
      .at = where,
      .message = fmt::format("a path with no leading slash is relative to the source's, so this watches {}",
                             text::quote(resolved(directory, item))),
      .remedy = did_you_mean(from_root),
      .fix = with_item_replaced(annotation, item, from_root)};
}

bool reaches(std::string_view item, std::string_view directory) {
  if (item == ".") return true;
  const auto own = resolved(directory, ".");
  const auto path = resolved(directory, item);
  const auto literal = path.substr(0, path.find_first_of("*?["));
  return own.starts_with(literal) || literal.starts_with(own);
}

void check(const Subject& subject, Problems& problems) {
  const auto* annotation = subject.annotation(keys::manifest_generate_paths);
  if (!annotation) return;
  const model::ApplicationView application(subject.spec());
  // With several sources an item may be meant for any of them, so only its form is checked.
  const bool has_one_source = application.source_field() == model::ApplicationView::SourceField::source;
  const auto directory = has_one_source ? application.sources().front().path() : "";
  const auto items = text::split_items(annotation->text(), ';');
  const bool known = subject.is_final(directory) && subject.is_complete();
  for (const auto item : items) {
    if (auto problem = fault_in(*annotation, item, known ? directory : ""))
      problems.push_back(*std::move(problem));
  }
  if (!known || !problems.empty() || items.empty()) return;
  if (std::ranges::none_of(items, [&](std::string_view item) { return reaches(item, directory); })) {
    problems.push_back({*annotation, "the source's own directory is not listed, so changes in it are missed",
                        "add \".\" to the list"});
  }
}

}  // namespace

extern const Rule manifest_paths{
    .name = "manifest-paths",
    .severity = Severity::warning,
    .scope = Scope::applications,
    .summary = "manifest-generate-paths makes Argo CD miss changes.",
    .explanation =
        "Only changes under the listed paths refresh the Application. Items are separated by semicolons. One "
        "with no leading slash is relative to the source's path, the source's own directory is not implied, "
        "and ** is not recursive.",
    .remedy = "list \".\" and any shared directories, separated by semicolons",
    .bad = R"(kind: Application
metadata:
  annotations:
    argocd.argoproj.io/manifest-generate-paths: apps/shop
spec:
  source:
    path: apps/shop
)",
    .good = R"(kind: Application
metadata:
  annotations:
    argocd.argoproj.io/manifest-generate-paths: .;/shared
spec:
  source:
    path: apps/shop
)",
    .check = check,
    .depends_on = {"metadata.annotations[argocd.argoproj.io/manifest-generate-paths]", "spec.source.path",
                   "spec.sources", "spec.sourceHydrator"},
};

}  // namespace appset::rules::checks
