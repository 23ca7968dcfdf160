#include "rollout/rollout.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>

#include <fmt/format.h>

#include "model/differences.hpp"
#include "model/sync_policy.hpp"
#include "rollout/causes.hpp"
#include "rollout/explain.hpp"
#include "rollout/gate.hpp"
#include "rollout/members.hpp"
#include "rollout/reading.hpp"
#include "rollout/warnings.hpp"

namespace appset::rollout {
namespace {

bool is_deliberate(const Member& member) {
  return member.cause == Cause::max_update_zero || member.cause == Cause::sync_window ||
         member.cause == Cause::no_step ||
         (member.cause == Cause::unhealthy && health_status(*member.application) == "Suspended");
}

void reopen_unsettled(Step& step) {
  for (auto& member : step.members) member.finished = member.finished && has_settled(*member.application);
}

class Assessor {
 public:
  Assessor(const model::ObjectPtr& set, const model::World& world, const Options& options,
           bool goes_by_entries_alone)
      : set_(*set),
        world_(world),
        options_(options),
        strategy_(*set),
        gates_(*set),
        installation_(model::installation_for(world, set->ns())),
        goes_by_entries_alone_(goes_by_entries_alone),
        rollout_{.set = set, .has_steps = !strategy_.empty()} {}

  Rollout run(const render::Result* generated) && {
    rollout_.steps = gather_steps(set_, strategy_, world_, generated, options_.revision);
    const bool known = knows_applications(set_, world_);
    for (auto& step : rollout_.steps) {
      step.gate = gates_.at(step.number);
      if (rollout_.has_steps && !goes_by_entries_alone_) reopen_unsettled(step);
      if (known) find_causes(step);
      if (!rollout_.step && step.finished() < step.members.size()) rollout_.step = step.number;
    }
    find_blockers();

    const bool untouched = set_.status()["conditions"].items().empty() && !owns_applications();
    if (!rollout_.blockers.empty()) {
      rollout_.state = State::stalled;
    } else if (rollout_.step || !known || untouched) {
      rollout_.state = State::progressing;
    }
    rollout_.at_gate = rollout_.state == State::progressing && waits_at_gate();
    rollout_.warnings = warnings_about(rollout_);
    std::ranges::copy(gates_.faults, std::back_inserter(rollout_.warnings));
    if (!known)
      rollout_.unchecked.emplace_back("the set's Applications are not in the input, so none is judged");
    if (generated && !generated->unknowns.empty() && !generated->lists_every_application()) {
      rollout_.unchecked.push_back("whether an Application is missing: " +
                                   generated->unknowns.front().reason);
    }
    return std::move(rollout_);
  }

 private:
  bool owns_applications() const {
    return std::ranges::any_of(rollout_.steps, [](const Step& step) {
      return std::ranges::any_of(step.members,
                                 [](const Member& each) { return each.application != nullptr; });
    });
  }

  std::span<const Member> stepless() const {
    const auto* step = rollout_.find_step(model::no_step);
    return step ? step->members : std::span<const Member>();
  }

  void find_causes(Step& step) const {
    Circumstances circumstances{rollout_.has_steps, is_failing(set_),
                                sync_policy(set_, installation_).updates, goes_by_entries_alone_};
    if (step.number >= 1 && step.number <= strategy_.count()) {
      std::size_t entries = 0;
      std::size_t held = 0;
      const auto count = [&](const Member& member) {
        entries += member.entry ? 1 : 0;
        held += member.holds_slot() ? 1 : 0;
      };
      std::ranges::for_each(step.members, count);
      if (step.number == 1) std::ranges::for_each(stepless(), count);
      step.slots = strategy_.at(step.number).slots(entries);
      circumstances.step_has_no_slots = step.slots == 0U;
      circumstances.slots_are_taken = step.slots > 0U && held >= *step.slots;
    }
    for (auto& member : step.members) {
      if (member.finished) continue;
      member.cause = cause_of(member, circumstances);
      member.awaits_slot = awaits_slot(member, circumstances);
      if (member.awaits_revision) {
        // The awaited commit may fix what went wrong with the previous one.
        if (member.cause != Cause::application_error && member.cause != Cause::deletion_stuck)
          member.cause.reset();
        member.clock = std::max(member.clock, options_.awaited_since);
      }
      member.gated = step.gate && is_deliberate(member);
    }
  }

  bool counts(Cause cause, text::Time clock) const {
    return counts_at_once(cause) || options_.now - clock >= options_.patience;
  }

  bool counts(const Member& member) const { return member.cause && counts(*member.cause, member.clock); }

  void find_blockers() {
    const auto own_cause = cause_of_set(set_, strategy_, installation_, owns_applications());
    if (own_cause && counts(*own_cause, time_of(set_.metadata()["creationTimestamp"]))) {
      rollout_.blockers.push_back(explain_set(set_, *own_cause, options_.commands));
      return;
    }
    if (!rollout_.step) return;
    const auto& members = rollout_.find_step(*rollout_.step)->members;
    for (const auto& member : members) {
      if (counts(member) && !member.gated) block(member);
    }
    if (rollout_.step != 1 || std::ranges::none_of(members, &Member::awaits_slot)) return;
    for (const auto& member : stepless()) {
      if (member.holds_slot() && counts(member)) block(member).message += ", and it holds a slot of step 1";
    }
  }

  Blocker& block(const Member& member) {
    return rollout_.blockers.emplace_back(explain(member, set_, world_, options_.commands));
  }

  bool waits_at_gate() const {
    if (!rollout_.step) return false;
    const auto& members = rollout_.find_step(*rollout_.step)->members;
    return std::ranges::any_of(members, &Member::gated) &&
           std::ranges::all_of(members, [](const Member& each) {
             return each.finished || each.gated || (each.awaits_slot && !each.awaits_revision);
           });
  }

  const model::Object& set_;
  const model::World& world_;
  const Options& options_;
  model::Steps strategy_;
  Gates gates_;
  model::Installation installation_;
  bool goes_by_entries_alone_;
  Rollout rollout_;
};

bool agree(const Rollout& one, const Rollout& other) {
  const auto gist = [](const Blocker& blocker) { return std::tie(blocker.application, blocker.cause); };
  return one.state == other.state && one.step == other.step &&
         std::ranges::equal(one.blockers, other.blockers, {}, gist, gist);
}

}  // namespace

std::string_view name_of(State state) {
  constexpr std::array names = {"complete", "progressing", "stalled"};
  return names.at(static_cast<std::size_t>(state));
}

std::size_t Step::finished() const {
  return static_cast<std::size_t>(std::ranges::count_if(members, &Member::finished));
}

const Step* Rollout::find_step(int number) const {
  const auto found = std::ranges::find(steps, number, &Step::number);
  return found == steps.end() ? nullptr : &*found;
}

std::vector<std::string> Rollout::stale_entries() const {
  std::vector<std::string> names;
  if (!step) return names;
  for (const auto& member : find_step(*step)->members) {
    if (member.cause == Cause::stale_entry) names.push_back(member.name);
  }
  return names;
}

Rollout assess(const model::ObjectPtr& set, const model::World& world, const render::Result* generated,
               const Options& options) {
  const auto version = model::installation_for(world, set->ns()).version;
  const auto by_entries = support(version, model::since::rolls_out_by_entries_alone);
  // The older controller asks more, so in doubt nothing is called complete too early.
  auto rollout = Assessor(set, world, options, by_entries == model::Support::yes).run(generated);
  if (by_entries == model::Support::unknown &&
      !agree(rollout, Assessor(set, world, options, true).run(generated))) {
    rollout.unchecked.push_back(
        fmt::format("whether this holds on Argo CD {} or newer, which judges it differently; say which "
                    "version runs with --argocd-version",
                    model::since::rolls_out_by_entries_alone.text()));
  }
  return rollout;
}

}  // namespace appset::rollout
