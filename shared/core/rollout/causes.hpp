#pragma once

#include <optional>

#include "model/installation.hpp"
#include "model/steps.hpp"
#include "rollout/rollout.hpp"

namespace appset::rollout {

/// The facts about a set and a step that help to decide why an Application is blocked.
struct Circumstances {
  bool has_steps = false;
  bool set_is_failing = false;
  bool updates_allowed = true;
  /// Older controllers also look at each Application, and send any that is OutOfSync back to Waiting.
  bool goes_by_entries_alone = true;
  bool step_has_no_slots = false;
  bool slots_are_taken = false;
};

/// Whether the cause stalls a rollout at once, without waiting for `Options::patience` to pass.
bool counts_at_once(Cause cause);

std::optional<Cause> cause_of_set(const model::Object& set, const model::Steps& strategy,
                                  const model::Installation& installation, bool owns_applications);

/// Whether the Application is due a sync, and waits only because its step is at `maxUpdate`.
bool awaits_slot(const Member& member, const Circumstances& circumstances);

/// Why an unfinished Application is blocked, if it is.
std::optional<Cause> cause_of(const Member& member, const Circumstances& circumstances);

/// The condition that keeps Argo CD from comparing or syncing an Application, or null.
const document::Value& error_condition(const model::Object& application);

}  // namespace appset::rollout
