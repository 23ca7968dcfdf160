#include <fmt/format.h>

#include "rules/engine/versions.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

void check_root(const Subject& subject, const Value& path, Problems& problems) {
  // The CRD refuses the shortest spellings, which field-limit reports.
  if (path.text().size() < 2 || !subject.is_final(path.text()) ||
      !text::is_one_of(text::clean_path(path.text()), {".", "/"}) ||
      !surely_has(subject, model::since::refuses_hydrating_to_root))
    return;
  problems.push_back(
      {path, fmt::format("{} is the repository's root, so nothing is hydrated", text::quote(path.text())),
       "name a folder"});
}

void check(const Subject& subject, Problems& problems) {
  const auto& hydrator = subject.spec()["sourceHydrator"];
  if (!hydrator.is_map()) return;
  check_root(subject, hydrator["syncSource"]["path"], problems);
  const auto check_filled = [&](std::string_view section, std::string_view field) {
    // An absent one is for missing-field.
    if (const auto& value = hydrator[section][field]; value == "")
      problems.push_back(
          {value, fmt::format("{}.{} is empty, so the Application never syncs", section, field)});
  };
  check_filled("drySource", "repoURL");
  check_filled("syncSource", "targetBranch");
  check_filled("hydrateTo", "targetBranch");
}

}  // namespace

extern const Rule hydrator{
    .name = "hydrator",
    .severity = Severity::error,
    .scope = Scope::applications,
    .summary = "The source hydrator has nowhere to read or to write.",
    .explanation =
        "It needs a repository, a branch, and a folder below the root. Kubernetes accepts an empty string, "
        "or "
        "a path such as ./, and the controller then refuses it.",
    .remedy = "give it a value",
    .bad = R"(kind: Application
spec:
  source: null
  sourceHydrator:
    drySource: {repoURL: 'https://git.example.com/deploy.git', targetRevision: main, path: shop}
    syncSource: {targetBranch: prod, path: ./}
)",
    .good = R"(kind: Application
spec:
  source: null
  sourceHydrator:
    drySource: {repoURL: 'https://git.example.com/deploy.git', targetRevision: main, path: shop}
    syncSource: {targetBranch: prod, path: shop}
)",
    .check = check,
    .depends_on = {"spec.sourceHydrator"},
};

}  // namespace appset::rules::checks
