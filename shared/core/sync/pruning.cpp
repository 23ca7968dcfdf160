#include "sync/pruning.hpp"

#include "sync/hooks.hpp"
#include "sync/options.hpp"
#include "sync/permissions.hpp"
#include "text/strings.hpp"

namespace appset::sync {
namespace {

bool is_extraneous(const model::Object& object) {
  const auto options = object.annotations()["argocd.argoproj.io/compare-options"].text();
  return text::is_one_of("IgnoreExtraneous", text::split_items(options, ','));
}

Fate fate_by_policy(const model::Object& object, const TargetState& after,
                    const model::VersionRange& version) {
  const auto& application = *after.application;
  const auto prune = option_value(application, object, "Prune", version);
  if (prune == "false") return Fate::prune_false;
  if (!prunes_automatically(application)) return Fate::no_automated_prune;
  if (after.resources.empty() && !application.spec()["syncPolicy"]["automated"]["allowEmpty"].is_true())
    return Fate::would_be_empty;
  if (prune == "confirm") return Fate::pruned_once_confirmed;
  return is_extraneous(object) ? Fate::pruned_by_next_sync : Fate::pruned;
}

Fate decide(const Controller& controller, const Permissions& permissions, const Target& gone,
            const TargetState& after) {
  const auto& object = gone.object();
  if (after.outcome == manifests::Outcome::failed) return Fate::generation_fails;
  if (after.outcome == manifests::Outcome::unknown) return Fate::unknown;
  if (phases_of(object).empty()) return Fate::never_applied;
  if (is_hook(object)) return Fate::hook;
  if (is_crd(object)) return Fate::crd;
  if (!object.metadata()["ownerReferences"].items().empty()) return Fate::owned;
  if (controller.filter.excludes(gone.key.group, gone.key.kind, after.server())) return Fate::excluded;
  // A refusal that may be wrong must not hide a loss.
  if (const auto refusal = permissions.refusal(gone.key, gone.scope); refusal && refusal->doubt.empty())
    return Fate::forbidden;
  return fate_by_policy(object, after, controller.argo.version);
}

}  // namespace

std::string_view reason_for(Fate fate) {
  switch (fate) {
    case Fate::pruned: return "the Application prunes automatically";
    case Fate::pruned_once_confirmed: return "Prune=confirm holds the sync until the deletion is approved";
    case Fate::pruned_by_next_sync: return "IgnoreExtraneous leaves it to the next sync";
    case Fate::generation_fails: return "the manifests fail to build, so nothing syncs";
    case Fate::cluster_changed: return "the Application has moved to another cluster";
    case Fate::never_applied: return "Argo CD never applied it";
    case Fate::hook: return "a hook is never pruned";
    case Fate::crd: return "a CustomResourceDefinition is never pruned";
    case Fate::owned: return "it has an owner reference";
    case Fate::excluded: return "the settings exclude its kind";
    case Fate::forbidden: return "the project no longer permits it";
    case Fate::prune_false: return "Prune=false keeps it";
    case Fate::no_automated_prune: return "the Application does not prune automatically";
    case Fate::would_be_empty: return "without allowEmpty, an automated sync does not prune everything";
    case Fate::unknown: return "the manifests could not be built in full";
  }
  return "";
}

std::vector<Removal> removals(const Controller& controller, const TargetState& before,
                              const TargetState& after) {
  const Permissions permissions(controller, after);
  const bool has_moved = on_same_cluster(before, after) == false;
  std::vector<Removal> removed;
  const auto add = [&](const Target& gone) {
    removed.push_back(
        {&gone, has_moved ? Fate::cluster_changed : decide(controller, permissions, gone, after)});
  };
  // A resource that has become a hook is no target any more, so its live object is pruned.
  for (const auto& target : before.resources) {
    if (has_moved || !after.resource(target.key)) add(target);
  }
  for (const auto& hook : before.hooks) {
    if (!hook.key.name.empty() && (has_moved || (!after.hook(hook.key) && !after.resource(hook.key))))
      add(hook);
  }
  return removed;
}

Fate fate_of(const Controller& controller, const Target& gone, const TargetState& after) {
  return decide(controller, Permissions(controller, after), gone, after);
}

}  // namespace appset::sync
