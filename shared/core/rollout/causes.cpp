#include "rollout/causes.hpp"

#include <array>

#include "model/conditions.hpp"
#include "rollout/reading.hpp"
#include "text/strings.hpp"

namespace appset::rollout {
namespace {

using model::Object;

struct Row {
  std::string_view name;
  bool at_once = false;
};

const Row& row_of(Cause cause) {
  static constexpr auto rows = std::to_array<Row>({
      {"generation-failed", true},
      {"rolling-sync-off"},
      {"application-missing", true},
      {"deletion-stuck"},
      {"no-step", true},
      {"max-update-zero", true},
      {"application-error"},
      {"sync-window"},
      {"sync-running"},
      {"sync-not-started"},
      {"stale-entry"},
      {"never-synced"},
      {"sync-failed", true},
      {"still-out-of-sync"},
      {"unhealthy"},
  });
  static_assert(rows.size() == static_cast<std::size_t>(Cause::unhealthy) + 1);
  return rows.at(static_cast<std::size_t>(cause));
}

bool is_due(const Member& member) {
  return member.application && member.entry_status() == "Waiting" && !is_synced(*member.application);
}

bool is_stale(const Member& member) {
  const auto& application = *member.application;
  return !member.entry || text::is_one_of(member.entry_status(), {"Waiting", "Pending"}) ||
         target_revisions(*member.entry) != compared_revisions(application) ||
         (is_synced(application) && is_healthy(application));
}

Cause cause_under_older_controller(const Member& member) {
  const auto& application = *member.application;
  if (!member.entry || target_revisions(*member.entry) != compared_revisions(application))
    return Cause::stale_entry;
  if (last_sync_failed(application)) return Cause::sync_failed;
  if (is_synced(application) && !is_healthy(application)) return Cause::unhealthy;
  // One that a sync leaves OutOfSync stays Pending, and is synced over and over.
  const bool has_been_synced =
      time_of(last_operation(application)["startedAt"]) >= time_of((*member.entry)["lastTransitionTime"]);
  return !is_synced(application) && member.entry_status() == "Pending" && has_been_synced
             ? Cause::still_out_of_sync
             : Cause::stale_entry;
}

std::optional<Cause> cause_in_operation(const Member& member, const Circumstances& circumstances) {
  const auto& application = *member.application;
  const auto& operation = last_operation(application);
  if (operation["phase"].text() == "Running" &&
      text::contains(operation["message"].text(), "blocked by sync window")) {
    return Cause::sync_window;
  }
  if (is_syncing(application)) return Cause::sync_running;
  if (sync_is_requested(application) || sync_status(application).empty() ||
      (member.entry_status() == "Pending" && !circumstances.updates_allowed)) {
    return Cause::sync_not_started;
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Cause cause) {
  return row_of(cause).name;
}

bool counts_at_once(Cause cause) {
  return row_of(cause).at_once;
}

std::optional<Cause> cause_of_set(const Object& set, const model::Steps& strategy,
                                  const model::Installation& installation, bool owns_applications) {
  if (model::condition(set, {"ParametersGenerated"})["status"].text() == "False")
    return Cause::generation_failed;
  if (strategy.empty()) return std::nullopt;
  constexpr std::string_view key = "applicationsetcontroller.enable.progressive.syncs";
  const bool enabled = installation.knows_parameter(key)
                           ? installation.flag(key).value_or(false)
                           : !model::condition(set, {"RolloutProgressing"}).is_null();
  const bool unjudged = owns_applications && set.status()["applicationStatus"].items().empty();
  if (!strategy.rolling() || (unjudged && !enabled)) return Cause::rolling_sync_off;
  return std::nullopt;
}

bool awaits_slot(const Member& member, const Circumstances& circumstances) {
  return is_due(member) && circumstances.slots_are_taken && !member.application->terminating();
}

const document::Value& error_condition(const Object& application) {
  return model::condition(application, {"InvalidSpecError", "UnknownError", "ComparisonError"});
}

std::optional<Cause> cause_of(const Member& member, const Circumstances& circumstances) {
  if (!member.application) {
    return circumstances.set_is_failing ? std::optional(Cause::application_missing) : std::nullopt;
  }
  const auto& application = *member.application;
  if (application.terminating()) return Cause::deletion_stuck;
  if (member.step == model::no_step) return Cause::no_step;
  if (is_due(member) && circumstances.step_has_no_slots) return Cause::max_update_zero;
  if (awaits_slot(member, circumstances)) return std::nullopt;
  if (!error_condition(application).is_null()) return Cause::application_error;
  if (const auto cause = cause_in_operation(member, circumstances)) return cause;
  if (circumstances.has_steps && !circumstances.goes_by_entries_alone)
    return cause_under_older_controller(member);
  if (circumstances.has_steps && is_stale(member)) return Cause::stale_entry;
  if (is_synced(application)) return Cause::unhealthy;
  if (member.entry_status() == "Healthy") return Cause::never_synced;
  return last_sync_failed(application) ? Cause::sync_failed : Cause::still_out_of_sync;
}

}  // namespace appset::rollout
