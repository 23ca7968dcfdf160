#include "plugin/commands/rollout/target.hpp"

#include <set>

#include <fmt/format.h>

#include "model/steps.hpp"
#include "plugin/commands/options/sets.hpp"
#include "rollout/members.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {

void RolloutInput::declare(Flags& flags) {
  flags.duration("--patience", patience_, "How long nothing may move before that is a stall (default 5m)");
  generators_.declare(flags);
  input_.declare(flags);
}

Loaded& RolloutInput::load(Console& console) {
  auto& loaded = loaded_.emplace(input_.load(console));
  renderer_ = generators_.open(input_, loaded, console);
  return loaded;
}

rollout::Options RolloutInput::options() const {
  return {.now = input_.now(),
          .patience = std::chrono::ceil<std::chrono::seconds>(patience_),
          .commands = rollout::Commands(input_.connection_flags())};
}

void RolloutTarget::declare(Flags& flags) {
  flags.argument("NAME", name_, "The ApplicationSet");
  RolloutInput::declare(flags);
}

void RolloutTarget::open(Console& console) {
  const auto& loaded = load(console);
  world_ = &loaded.world;
  set_ = set_named(name_, input(), loaded);
  generated_ = renderer().render(*set_, *world_);
}

void RolloutTarget::open_to_act(Console& console, bool dry_run) {
  if (input().from_files() && !dry_run) {
    throw UsageError("this command changes a cluster, so with -f it needs --dry-run");
  }
  open(console);
  if (!rollout::knows_applications(*set_, *world_)) {
    throw UsageError("the set's Applications are not in the input, so there is no telling what to do");
  }
}

rollout::Rollout RolloutTarget::assess(const rollout::Options& options) const {
  return rollout::assess(set_, *world_, &generated_, options);
}

void RolloutSelection::declare_step(Flags& flags) {
  flags.option("--step", step_, "N", "Only this step; -1 for the Applications that are in none");
}

void RolloutSelection::declare(Flags& flags) {
  declare_step(flags);
  flags.repeated("--application", names_, "NAME", "Only this Application; repeatable");
}

std::optional<int> RolloutSelection::step(const rollout::Rollout& rollout) const {
  if (step_.empty()) return std::nullopt;
  const auto number = text::parse_decimal(step_);
  if (number == model::no_step) return model::no_step;
  for (const auto& each : rollout.steps) {
    if (number == each.number) return each.number;
  }
  throw UsageError(fmt::format("--step: the set has no step {}", text::quote(step_)));
}

std::vector<std::vector<rollout::Member>> RolloutSelection::members(const rollout::Rollout& rollout) const {
  const auto only = step(rollout);
  std::set<std::string> unseen(names_.begin(), names_.end());
  std::vector<std::vector<rollout::Member>> chosen;
  for (const auto& each : rollout.steps) {
    if (only && each.number != *only) continue;
    chosen.emplace_back();
    for (const auto& member : each.members) {
      if (member.application && (names_.empty() || unseen.erase(member.name) > 0)) {
        chosen.back().push_back(member);
      }
    }
  }
  if (!unseen.empty()) {
    throw UsageError(fmt::format("--application: the set owns no {}{}", text::quote(*unseen.begin()),
                                 only ? " in that step" : ""));
  }
  return chosen;
}

}  // namespace appset::plugin
