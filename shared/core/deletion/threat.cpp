#include "deletion/threat.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "deletion/losses.hpp"
#include "model/set_view.hpp"
#include "model/sync_policy.hpp"
#include "render/object_cursor.hpp"
#include "text/strings.hpp"

namespace appset::deletion {
namespace {

using document::Value;
using model::ObjectPtr;
using model::Role;

std::size_t reported_count(const model::Object& set) {
  const auto count = std::max<std::int64_t>(set.status()["resourcesCount"].integer().value_or(0), 0);
  return std::max(static_cast<std::size_t>(count), set.status()["resources"].items().size());
}

/// By name.
std::map<std::string, diff::Loss> new_destinations(const model::Object& set, const render::Result& result,
                                                   std::span<const ObjectPtr> existing,
                                                   const model::World& world, const policy::Policy& policy) {
  std::unordered_map<std::string_view, ObjectPtr> by_name;
  for (const auto& application : existing) by_name.emplace(application->name(), application);
  std::set<std::string_view> moving;
  render::ObjectCursor objects;
  for (const auto& generated : result.applications) {
    const auto live = by_name.find(generated.name());
    if (live != by_name.end() &&
        live->second->spec()["destination"] != objects.object_of(generated)["spec"]["destination"] &&
        generated.knows({"spec", "destination"}))
      moving.insert(live->first);
  }
  // What ignoreApplicationDifferences spares is not worked out here. The controller's updates are judged too.
  if (!result.failures.empty() || moving.empty() ||
      !set.spec()["ignoreApplicationDifferences"].items().empty() ||
      !sync_policy(set, model::installation_for(world, set.ns())).updates)
    return {};
  LossFinder finder(world, policy);
  std::map<std::string, diff::Loss> losses;
  for (const auto& wanted : diff::wanted_by(set, result, world)) {
    const auto live = by_name.find(wanted.application->name());
    if (live == by_name.end() || !wanted.invalid.empty() || !moving.contains(live->first)) continue;
    for (auto& loss : finder.of_new_destination(live->second, *wanted.application))
      losses.emplace(live->first, std::move(loss));
  }
  return losses;
}

Threat threat_of_application_deletion(const ObjectPtr& application, const model::World& world,
                                      const policy::Policy& policy) {
  // A request that is very large, or a dump that was trimmed, may lack the status.
  auto live = application->status().find("resources") ? nullptr : world.find(application->key());
  if (!live || live->metadata()["uid"] != application->metadata()["uid"] ||
      live->metadata()["finalizers"] != application->metadata()["finalizers"])
    live = application;
  Threat threat{LossFinder(world, policy).of_deletion(live)};
  const auto is_child = [](const Resource& each) { return each.kind.starts_with("Application"); };
  if (!threat.losses.empty() && !diff::is_current(world, Role::application) &&
      policy.for_namespace(application->ns()).deletion.counts.descendants &&
      std::ranges::any_of(resources_of(*live), is_child))
    threat.cannot_tell = "there is no current list of the Applications below it";
  return threat;
}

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

Threat threat_of_set_edit(const model::Object& before, const model::Object& after,
                          const diff::RenderableWorld& side, const policy::Policy& policy) {
  if (before.terminating() || before.spec() == after.spec()) return {};
  const auto existing = diff::existing_applications(before, side).applications;
  if (existing.empty()) return {};
  auto result = side.render(after);
  const diff::RenderableWorld rendered{side.world, [&](const auto&, const auto&) { return result; }};
  const bool drops_some = !diff::not_generated(existing, result).empty();
  Threat threat{.population = population_of(after, existing.size())};
  if (drops_some)
    threat.losses =
        diff::deletions_of(diff::newly_deleted(before, side, after, rendered, existing), side.world);

  auto moved = new_destinations(after, result, existing, side.world, policy);
  if (moved.empty()) return threat;
  // As with deletions, an edit answers only for what it adds.
  const auto anyway = new_destinations(before, side.render(before), existing, side.world, policy);
  for (auto& [name, loss] : moved) {
    if (!anyway.contains(name)) threat.losses.push_back(std::move(loss));
  }
  return threat;
}

Threat threat_of_set_deletion(const model::Object& set, Propagation propagation,
                              const diff::RenderableWorld& side) {
  if (propagation == Propagation::orphan) return {};
  const bool rescued = diff::is_rescued(set, side.world);
  if (rescued && propagation == Propagation::background) return {};
  // Deleting a terminating set again changes nothing, unless its Applications are still being orphaned, by
  // the garbage collector or by the controller.
  const bool still_sparing =
      set.has_finalizer("orphan") || (rescued && !set.has_finalizer("foregroundDeletion"));
  if (set.terminating() && !still_sparing) return {};
  auto existing = diff::existing_applications(set, side);
  // Files will not catch up as a watch does, so trust the count in the set's status.
  if (side.world.origin() == model::World::Origin::files &&
      reported_count(set) <= existing.applications.size()) {
    existing.incomplete_because.clear();
  }
  return {diff::deletions_of(existing.applications, side.world),
          population_of(set, existing.applications.size()), std::move(existing.incomplete_because)};
}

Threat threat_of_namespace_deletion(const std::string& ns, const diff::RenderableWorld& side,
                                    const policy::Policy& policy) {
  LossFinder finder(side.world, policy);
  const bool holds_sets = !side.world.all(Role::application_set, ns).empty();
  const auto inside = diff::all_applications(side, ns);
  Threat threat;
  if (holds_sets) {
    threat.losses = diff::deletions_of(inside, side.world);
    if (!diff::is_current(side.world, Role::application, ns))
      threat.cannot_tell = "there is no current list of its Applications";
  } else if (policy.for_namespace(ns).deletion.counts.namespaces) {
    for (const auto& application : inside)
      std::ranges::move(finder.of_deletion(application), std::back_inserter(threat.losses));
  }
  if (!threat.losses.empty()) threat.population = inside.size();
  for (auto& loss : finder.of_namespace(ns)) {
    if (loss.application->ns() != ns) threat.losses.push_back(std::move(loss));
  }
  return threat;
}

Threat threat_of_crd_deletion(std::string_view name, const diff::RenderableWorld& side) {
  const bool of_sets = name == "applicationsets.argoproj.io";
  const bool of_projects = name == "appprojects.argoproj.io";
  if (!of_sets && !of_projects && name != "applications.argoproj.io") return {};
  auto applications = diff::all_applications(side);
  if (of_sets)
    std::erase_if(applications, [](const auto& application) { return application->owning_set().empty(); });
  Threat threat{
      diff::deletions_of(applications, side.world), applications.size(),
      diff::is_current(side.world, Role::application) ? "" : "there is no current list of all Applications"};
  if (of_projects) {
    for (auto& loss : threat.losses)
      loss = {loss.application, diff::Workloads::stranded, reasons::project_deleted, false};
  }
  return threat;
}

Threat threat_of_deletion(const ObjectPtr& object, Propagation propagation, const diff::RenderableWorld& side,
                          const policy::Policy& policy) {
  if (object->role() == Role::application_set) return threat_of_set_deletion(*object, propagation, side);
  if (object->terminating()) return {};
  if (object->role() == Role::application) return threat_of_application_deletion(object, side.world, policy);
  if (object->role() == Role::project) {
    auto losses = LossFinder(side.world, policy).of_project(*object);
    const auto count = losses.size();
    return {std::move(losses), count};
  }
  if (object->is("", "Namespace")) return threat_of_namespace_deletion(object->name(), side, policy);
  if (object->is("apiextensions.k8s.io", "CustomResourceDefinition")) {
    return threat_of_crd_deletion(object->name(), side);
  }
  return threat_of_cluster_change(object, nullptr, side);
}

std::size_t population_of(const model::Object& set, std::size_t applications) {
  return model::SetView(set).uses_generator("pullRequest") ? 0 : applications;
}

}  // namespace appset::deletion
