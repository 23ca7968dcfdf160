#include <set>

#include <fmt/format.h>

#include "render/shown_row.hpp"
#include "rules/engine/rendered.hpp"
#include "rules/engine/rule.hpp"
#include "rules/engine/template_strings.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Path;
using document::Value;

using Remark = render::Remark;

class Checker {
 public:
  Checker(const Subject& subject, Problems& problems)
      : subject_(subject), problems_(problems), go_(subject.spec()["goTemplate"].is_true()) {}

  void check() {
    for (const auto* failure : failures_of(subject_, {render::Failure::Kind::missing_key})) {
      auto problem = problem_from(subject_, *failure);
      if (failure->message.starts_with("map has no entry"))
        problem.message = fmt::format("a row gives no {}, so Argo CD fails", text::quote(failure->name));
      report(std::move(problem), failure->name, failure->parameters);
    }
    for (const auto* remark : remarks_of(subject_, {Remark::Kind::unreplaced_placeholder,
                                                    Remark::Kind::no_value, Remark::Kind::empty_row})) {
      if (remark->kind == Remark::Kind::unreplaced_placeholder &&
          is_for_later_engine(remark->name, remark->place.path))
        continue;
      report(problem_from(subject_, *remark), remark->name, remark->parameters);
    }
    for (const auto& read : subject_.faulty_reads) {
      if (read.effect != FaultyRead::Effect::prints_map &&
          (go_ || !is_for_later_engine(read.name, read.field)))
        report(problem_for(read), read.name, {});
    }
  }

 private:
  const render::ParameterNames& names() {
    if (!names_) names_ = all_parameter_names(subject_);
    return *names_;
  }

  bool is_go_style(std::string_view name) {
    return name.starts_with('.') ? names().names.contains(name.substr(1)) || name == ".path.path" ||
                                       name.starts_with(".metadata.")
                                 : names().names.contains(text::trim(name.substr(0, name.find('|')))) &&
                                       text::contains(name, "|");
  }

  bool is_for_later_engine(std::string_view name, const Path& field) {
    if (!takes_free_text(field)) return false;
    // Beside placeholders in the right style, a Go-style one is probably deliberate.
    if (is_go_style(name)) return !text::contains(field.dotted(), "parameters");
    if (name.empty() || name.find_first_of(".$") == 0 || text::contains(name, " ")) return true;
    const auto family = name.substr(0, name.find_first_of(".["));
    return !text::is_one_of(family, {"values", "metadata", "path"}) && !text::closest(name, names().names);
  }

  Problem problem_for(const FaultyRead& read) const {
    auto message = "the generator gives no " + text::quote(read.name);
    if (read.effect == FaultyRead::Effect::fails) message += ", so Argo CD fails";
    if (read.effect == FaultyRead::Effect::prints_no_value) message += ", so Argo CD prints <no value>";
    if (read.effect == FaultyRead::Effect::keeps_braces) message += ", so Argo CD keeps the braces";
    return {.at = Where::part(read.value, read.value.text().substr(read.extent.offset, read.extent.size)),
            .message = std::move(message),
            .at_most = read.is_fatal ? subject_.worst_if_provisional() : Severity::warning};
  }

  // A real row also has the names that come from a cluster or a file.
  static void add_names(const Value& value, const std::string& prefix, std::set<std::string>& all) {
    for (const auto& member : value.members()) {
      if (all.insert(prefix + member.key).second) add_names(member.value, prefix + member.key + ".", all);
    }
  }

  std::optional<std::string> meant_by(const std::string& name, const render::Row& row) {
    std::set<std::string> all;
    add_names(render::shown_row(row), "", all);
    all.insert(names().names.begin(), names().names.end());
    if (all.contains(name)) return std::nullopt;
    // Only the last part may differ, and a failure names only that part.
    const auto parent = name.substr(0, name.rfind('.') + 1);
    std::vector<std::string> siblings;
    for (const auto& each : all) {
      const auto last = each.rfind('.') + 1;
      if (each.substr(0, last) == parent || (go_ && parent.empty())) siblings.push_back(each.substr(last));
    }
    const auto last = text::closest(name.substr(parent.size()), siblings);
    return last && parent + *last != name ? std::optional(parent + *last) : std::nullopt;
  }

  void report(Problem problem, const std::string& name, const render::Row& row) {
    if (problems_.size() == most_problems) return;
    problem.explains_field = true;
    const auto written = problem.at.value->text();
    if (!go_ && (name.starts_with('.') || text::contains(name, "|") || text::contains(name, " "))) {
      problem.remedy =
          "this is Go's template syntax: set spec.goTemplate: true, or write a bare parameter name";
    } else if (const auto meant = problems_.size() < most_advised ? meant_by(name, row) : std::nullopt) {
      problem.remedy = did_you_mean(meant);
      const auto at = written.substr(0, problem.at.offset + problem.at.size).rfind(name);
      if (!problem.at.on_key && at != std::string_view::npos && at >= problem.at.offset)
        problem.fix = std::string(written).replace(at, name.size(), *meant);
    } else if (names().may_give(name) && !name.empty()) {
      problem.remedy = go_ ? "give it in every row, or allow for its absence with index and default"
                           : "give it as a string in every row, or keep the other rows out with a selector";
    }
    add_once(problems_, std::move(problem));
  }

  const Subject& subject_;
  Problems& problems_;
  bool go_;
  std::optional<render::ParameterNames> names_;
};

void check(const Subject& subject, Problems& problems) {
  Checker(subject, problems).check();
}

}  // namespace

extern const Rule template_parameter{
    .name = "template-parameter",
    .severity = Severity::error,
    .scope = Scope::sets,
    .summary = "A template uses a parameter that no generator gives.",
    .explanation =
        "Without goTemplate, Argo CD keeps the braces, and a leading dot or a function is just an unknown "
        "name. With it, Argo CD prints <no value>, or fails under missingkey=error. This is an error where "
        "the set or its Applications then fail, and otherwise a warning. A parameter that is only compared "
        "or defaulted may be absent. Braces that look meant for Helm or "
        "another later engine are left alone.",
    .remedy = "use a parameter that the generator gives; \"kubectl appset render --show-params\" lists them",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: false
  generators:
    - list: {elements: [{environment: dev}]}
  template:
    metadata:
      name: 'shop-{{enviroment}}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: false
  generators:
    - list: {elements: [{environment: dev}]}
  template:
    metadata:
      name: 'shop-{{environment}}'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
