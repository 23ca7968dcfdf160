#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "gotemplate/template.hpp"
#include "render/argo_functions.hpp"
#include "render/placeholders.hpp"
#include "rules/engine/path_index.hpp"
#include "rules/engine/rendered.hpp"
#include "rules/engine/rule.hpp"
#include "rules/engine/template_strings.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

using Kind = render::Failure::Kind;

/// The `.labels.env` that some text starts with.
std::string leading_fields(std::string_view text) {
  const auto in_chain = [](unsigned char byte) { return std::isalnum(byte) || byte == '.' || byte == '_'; };
  return {text.begin(), std::ranges::find_if_not(text, in_chain)};
}

void advise_on_function(const render::ParameterNames& names, const std::string& name, Problem& problem) {
  const auto written = problem.at.value->text();
  const auto rest = written.substr(std::min(problem.at.offset + problem.at.size, written.size()));
  if (names.names.contains(name) || (names.may_give(name) && rest.starts_with('.'))) {
    problem.message = fmt::format("under goTemplate {} calls a function, and there is none of that name",
                                  text::quote(name));
    problem.remedy = fmt::format("start the parameter with a dot, as in {{{{ .{} }}}}",
                                 names.names.contains("path.path") && name == "path" && !rest.starts_with('.')
                                     ? "path.path"
                                     : name + leading_fields(rest));
    return;
  }
  problem.proof = Proof::this_version;
  problem.remedy = text::is_one_of(name, {"include", "tpl", "required", "lookup"})
                       ? "that is Helm's; Argo CD has only Go's functions, sprig and a few of its own"
                       : "use one of Go's or sprig's functions; a parameter starts with a dot";
}

struct PlainWords {
  std::string_view go_error;
  std::string_view message;
  std::string_view remedy;
};

// The common slips, for which Go's parser names only the token that it met.
constexpr PlainWords plain_words[] = {
    {"bad character U+007D", "the placeholder is missing a closing brace", "end it with }}"},
    {R"(unexpected "}")", "the placeholder is missing a closing brace", "end it with }}"},
    {"unclosed action", "this {{ is never closed", "end it with }}"},
    {"unexpected EOF", "an if, a range or a with is never closed", "add {{ end }}"},
    {"bad character U+002D", "a name after a dot cannot hold a dash",
     R"(read the key through index, as in {{ index .metadata.labels "my-key" }})"},
    {"bad character U+002F", "a name after a dot cannot hold a slash",
     R"(read the key through index, as in {{ index .metadata.labels "example.com/tier" }})"},
    {"bad character U+005B", "a Go template has no brackets",
     "read the item through index, as in {{ index .path.segments 0 }}"},
};

Problem problem_for(const Subject& subject, const render::Failure& failure,
                    const render::ParameterNames& names) {
  auto problem = problem_from(subject, failure);
  if (failure.kind == Kind::undefined_function) advise_on_function(names, failure.name, problem);
  if (failure.kind != Kind::template_syntax || !subject.spec()["goTemplate"].is_true()) return problem;
  problem.message = "the template does not parse: " + failure.message;
  for (const auto& words : plain_words) {
    if (!failure.message.starts_with(words.go_error)) continue;
    // Go's words stay, since they are what Argo CD shows in the set's condition.
    problem.message = fmt::format("{} (Go says: {})", words.message, failure.message);
    problem.remedy = words.remedy;
  }
  return problem;
}

std::optional<render::Failure> parse(const Value& string, bool go_template) {
  if (!go_template) {
    const auto unclosed = render::find_placeholders(string.text()).unclosed;
    if (!unclosed) return std::nullopt;
    return render::Failure{Kind::template_syntax, {{}, *unclosed}, "this {{ is never closed"};
  }
  const auto error = gotemplate::Template::parse(string.text(), render::argo_functions()).error();
  if (!error || !error->is_from_parsing()) return std::nullopt;
  const auto kind =
      error->kind == gotemplate::Error::Kind::syntax ? Kind::template_syntax : Kind::undefined_function;
  return render::Failure{kind, {{}, error->extent}, text::printable(error->message), error->name};
}

void check(const Subject& subject, Problems& problems) {
  std::vector<render::Failure> failures;
  for (const auto* failure : failures_of(subject, {Kind::template_syntax, Kind::undefined_function}))
    failures.push_back(*failure);
  const auto [entries, are_all] = entries_without_rows(subject);
  bool cannot_work = are_all || !failures.empty();
  PathIndex paths(subject.object.root());
  for (const auto& entry : entries) {
    const auto earlier = failures.size();
    for (const auto& string : template_strings(subject, *entry.value)) {
      auto failure = parse(string.value, subject.spec()["goTemplate"].is_true());
      if (!failure || failures.size() - earlier == most_problems) continue;
      failure->place.path = paths.path_to(string.value).value();
      failures.push_back(*std::move(failure));
    }
    cannot_work = cannot_work && failures.size() > earlier;
  }
  if (failures.empty()) return;
  const auto names = all_parameter_names(subject);
  for (const auto& failure : failures) {
    auto problem = problem_for(subject, failure, names);
    if (!cannot_work) problem.at_most = Severity::warning;
    add_once(problems, std::move(problem));
  }
}

}  // namespace

extern const Rule template_syntax{
    .name = "template-syntax",
    .severity = Severity::error,
    .scope = Scope::sets,
    .summary = "A template does not parse.",
    .explanation =
        "Under goTemplate every string of the template is a Go template, Helm values included, and one that "
        "does not parse stops the whole set. A bare word is a function call there, not a parameter. At "
        "admission a function that we do not know only warns, since a newer Argo CD may have it.",
    .remedy = "fix the template; to pass braces on to another engine, write {{`{{ text }}`}}",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: dev}, {env: prod}]}
  template:
    metadata:
      name: 'shop-{{ env }}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: dev}, {env: prod}]}
  template:
    metadata:
      name: 'shop-{{ .env }}'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
