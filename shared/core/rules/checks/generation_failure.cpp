#include "rules/engine/rendered.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

using Kind = render::Failure::Kind;

std::string remedy_for(const render::Failure& failure) {
  switch (failure.kind) {
    case Kind::execution:
      // Some parameters, such as `values` and `title`, are called like functions.
      if (failure.message.ends_with(" got 0"))
        return "without a dot this calls a function; if a parameter is meant, start it with one";
      if (failure.message.ends_with("float64 and int") ||
          failure.message.ends_with("expected int; got float64"))
        return "every number in a row is a float; convert it with int, as in (int .replicas)";
      if (text::contains(failure.message, "got map[string]string") ||
          text::contains(failure.message, "is map[string]string"))
        return R"(this function takes no labels or annotations; use index, as in index .metadata.labels "a")";
      return "check the function's arguments and their types; a pipe passes its value as the last one";
    case Kind::bad_patch: return "make the patch render to YAML that fits an Application, for every row";
    case Kind::bad_element:
      return "without goTemplate, put the value in quotes, and nest only under \"values\"; or set "
             "goTemplate: true";
    case Kind::bad_elements_yaml:
      return "make it a YAML list of maps; inside a matrix, pass the list through toJson";
    case Kind::bad_git_file:
      return "make each matched file a YAML or JSON map, or a list of maps; or narrow the pattern";
    case Kind::panic: return "give the values another key in one of the generators, or change their order";
    default: return "";
  }
}

void check(const Subject& subject, Problems& problems) {
  for (const auto* failure : failures_of(
           subject, {Kind::execution, Kind::bad_patch, Kind::bad_element, Kind::bad_elements_yaml,
                     Kind::bad_git_file, Kind::bad_decision_resource, Kind::source_failed, Kind::panic})) {
    // set-option reports these.
    if (failure->place.path.starts_with({"spec", "goTemplateOptions"})) continue;
    problems.push_back(problem_from(subject, *failure, remedy_for(*failure)));
  }
}

}  // namespace

extern const Rule generation_failure{
    .name = "generation-failure",
    .severity = Severity::error,
    .scope = Scope::sets,
    .summary = "Argo CD cannot generate Applications from the set.",
    .explanation =
        "Any error in a generator, in running a template or in applying the patch stops the whole set: "
        "nothing is created, changed or deleted until it is fixed. On a few shapes the controller panics, "
        "and then writes no condition.",
    .remedy = "fix the set; \"kubectl appset render\" shows the same failure",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: false
  generators:
    - list: {elements: [{env: dev, metrics: true}]}
  template:
    metadata:
      name: 'shop-{{env}}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: false
  generators:
    - list: {elements: [{env: dev, metrics: 'true'}]}
  template:
    metadata:
      name: 'shop-{{env}}'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
