#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/steps.hpp"
#include "render/object_cursor.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Member;
using document::Value;

bool has_known_operators(const Value& steps) {
  return std::ranges::all_of(steps.items(), [](const Value& step) {
    return std::ranges::all_of(step["matchExpressions"].items(), [](const Value& term) {
      return text::is_one_of(term["operator"].text(), {"In", "NotIn"});
    });
  });
}

void check_keys(const Subject& subject, const Value& steps, Problems& problems) {
  const auto& labels = subject.spec()["template"]["metadata"]["labels"];
  const auto is_templated = [](const Member& label) { return text::contains(label.key, "{{"); };
  if (subject.spec().find("templatePatch") || std::ranges::any_of(subject.generators, has_template) ||
      std::ranges::any_of(labels.members(), is_templated))
    return;
  std::set<std::string_view> reported;
  for (const auto& step : steps.items()) {
    for (const auto& term : step["matchExpressions"].items()) {
      const auto key = term["key"].text();
      if (term["operator"] != "In" || labels.find(key) || !reported.insert(key).second) continue;
      problems.push_back(
          {{term, {"key"}},
           fmt::format("the template sets no label {}, so this selects no Application", text::quote(key)),
           "add the label under spec.template.metadata.labels"});
    }
  }
}

void check_applications(const Subject& subject, const model::Steps& steps, const Value& written,
                        Problems& problems) {
  const auto& applications = subject.rendered->applications;
  render::ObjectCursor objects;
  AffectedApplications unselected;
  std::vector<AffectedApplications> overlapping(written.items().size());
  std::vector<bool> used(written.items().size());
  for (std::size_t index = 0; index < applications.size(); ++index) {
    if (!applications[index].knows({"metadata", "labels"})) return;
    const auto numbers = steps.matching(objects.object_of(applications[index])["metadata"]["labels"]);
    if (numbers.empty()) unselected.add(index);
    for (const auto number : numbers) {
      const auto at = static_cast<std::size_t>(number - 1);
      used[at] = true;
      if (number != numbers.front()) overlapping[at].add(index);
    }
  }
  if (unselected.count > 0)
    problems.push_back({.at = written,
                        .message = "no step selects some Applications, so the rollout never syncs them",
                        .affected = unselected});
  for (std::size_t at = 0; at < used.size(); ++at) {
    const auto& terms = written.item(at)["matchExpressions"];
    // A last step with no expressions is the usual way to say "all the rest".
    const bool takes_the_rest = terms.items().empty() && at + 1 == used.size();
    if (overlapping[at].count > 0 && !takes_the_rest) {
      problems.push_back(
          {.at = terms.items().empty() ? written.item(at) : terms.item(0),
           .message = fmt::format("step {} selects Applications that an earlier step already has", at + 1),
           .affected = overlapping[at]});
    } else if (!used[at] && unselected.count == 0 && !applications.empty() &&
               subject.rendered->lists_every_application()) {
      problems.push_back({written.item(at),
                          fmt::format("step {} selects no Application, so it holds nothing back", at + 1),
                          "fix its expressions, or remove it"});
    }
  }
}

void check(const Subject& subject, Problems& problems) {
  const model::Steps steps(subject.object);
  const auto& written = subject.spec()["strategy"]["rollingSync"]["steps"];
  if (!steps.rolling() || !subject.is_complete() || !has_known_operators(written)) return;
  check_keys(subject, written, problems);
  if (problems.empty()) check_applications(subject, steps, written, problems);
}

}  // namespace

extern const Rule rollout_steps{
    .name = "rollout-steps",
    .severity = Severity::warning,
    .scope = Scope::sets,
    .summary = "An Application is in no step of the rollout, or in two.",
    .explanation =
        "Steps select the generated Applications by their labels, not by parameters. An Application in no "
        "step is never synced, one in several is synced in the first, and a step that selects nothing passes "
        "at once.",
    .remedy = "make the steps select each Application exactly once",
    .bad = R"(kind: ApplicationSet
spec:
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{key: env, operator: In, values: [dev]}]
  template:
    metadata:
      labels: {env: '{{ .env }}'}
)",
    .good = R"(kind: ApplicationSet
spec:
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{key: env, operator: In, values: [dev]}]
        - matchExpressions: [{key: env, operator: In, values: [prod]}]
  template:
    metadata:
      labels: {env: '{{ .env }}'}
)",
    .check = check,
};

}  // namespace appset::rules::checks
