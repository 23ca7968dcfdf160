#include <map>

#include <fmt/format.h>

#include "rules/engine/path_index.hpp"
#include "rules/engine/rule.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  const auto& written = subject.spec()["templatePatch"];
  const auto& shape = *shape_of(model::Role::application);
  const auto& applications = subject.rendered->applications;
  std::map<std::string, Problem> by_message;
  const auto report = [&](const std::string& message, std::string remedy, std::size_t index) {
    by_message.try_emplace(message, Problem{written, message, std::move(remedy)})
        .first->second.affected.add(index);
  };
  for (std::size_t index = 0; index < applications.size() && by_message.size() < most_problems; ++index) {
    const auto& patch = applications[index].patch;
    if (!patch) continue;
    const auto& project = (*patch)["spec"]["project"];
    if (project.is_string() && project != applications[index].object()["spec"]["project"]) {
      report("the patch sets spec.project, but Argo CD puts the template's project back", "", index);
    }
    PathIndex paths(*patch);
    for (const auto& deviation : deviations_from(shape, *patch, Reader::go)) {
      if (deviation.kind != Deviation::Kind::unknown_field || deviation.member->key.starts_with('$') ||
          by_message.size() == most_problems)
        continue;
      const auto path = paths.path_to(deviation.member->value).value();
      const auto advice = by_message.size() < most_advised ? advice_on(deviation, shape, path) : "";
      report(fmt::format("the patch sets {}, which is not a field, so Argo CD drops it",
                         text::printable(path.dotted())),
             advice.empty() ? "remove it from the patch" : advice, index);
    }
  }
  for (auto& [message, problem] : by_message) problems.push_back(std::move(problem));
}

}  // namespace

extern const Rule template_patch{
    .name = "template-patch",
    .severity = Severity::warning,
    .scope = Scope::sets,
    .summary = "templatePatch sets a field that Argo CD does not take from it.",
    .explanation =
        "Argo CD puts the template's project back after patching, and drops fields that an Application does "
        "not have, both without a word.",
    .remedy = "set the project in spec.template.spec.project, where it may be a placeholder",
    .bad = R"(kind: ApplicationSet
spec:
  templatePatch: |
    spec:
      project: {{ .env }}
)",
    .good = R"(kind: ApplicationSet
spec:
  template:
    spec:
      project: '{{ .env }}'
)",
    .check = check,
};

}  // namespace appset::rules::checks
