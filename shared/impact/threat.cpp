#include "impact/threat.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "model/generator_kinds.hpp"
#include "model/keys.hpp"
#include "model/secret.hpp"
#include "text/strings.hpp"

namespace appset::impact {
namespace {

using document::Value;
using model::ObjectPtr;
using model::Role;

bool is_current(const model::World& world, Role role, std::string_view ns = model::World::all_namespaces) {
  return world.origin() == model::World::Origin::files || world.knows(role, ns);
}

std::vector<ObjectPtr> deleted_by(const model::Object& set, const render::Result& result,
                                  std::span<const ObjectPtr> existing, const model::World& world) {
  if (!result.failures.empty() || !result.lists_every_application()) return {};
  if (!sync_policy(set, model::installation_for(world, set.ns())).deletes) return {};
  return not_generated(existing, result);
}

/// What was already on its way out is no doing of this request: refusing it would wedge a held set.
std::vector<ObjectPtr> newly_deleted(const model::Object& old_set, const Scene& before,
                                     const model::Object& new_set, const Scene& after,
                                     std::span<const ObjectPtr> existing) {
  const auto deleted_in = [&](const model::Object& set, const Scene& scene,
                              std::span<const ObjectPtr> candidates) {
    if (candidates.empty()) return std::vector<ObjectPtr>{};
    return deleted_by(set, scene.render(set), candidates, scene.world);
  };
  auto deleted = deleted_in(new_set, after, existing);
  const auto anyway = deleted_in(old_set, before, deleted);
  const std::unordered_set<ObjectPtr> excused(anyway.begin(), anyway.end());
  std::erase_if(deleted, [&](const auto& application) { return excused.contains(application); });
  return deleted;
}

std::size_t reported_count(const model::Object& set) {
  const auto count = std::max<std::int64_t>(set.status()["resourcesCount"].integer().value_or(0), 0);
  return std::max(static_cast<std::size_t>(count), set.status()["resources"].items().size());
}

Value annotations_that_count(const model::Object& secret) {
  auto annotations = secret.annotations();
  std::erase_if(annotations.edit_members(), [](const document::Member& annotation) {
    return annotation.key.starts_with(model::keys::own_prefix) ||
           annotation.key == model::keys::last_applied || annotation.key == model::keys::refresh;
  });
  return annotations;
}

/// A World before and after a change of one cluster Secret, without its sets and Applications.
struct ClusterChange {
  ClusterChange(const ObjectPtr& old_secret, const ObjectPtr& new_secret, model::World world)
      : before(std::move(world)), after(before.copy()) {
    before.put(old_secret);
    after.erase(old_secret->key());
    if (new_secret) after.put(new_secret);
    for (auto* each : {&before, &after})
      each->set_known(Role::cluster_secret, model::World::all_namespaces, true);
  }

  model::World before;
  model::World after;
};

bool drops_names(const model::Object& set, const ClusterChange& change, const Scene& scene) {
  const auto now = scene.with(change.before).render(set);
  const auto then = scene.with(change.after).render(set);
  if (!now.failures.empty() || !then.failures.empty()) return true;
  std::unordered_set<std::string_view> kept;
  for (const auto& application : then.applications) kept.insert(application.name());
  return std::ranges::any_of(now.applications, [&](const auto& each) { return !kept.contains(each.name()); });
}

// Most changes leave most sets alone. Rendering them with this one cluster finds that out cheaply.
std::vector<ObjectPtr> sets_that_may_shrink(const ObjectPtr& old_secret, const ObjectPtr& new_secret,
                                            const Scene& scene) {
  auto sets = scene.world.sets_reading_clusters();
  if (sets.empty()) return sets;
  const ClusterChange alone(
      old_secret, new_secret,
      scene.world.copy({Role::application, Role::application_set, Role::cluster_secret}));
  Destinations homes(scene.world);
  std::erase_if(sets, [&](const ObjectPtr& set) {
    return set->terminating() || homes.installation(set->ns()).ns != old_secret->ns() ||
           !drops_names(*set, alone, scene);
  });
  return sets;
}

std::vector<ObjectPtr> deleted_through(const ClusterChange& change, std::span<const ObjectPtr> sets,
                                       const Scene& scene) {
  std::vector<ObjectPtr> deleted;
  for (const auto& set : sets) {
    const auto dropped = newly_deleted(*set, scene.with(change.before), *set, scene.with(change.after),
                                       existing_applications(*set, scene).applications);
    deleted.insert(deleted.end(), dropped.begin(), dropped.end());
  }
  return deleted;
}

bool is_same_cluster(const model::Object& before, const model::Object* after) {
  const auto is_kept = [&](std::string_view key) {
    return model::secret_entry(before.root(), key) == model::secret_entry(after->root(), key);
  };
  return after && after->role() == Role::cluster_secret && is_kept("name") && is_kept("server") &&
         is_kept("project");
}

/// A set that takes destinations from the Secret moves its Applications along with a new name or server.
class Followers {
 public:
  Followers(const model::World& world, Scene after, bool cluster_stays)
      : world_(world), after_(std::move(after)), cluster_stays_(cluster_stays) {}

  bool includes(const model::Object& application) {
    const auto set = world_.find(Role::application_set, application.ns(), application.owning_set());
    if (!set || !reads_clusters(*set)) return false;
    auto [entry, is_new] = by_set_.try_emplace(set->key());
    if (is_new) entry->second = moves_of(*set);
    const auto found = entry->second.follows.find(application.name());
    return found == entry->second.follows.end() ? entry->second.others_may_follow : found->second;
  }

 private:
  struct Moves {
    std::unordered_map<std::string, bool> follows;
    bool others_may_follow = false;
  };

  Moves moves_of(const model::Object& set) const {
    Destinations destinations(after_.world);
    if (!sync_policy(set, destinations.installation(set.ns())).updates) return {};
    const auto result = after_.render(set);
    Moves moves{.others_may_follow =
                    cluster_stays_ && result.failures.empty() && !result.lists_every_application()};
    for (const auto& wanted : wanted_by(set, result, after_.world)) {
      moves.follows.emplace(wanted.application->name(), destinations.reaches(*wanted.application));
    }
    return moves;
  }

  const model::World& world_;
  Scene after_;
  bool cluster_stays_;
  std::map<model::ObjectKey, Moves> by_set_;
};

}  // namespace

std::vector<ObjectPtr> Threat::applications() const {
  std::vector<ObjectPtr> all;
  all.reserve(losses.size());
  for (const auto& loss : losses) all.push_back(loss.application);
  return all;
}

Propagation propagation_of(const Value& delete_options, const model::Object& object) {
  using enum Propagation;
  if (const auto& orphans = delete_options["orphanDependents"]; orphans.is_bool()) {
    return orphans.is_true() ? orphan : background;
  }
  if (const auto policy = delete_options["propagationPolicy"].text(); !policy.empty()) {
    return policy == "Orphan" ? orphan : policy == "Foreground" ? foreground : background;
  }
  return object.has_finalizer("orphan")               ? orphan
         : object.has_finalizer("foregroundDeletion") ? foreground
                                                      : background;
}

Threat threat_of_set_edit(const model::Object& before, const model::Object& after, const Scene& scene) {
  if (before.terminating() || before.spec() == after.spec()) return {};
  const auto existing = existing_applications(before, scene).applications;
  return {deletions_of(newly_deleted(before, scene, after, scene, existing), scene.world),
          population_of(after, existing.size())};
}

Threat threat_of_set_deletion(const model::Object& set, Propagation propagation, const Scene& scene) {
  if (propagation == Propagation::orphan) return {};
  const bool rescued = is_rescued(set, scene.world);
  if (rescued && propagation == Propagation::background) return {};
  // A repeat changes nothing, unless it cancels an orphaning or a rescue that has not finished.
  const bool still_sparing =
      set.has_finalizer("orphan") || (rescued && !set.has_finalizer("foregroundDeletion"));
  if (set.terminating() && !still_sparing) return {};
  auto existing = existing_applications(set, scene);
  // Files will never know more than they do now, so there the set's own count has the last word.
  if (scene.world.origin() == model::World::Origin::files &&
      reported_count(set) <= existing.applications.size()) {
    existing.incomplete_because.clear();
  }
  return {deletions_of(existing.applications, scene.world), population_of(set, existing.applications.size()),
          std::move(existing.incomplete_because)};
}

bool is_cluster_change(const model::Object& before, const model::Object* after) {
  if (before.role() != Role::cluster_secret) return false;
  return !is_same_cluster(before, after) || before.labels() != after->labels() ||
         annotations_that_count(before) != annotations_that_count(*after);
}

Threat threat_of_cluster_change(const ObjectPtr& before, const ObjectPtr& after, const Scene& scene) {
  if (!is_cluster_change(*before, after.get()) ||
      !is_current(scene.world, Role::cluster_secret, before->ns()))
    return {};
  const auto sets = sets_that_may_shrink(before, after, scene);
  if (sets.empty() && is_same_cluster(*before, after.get())) return {};
  const ClusterChange change(before, after, scene.world.copy({Role::application, Role::application_set}));
  const auto deleted = deleted_through(change, sets, scene);
  Threat threat{deletions_of(deleted, change.after), deleted.size()};

  std::set<model::ObjectKey> counted;
  for (const auto& application : deleted) counted.insert(application->key());
  Destinations now(change.before);
  Destinations then(change.after);
  Followers followers(scene.world, scene.with(change.after), after && after->role() == Role::cluster_secret);
  for (const auto& application : all_applications(scene)) {
    const auto destination = now.resolve(*application);
    if (!destination.resolved() || counted.contains(application->key())) continue;
    // Taking another cluster's name strands that cluster's Applications too.
    const bool stranded = !then.reaches(*application) && !followers.includes(*application);
    if (stranded) threat.losses.push_back(stranding_of(application));
    if (stranded || (destination.cluster && destination.cluster->secret->key() == before->key()))
      ++threat.population;
  }
  return threat;
}

Threat threat_of_namespace_deletion(const std::string& ns, const Scene& scene) {
  if (scene.world.all(Role::application_set, ns).empty()) return {};
  auto applications = all_applications(scene);
  std::erase_if(applications, [&](const auto& application) { return application->ns() != ns; });
  return {
      deletions_of(applications, scene.world), applications.size(),
      is_current(scene.world, Role::application, ns) ? "" : "there is no current list of its Applications"};
}

Threat threat_of_crd_deletion(std::string_view name, const Scene& scene) {
  const bool of_sets = name == "applicationsets.argoproj.io";
  const bool of_projects = name == "appprojects.argoproj.io";
  if (!of_sets && !of_projects && name != "applications.argoproj.io") return {};
  auto applications = all_applications(scene);
  if (of_sets)
    std::erase_if(applications, [](const auto& application) { return application->owning_set().empty(); });
  Threat threat{
      deletions_of(applications, scene.world), applications.size(),
      is_current(scene.world, Role::application) ? "" : "there is no current list of all Applications"};
  if (of_projects) {
    for (auto& loss : threat.losses)
      loss = {loss.application, Workloads::stranded, "its project is gone", false};
  }
  return threat;
}

Threat threat_of_deletion(const ObjectPtr& object, Propagation propagation, const Scene& scene) {
  if (object->role() == Role::application_set) return threat_of_set_deletion(*object, propagation, scene);
  if (object->terminating()) return {};
  if (object->is("", "Namespace")) return threat_of_namespace_deletion(object->name(), scene);
  if (object->is("apiextensions.k8s.io", "CustomResourceDefinition")) {
    return threat_of_crd_deletion(object->name(), scene);
  }
  return threat_of_cluster_change(object, nullptr, scene);
}

std::size_t population_of(const model::Object& set, std::size_t applications) {
  return uses_generator(set, "pullRequest") ? 0 : applications;
}

std::string why_large(std::span<const ObjectPtr> unapproved, std::size_t population,
                      const rules::Policy& policy, std::string_view ns) {
  const auto& settings = policy.for_namespace(ns).deletion;
  const auto count = unapproved.size();
  if (!settings.enabled || count == 0) return {};
  if (count > settings.max_applications)
    return fmt::format("more than {} at once", settings.max_applications);
  if (population > 0 && count >= settings.percent_from &&
      count * 100 > std::max(population, count) * settings.max_percent) {
    return fmt::format("over {}% of {}", settings.max_percent, population);
  }
  const auto guarded = std::ranges::count_if(unapproved, [&](const auto& application) {
    return policy.for_namespace(application->ns()).deletion.protects(*application);
  });
  return guarded > 0 ? fmt::format("{} protected by the policy", guarded) : "";
}

std::string why_large(const Threat& threat, std::span<const Approval> approvals, const rules::Policy& policy,
                      std::string_view ns) {
  auto unapproved = threat.applications();
  std::erase_if(unapproved, [&](const auto& application) {
    return any_covers(approvals, *application) || !policy.for_namespace(application->ns()).deletion.enabled;
  });
  return why_large(unapproved, threat.population, policy, ns);
}

}  // namespace appset::impact
