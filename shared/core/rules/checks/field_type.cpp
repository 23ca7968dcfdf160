#include <algorithm>

#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

using document::Member;
using document::Value;

using Form = model::Shape::Form;

// The text as it stands in the file, since 1.10 and 010 do not survive being read.
std::optional<Value> as_string(const Subject& subject, const Value& scalar) {
  const auto& source = subject.object.source();
  const auto written = source ? source->slice(scalar.span()) : "";
  const bool bare = !written.empty() && written.find_first_of(" &!") == std::string_view::npos;
  return bare ? std::optional<Value>(written) : std::nullopt;
}

Problem wrong_type(const Subject& subject, const Value& value, const model::Shape& shape) {
  Problem problem{value, fmt::format("this must be {}, but is {}", describe(shape), describe(value.type()))};
  if (shape.form == Form::string && (value.is_bool() || value.is_number())) {
    problem.remedy = "put the value in quotes";
    if (!subject.object.is_secret()) problem.fix = as_string(subject, value);
  } else if (text::contains(value.text(), "{{")) {
    problem.remedy = "only strings can hold placeholders; set this field in spec.templatePatch";
  } else if (shape.form == Form::boolean && text::is_one_of(value.text(), {"true", "false"})) {
    problem.remedy = "remove the quotes";
    problem.fix = value.text() == "true";
  } else if (const auto number = text::parse_decimal(value.text()); number && shape.form == Form::integer) {
    problem.remedy = "remove the quotes";
    problem.fix = *number;
  } else if (shape.form == Form::list) {
    problem.remedy = "make it a list, with \"- \" before each item";
  } else {
    problem.remedy = fmt::format("write {} here", describe(shape));
  }
  return problem;
}

// kustomize puts the values of an object's own annotations in quotes.
bool kustomize_fixes(const Subject& subject, const Value& value) {
  return subject.completeness != model::Completeness::whole &&
         std::ranges::any_of(subject.object.annotations().members(),
                             [&](const Member& member) { return &member.value == &value; });
}

void check(const Subject& subject, Problems& problems) {
  const auto report = [&](const Value& value, const model::Shape& shape) {
    if (!kustomize_fixes(subject, value)) problems.push_back(wrong_type(subject, value, shape));
  };
  for (const auto& deviation : subject.deviations) {
    if (deviation.kind == Deviation::Kind::wrong_type) report(*deviation.value, *deviation.shape);
  }
  if (shape_of(subject.role())) return;
  for (const auto& entry : subject.entries) {
    const auto& value = entry.member.value;
    if (entry.known && !value.is_string() && !value.is_null()) report(value, {Form::string});
  }
}

}  // namespace

extern const Rule field_type{
    .name = "field-type",
    .severity = Severity::error,
    .scope = Scope::written,
    .summary = "A field or an annotation holds the wrong type of value.",
    .explanation =
        "The API server refuses the object, or, inside a nested matrix or merge, the set fails to generate. "
        "YAML reads an unquoted 1, true or no as a number or a boolean, and annotations and labels must be "
        "strings.",
    .remedy = "write a value of the type that the field takes",
    .bad = R"(kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: 1
)",
    .good = R"(kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-wave: '1'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
