#include <optional>
#include <utility>

#include <fmt/format.h>

#include "rules/inspection.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

constexpr std::pair<Inspect, const char*> inspections[] = {
    {inspect_project, "projects"},         {inspect_repositories, "repositories"},
    {inspect_destination, "destinations"}, {inspect_labels, "requiredLabels"},
    {inspect_name, "namePattern"},         {inspect_revisions, "pinnedRevisions"}};

struct Doubts {
  std::vector<std::string> restrictions;
  std::optional<document::Path> place;

  void add(const char* restriction, document::Path where) {
    if (!text::is_one_of(restriction, restrictions)) restrictions.emplace_back(restriction);
    if (!place) place = std::move(where);
  }
};

Doubts doubts_about(const Subject& subject) {
  Doubts doubts;
  const auto prospects = prospects_of(subject);
  for (const auto& [inspect, restriction] : inspections) {
    for (const auto& prospect : prospects) {
      if (!prospect.may_exist()) continue;
      Inspection inspection(subject, prospect);
      inspect(inspection);
      if (inspection.doubts.empty()) continue;
      const auto& path = inspection.doubts.front();
      doubts.add(restriction, prospect.awaits_patch(path) ? document::Path{"spec", "templatePatch"}
                                                          : prospect.origin_of(path));
      break;
    }
  }
  if (subject.rendered && restrictions_on(subject).max_applications &&
      may_hide_applications(*subject.rendered)) {
    doubts.add("maxApplications", {"spec", "generators"});
  }
  return doubts;
}

std::string cause_of_doubts(const Subject& subject) {
  if (subject.rendered && !subject.rendered->unknowns.empty())
    return subject.rendered->unknowns.front().reason;
  if (subject.rendered && !subject.rendered->failures.empty()) return "the set does not render at present";
  return "the destination is not a cluster that is known here";
}

void check(const Subject& subject, Problems& problems) {
  const auto& restrictions = restrictions_on(subject);
  if (!restrictions.concern_applications()) return;
  const auto doubts = doubts_about(subject);
  if (!doubts.place) return;
  Problem problem{.at = {subject.object.root(), *doubts.place},
                  .message = fmt::format("the policy's {} cannot be checked: {}",
                                         text::listed(doubts.restrictions), cause_of_doubts(subject)),
                  .offences = doubts.restrictions};
  if (restrictions.enforce_on_generated && subject.rendered &&
      subject.rendered->outcome() != render::Outcome::rendered) {
    problem.remedy = "the webhook checks each Application as the controller writes it";
    problem.at_most = Severity::note;
  }
  problems.push_back(std::move(problem));
}

}  // namespace

extern const Rule unchecked_restriction{
    .name = "unchecked-restriction",
    .severity = Severity::warning,
    .scope = Scope::written,
    .summary = "Whether the policy's restrictions are kept cannot be told from here.",
    .explanation =
        "A restricted field rests on a generator that is out of reach, on a template that ran out of budget, "
        "or on a cluster that is not known. Raise this rule to error to refuse such objects, or set "
        "restrictions.enforceOnGenerated to check each Application as the controller writes it.",
    .remedy = "write the restricted fields out, or ask for restrictions.enforceOnGenerated in the policy",
    .bad = R"(kind: Policy
restrictions:
  projects: [team-a]
---
kind: ApplicationSet
spec:
  generators:
    - plugin:
        configMapRef: {name: environments}
  template:
    spec:
      project: '{{ .team }}'
)",
    .good = R"(kind: Policy
restrictions:
  projects: [team-a]
---
kind: ApplicationSet
spec:
  generators:
    - plugin:
        configMapRef: {name: environments}
  template:
    spec:
      project: team-a
)",
    .check = check,
    .is_restriction = true,
};

}  // namespace appset::rules::checks
