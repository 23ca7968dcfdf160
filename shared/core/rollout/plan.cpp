#include "rollout/plan.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "model/steps.hpp"
#include "rollout/gate.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rollout {
namespace {

void warn_of(Plan& plan, std::vector<std::string> names, std::string_view fact) {
  if (names.empty()) return;
  for (auto& name : names) name = text::printable(name);
  plan.warnings.push_back(fmt::format("{}: {}", fact, text::listed(names, "and", 5)));
}

void place_applications(Plan& plan, const model::Steps& strategy, const render::Result& generated) {
  std::map<std::string, std::vector<const render::Application*>> by_name;
  for (const auto& each : generated.applications) by_name[std::string(each.name())].push_back(&each);
  std::vector<std::string> repeated;
  std::vector<std::string> matched_twice;
  std::vector<std::string> unsure;
  for (const auto& [name, copies] : by_name) {
    const auto& application = *copies.front();
    const auto steps =
        strategy.rolling() ? strategy.matching(application.object()["metadata"]["labels"]) : std::vector{1};
    (steps.empty() ? plan.unmatched : plan.steps[static_cast<std::size_t>(steps.front() - 1)].applications)
        .push_back(name);
    if (copies.size() > 1) repeated.push_back(name);
    if (steps.size() > 1) matched_twice.push_back(name);
    if (strategy.rolling() && !application.knows({"metadata", "labels"})) unsure.push_back(name);
  }
  warn_of(plan, std::move(repeated), "generated more than once, and so never made");
  warn_of(plan, std::move(matched_twice), "matched by several steps, of which the first counts");
  warn_of(plan, std::move(unsure), "may be in another step, because labels are unknown");
}

}  // namespace

Batches in_batches(const std::vector<std::string>& names, std::optional<std::size_t> size) {
  Batches batches;
  for (const auto& name : names) {
    if (batches.empty() || batches.back().size() == size) batches.emplace_back();
    batches.back().push_back(name);
  }
  return batches;
}

Plan plan(const model::Object& set, const render::Result& generated) {
  const model::Steps strategy(set);
  const Gates gates(set);
  Plan planned{.warnings = gates.faults};
  for (int number = 1; number <= (strategy.rolling() ? strategy.count() : 1); ++number) {
    planned.steps.push_back({.number = number, .gate = gates.at(number)});
  }
  place_applications(planned, strategy, generated);
  if (!strategy.rolling()) {
    if (!strategy.empty())
      planned.warnings.emplace_back("the steps are ignored: the type is not RollingSync");
    return planned;
  }
  for (auto& step : planned.steps) {
    const auto& written = strategy.at(step.number);
    step.max_update = written.max_update();
    step.slots = written.slots(step.applications.size() + (step.number == 1 ? planned.unmatched.size() : 0));
    if (step.slots == 0U && !step.gate && !step.applications.empty()) {
      planned.warnings.push_back(fmt::format(
          "the rollout stalls at step {}: it has no slots and is not declared a gate", step.number));
    }
  }
  return planned;
}

}  // namespace appset::rollout
