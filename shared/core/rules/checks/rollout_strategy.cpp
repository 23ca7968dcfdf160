#include <fmt/format.h>

#include "model/keys.hpp"
#include "rules/engine/items.hpp"
#include "rules/engine/rule.hpp"
#include "rules/engine/versions.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

constexpr std::string_view types[] = {"RollingSync", "AllAtOnce"};
constexpr std::string_view operators[] = {"In", "NotIn"};

void check_max_update(const Value& limit, Problems& problems) {
  const auto written = limit.text();
  const auto percent =
      written.ends_with('%') ? text::parse_decimal(written.substr(0, written.size() - 1)) : std::nullopt;
  if (limit.is_string() && !percent) {
    const auto number = text::parse_decimal(written);
    problems.push_back(
        {.at = limit,
         .message = fmt::format("{} is not a percentage, so the step syncs one Application at a time",
                                text::quote(written)),
         .remedy = number ? "remove the quotes" : "write a number, or a percentage such as \"25%\"",
         .fix = number});
  } else if (limit.integer().value_or(1) <= 0 || written == "0%") {
    problems.push_back({limit,
                        "with no slots, the rollout waits here until these Applications are synced by hand",
                        "raise maxUpdate, unless the step is meant as a gate", Severity::note});
  }
}

void check_step(const Value& step, Problems& problems) {
  for (const auto& expression : step["matchExpressions"].items()) {
    const auto operation = expression["operator"].text();
    if (!text::is_one_of(operation, operators)) {
      const auto meant = text::closest(operation, operators);
      problems.push_back(
          {.at = {expression, {"operator"}},
           .message = fmt::format(
               "steps do not understand the operator {}: it rejects every Application that has the label",
               text::quote(operation)),
           .remedy = suggest(meant, operators),
           .fix = meant});
    }
  }
  check_max_update(step["maxUpdate"], problems);
}

void check_deletion_order(const Subject& subject, bool rolling, Problems& problems) {
  const auto& order = subject.spec()["strategy"]["deletionOrder"];
  const auto word = text::ascii_lower(order.text());
  if (word == "reverse" && !rolling) {
    problems.push_back(
        {order, "deletionOrder does nothing without RollingSync steps", "add steps, or remove it"});
  } else if (word == "reverse" && surely_has(subject, model::since::orders_deletion) &&
             surely_lacks(subject, model::since::adds_finalizer_for_deletion_order) &&
             !subject.object.has_finalizer(model::keys::resources_finalizer) && subject.is_complete()) {
    problems.push_back(
        {order,
         fmt::format("on Argo CD {} the Applications go all at once, unless the set has a finalizer",
                     version_of(subject).text()),
         fmt::format("add the finalizer {}", model::keys::resources_finalizer)});
  } else if (!text::is_one_of(word, {"", "reverse", "allatonce"})) {
    problems.push_back(
        {order, fmt::format("{} is not a deletion order, so all go at once", text::quote(order.text())),
         "use Reverse or AllAtOnce"});
  }
}

void check(const Subject& subject, Problems& problems) {
  const auto& strategy = subject.spec()["strategy"];
  const auto type = strategy["type"].text();
  const auto steps = strategy["rollingSync"]["steps"].items();
  const bool rolling = type == "RollingSync" && !steps.empty();
  if (!type.empty() && !text::is_one_of(type, types)) {
    const auto meant = text::closest(type, types);
    problems.push_back(
        {.at = strategy["type"],
         .message = fmt::format("{} is not a strategy, so nothing is ordered", text::quote(type)),
         .remedy = suggest(meant, types),
         .fix = meant});
  } else if (type.empty() && !steps.empty()) {
    problems.push_back({{strategy, {"type"}},
                        "the steps are ignored, because the strategy has no type",
                        "add type: RollingSync"});
  } else if (type == "RollingSync" && steps.empty() && subject.is_complete()) {
    problems.push_back({{strategy, {"rollingSync", "steps"}},
                        "RollingSync with no steps orders nothing and starts no sync",
                        "add steps, or remove the strategy"});
  } else {
    check_deletion_order(subject, rolling, problems);
  }
  if (!rolling) return;
  for (const auto& step : steps) check_step(step, problems);
  const auto& automated = subject.spec()["template"]["spec"]["syncPolicy"]["automated"];
  if (automated["selfHeal"].is_true()) {
    problems.push_back({automated["selfHeal"],
                        "RollingSync switches automated sync off, so drift is not healed",
                        "remove selfHeal, or the strategy"});
  }
}

}  // namespace

extern const Rule rollout_strategy{
    .name = "rollout-strategy",
    .severity = Severity::warning,
    .scope = Scope::sets,
    .summary = "A rollout strategy does not work as written.",
    .explanation =
        "The CRD checks none of this, and the controller reports none of it. Steps count only with type "
        "RollingSync. They understand only In and NotIn. maxUpdate is a number or a percentage; any other "
        "string means one at a time. RollingSync switches automated sync off, and self-healing with it.",
    .remedy = "fix the strategy",
    .bad = R"(kind: ApplicationSet
spec:
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - maxUpdate: '2'
)",
    .good = R"(kind: ApplicationSet
spec:
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - maxUpdate: 2
)",
    .check = check,
};

}  // namespace appset::rules::checks
