#include "rollout/explain.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/conditions.hpp"
#include "model/differences.hpp"
#include "model/installation.hpp"
#include "model/keys.hpp"
#include "rollout/reading.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rollout {
namespace {

using model::Object;

struct Words {
  std::string message;
  std::string remedy;
  std::string command;
};

class Explainer {
 public:
  Explainer(const Member& member, const Object& set, const model::World& world, const Commands& commands)
      : member_(member), set_(set), world_(world), commands_(commands) {}

  Words words() const {
    switch (*member_.cause) {
      case Cause::application_missing: return missing();
      case Cause::deletion_stuck:
        return {"it has been deleted, but a finalizer still holds it", "find out why",
                commands_.appset_in("doctor", set_.ns())};
      case Cause::no_step:
        return {"it is in no step, so the rollout never syncs it",
                "give it labels that a step matches, or sync it by hand", sync()};
      case Cause::max_update_zero:
        return {fmt::format("the maxUpdate of step {} lets nothing sync", member_.step),
                fmt::format("raise maxUpdate, declare the step in {}, or sync it by hand", model::keys::gate),
                sync()};
      case Cause::application_error: return error();
      case Cause::sync_window:
        return {"a sync window holds its sync", "wait for the window or edit it, then check the result",
                commands_.appset("rollout status", set_)};
      case Cause::sync_running:
        return {"its sync has not ended: " + excerpt(application(), last_operation(application())["message"]),
                "fix what the sync waits for, or end it", on_it("rollout terminate")};
      case Cause::sync_not_started: return not_started();
      case Cause::stale_entry:
        return {staleness() + ", and the set's controller has not looked since", "requeue the set",
                commands_.appset("rollout requeue", set_)};
      case Cause::never_synced:
        return {
            "the set's status lists it as Healthy, but it is not Synced: a template edit or drift starts no "
            "sync",
            "sync what is behind, in step order", commands_.appset("rollout sync", set_)};
      case Cause::sync_failed: return failed();
      case Cause::still_out_of_sync: return out_of_sync();
      default: return unhealthy();
    }
  }

 private:
  const Object& application() const { return *member_.application; }

  std::string on_it(std::string_view verb) const {
    return commands_.appset(verb, set_, {"--application=" + member_.name});
  }

  std::string step_flag() const { return fmt::format("--step={}", member_.step); }
  std::string sync() const { return commands_.appset("rollout sync", set_, {step_flag()}); }

  Words missing() const {
    const auto rival = world_.find(model::Role::application, set_.ns(), member_.name);
    const auto requeue = commands_.appset("rollout requeue", set_);
    if (rival && !rival->owning_set().empty()) {
      return {fmt::format("the set {} owns an Application of this name", text::quote(rival->owning_set())),
              "rename it in one of the sets or drop it from one, then requeue", requeue};
    }
    return {"it is generated but was not made; the set says: " +
                excerpt(set_, model::condition(set_, {"ErrorOccurred"})["message"]),
            "fix it or drop it, then requeue", requeue};
  }

  Words error() const {
    const auto& found = error_condition(application());
    return {fmt::format("{}: {}", found["type"].text(), excerpt(application(), found["message"])),
            "fix its cluster, project or source, then refresh it", on_it("rollout refresh")};
  }

  Words failed() const {
    const bool is_last_try = surely_has(model::installation_for(world_, set_.ns()).version,
                                        model::since::rolls_out_by_entries_alone);
    return {fmt::format("its sync failed{}: {}", is_last_try ? " and is never tried again" : "",
                        excerpt(application(), last_operation(application())["message"])),
            "commit a fix, then refresh it", on_it("rollout refresh")};
  }

  Words not_started() const {
    if (skips_reconcile(application())) {
      return {
          "it is annotated skip-reconcile, so the application controller passes it over",
          "remove the annotation",
          commands_.kubectl("annotate", application(), {fmt::format("{}-", model::keys::skip_reconcile)})};
    }
    constexpr auto* restore =
        "see that the application controller runs, and serves this namespace and cluster";
    if (sync_is_requested(application())) return {"a sync was asked for, but has not started", restore};
    if (sync_status(application()).empty())
      return {"the application controller has never looked at it", restore};
    return {"its turn has come, but the set's sync policy forbids the update that starts a sync",
            "allow updates in applicationsSync, or sync it by hand", sync()};
  }

  std::string staleness() const {
    if (!member_.entry) return "the set's status does not list it";
    if (target_revisions(*member_.entry) != compared_revisions(application())) return "it has a new revision";
    return fmt::format("the set's status still lists it as {}", text::printable(member_.entry_status()));
  }

  Words out_of_sync() const {
    if (last_operation(application()).is_null()) {
      return {"it is not Synced, and no sync has run", "switch on automated syncs, or sync it by hand",
              sync()};
    }
    const auto resources = application().status()["resources"].items();
    const auto surplus = static_cast<std::size_t>(
        std::ranges::count_if(resources, [](const auto& each) { return each["requiresPruning"].is_true(); }));
    if (surplus > 0) {
      return {fmt::format("it is not Synced after a sync, with {} left to prune",
                          text::counted(surplus, "resource")),
              "if they should be deleted, sync with pruning",
              commands_.appset("rollout sync", set_, {step_flag(), "--prune"})};
    }
    return {"it is not Synced after a sync",
            "put a difference that always returns in ignoreDifferences; otherwise sync again", sync()};
  }

  Words unhealthy() const {
    const auto health = health_status(application());
    return {fmt::format("it is Synced, but {}", health.empty() ? "has no health" : text::printable(health)),
            health == "Suspended" ? "resume the workload; to find it" : "fix the workload; to find it",
            commands_.appset("tree", set_, {"--unhealthy"})};
  }

  const Member& member_;
  const Object& set_;
  const model::World& world_;
  const Commands& commands_;
};

Words words_for_set(const Object& set, Cause cause, const Commands& commands) {
  if (cause == Cause::generation_failed) {
    return {"the set generates nothing, so its rollout is frozen: " +
                excerpt(set, model::condition(set, {"ParametersGenerated"})["message"]),
            "fix the generator or the template; to see the fault", commands.appset("render", set)};
  }
  if (!model::Steps(set).rolling()) {
    return {"the set has steps, but spec.strategy.type is not RollingSync", "set the type",
            commands.kubectl("patch", set,
                             {"--type=merge", "-p", R"({"spec":{"strategy":{"type":"RollingSync"}}})"})};
  }
  return {"the set has steps, but the controller has progressive syncs switched off",
          "set applicationsetcontroller.enable.progressive.syncs to \"true\" in argocd-cmd-params-cm, and "
          "restart the ApplicationSet controller"};
}

}  // namespace

Blocker explain_set(const Object& set, Cause cause, const Commands& commands) {
  auto [message, remedy, command] = words_for_set(set, cause, commands);
  const auto since = time_of(cause == Cause::generation_failed
                                 ? model::condition(set, {"ParametersGenerated"})["lastTransitionTime"]
                                 : set.metadata()["creationTimestamp"]);
  return {"", cause, since, std::move(message), std::move(remedy), std::move(command)};
}

Blocker explain(const Member& member, const Object& set, const model::World& world,
                const Commands& commands) {
  auto [message, remedy, command] = Explainer(member, set, world, commands).words();
  return {member.name,        *member.cause,     member.clock,
          std::move(message), std::move(remedy), std::move(command)};
}

}  // namespace appset::rollout
