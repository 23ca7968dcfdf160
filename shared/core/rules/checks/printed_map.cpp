#include <algorithm>

#include <fmt/format.h>

#include "rules/engine/rendered.hpp"
#include "rules/engine/rule.hpp"
#include "rules/engine/template_strings.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Path;

// The patch may have written over the field.
bool stays(const Subject& subject, const render::Remark& remark) {
  const auto& steps = remark.place.path.steps();
  const auto start = std::ranges::find(steps, Path::Step("template"));
  if (start == steps.end() || remark.applications.empty()) return true;
  const Path field(std::vector(start + 1, steps.end()));
  return std::ranges::any_of(remark.applications, [&](std::size_t index) {
    const auto& applications = subject.rendered->applications;
    const auto* value = index < applications.size() ? find(applications[index].object(), field) : nullptr;
    return value && text::contains(value->text(), "[");
  });
}

void report(const Subject& subject, Problem problem, bool fatal, Problems& problems) {
  problem.at_most = fatal ? subject.worst_if_provisional() : Severity::warning;
  problem.explains_field = true;
  if (text::trim(problem.at.value->text().substr(problem.at.offset, problem.at.size), "{} -") == ".path")
    problem.remedy = did_you_mean(".path.path");
  add_once(problems, std::move(problem));
}

void check(const Subject& subject, Problems& problems) {
  using Kind = render::Remark::Kind;
  for (const auto* remark : remarks_of(subject, {Kind::map_printed, Kind::list_printed})) {
    const bool fatal = says_what_or_where(remark->place.path) && stays(subject, *remark);
    report(subject, problem_from(subject, *remark), fatal, problems);
  }
  for (const auto& read : subject.faulty_reads) {
    if (read.effect != FaultyRead::Effect::prints_map) continue;
    const auto where =
        Where::part(read.value, read.value.text().substr(read.extent.offset, read.extent.size));
    report(subject, {where, fmt::format("{} is a map, so this prints \"map[...]\"", text::quote(read.name))},
           read.is_fatal, problems);
  }
}

}  // namespace

extern const Rule printed_map{
    .name = "printed-map",
    .severity = Severity::error,
    .scope = Scope::sets,
    .summary = "A template prints a map or a list where text was meant.",
    .explanation =
        "Go prints them as map[key:value] and [a b]. Under goTemplate a git generator's path is a map, and "
        "the directory is .path.path. In a field that says what to deploy or where, this is an error.",
    .remedy = "name a field of the map, or pass it through toYaml, toJson or join",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/deploy.git
        revision: main
        directories: [{path: apps/*}]
  template:
    metadata:
      name: '{{ .path.basename }}'
    spec:
      source:
        path: '{{ .path }}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - git:
        repoURL: https://git.example.com/deploy.git
        revision: main
        directories: [{path: apps/*}]
  template:
    metadata:
      name: '{{ .path.basename }}'
    spec:
      source:
        path: '{{ .path.path }}'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
