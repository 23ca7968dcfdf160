#include "diff/pass.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "diff/fate.hpp"
#include "model/differences.hpp"
#include "model/names.hpp"
#include "model/project.hpp"
#include "model/sync_policy.hpp"
#include "redact/redactor.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::diff {
namespace {

using document::Value;
using model::ObjectPtr;
using model::Role;

bool runs_progressive_syncs(const model::Object& set, const model::World& world,
                            const model::Installation& installation) {
  // The controller may have been given the flag on its command line, and then only `applicationStatus` shows
  // it.
  const auto live = world.find(set.key());
  const auto flag = installation.flag("applicationsetcontroller.enable.progressive.syncs");
  if (live && !live->status()["applicationStatus"].items().empty())
    return flag != false ||
           !surely_lacks(installation.version, model::since::clears_entries_when_switched_off);
  return flag.value_or(!installation.parameters_are_complete);
}

std::string why_invalid(const model::Object& written, const render::Application& generated,
                        const model::World& world, Destinations& destinations) {
  const auto project = written.spec()["project"].text();
  if (generated.knows({"spec", "project"}) &&
      (project.empty() || lacks_project(world, destinations.installation(written.ns()).ns, project))) {
    return fmt::format("its project {} does not exist", text::quote(project));
  }
  if (generated.knows({"spec", "destination", "name"}) &&
      generated.knows({"spec", "destination", "server"}) && !destinations.reaches(written)) {
    return "its destination matches no single registered cluster";
  }
  return {};
}

std::string why_unwritable(const model::Object& written, const render::Application& generated) {
  if (const auto fault = model::name_fault(written.name())) return "its name " + *fault;
  for (const auto& label : written.labels().members()) {
    if (!generated.knows({"metadata", "labels", label.key})) continue;
    auto fault = model::key_fault(label.key);
    if (!fault) fault = model::label_value_fault(label.value.text());
    if (fault) return fmt::format("its label {} {}", text::quote(label.key), *fault);
  }
  for (const auto& annotation : written.annotations().members()) {
    if (!generated.knows({"metadata", "annotations", annotation.key})) continue;
    if (const auto fault = model::key_fault(text::ascii_lower(annotation.key))) {
      return fmt::format("its annotation {} {}", text::quote(annotation.key), *fault);
    }
  }
  return {};
}

std::vector<ObjectPtr> without_terminating(std::vector<ObjectPtr> objects) {
  std::erase_if(objects, [](const auto& object) { return object->terminating(); });
  return objects;
}

// In files, finding none of a set's Applications proves that it has none only if it was dumped from a cluster
// with the rest.
bool holds_applications_of(const model::Object& set, const model::World& world, bool owns_some) {
  return world.origin() == model::World::Origin::cluster || owns_some ||
         (set.metadata()["uid"].is_string() && world.knows(Role::application, set.ns()));
}

Existing as_if_applied(const model::Object& set, const RenderableWorld& side) {
  const auto result = side.render(set);
  Existing existing{.rows = redact::rows_of(result)};
  for (auto& wanted : wanted_by(set, result, side.world)) {
    if (!wanted.invalid.empty() || !wanted.unwritable.empty()) continue;
    existing.applications.push_back(std::move(wanted.application));
    existing.unknown_fields.push_back(std::move(wanted.unknown_fields));
  }
  existing.failed = !result.failures.empty();
  if (existing.failed) {
    existing.incomplete_because = "it fails to generate: " + result.failures.front().message;
  } else if (!result.lists_every_application()) {
    existing.incomplete_because =
        std::ranges::find(result.unknowns, true, &render::Unknown::hides_applications)->reason;
  }
  return existing;
}

std::vector<ObjectPtr> deleted_by(const model::Object& set, const render::Result& result,
                                  std::span<const ObjectPtr> existing, const model::World& world) {
  if (!result.failures.empty() || !result.lists_every_application()) return {};
  if (!sync_policy(set, model::installation_for(world, set.ns())).deletes) return {};
  return not_generated(existing, result);
}

}  // namespace

std::vector<Wanted> wanted_by(const model::Object& set, const render::Result& result,
                              const model::World& world) {
  Destinations destinations(world);
  const bool progressive = runs_progressive_syncs(set, world, destinations.installation(set.ns()));
  const auto& version = destinations.installation(set.ns()).version;
  const auto has = [&](const model::Since& since) { return !surely_lacks(version, since); };
  const bool drops_automated = progressive && !has(model::since::keeps_automated_under_rollout);
  const auto owners = Value::list({Value::map({{"apiVersion", "argoproj.io/v1alpha1"},
                                               {"kind", set.kind()},
                                               {"name", set.name()},
                                               {"controller", true}})});
  std::vector<Wanted> wanted;
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (const auto& generated : result.applications) {
    if (const auto [earlier, is_new] = index_of.emplace(generated.name(), wanted.size()); !is_new) {
      if (has(model::since::skips_all_of_one_name))
        wanted[earlier->second].invalid = "the set generates this name more than once";
      continue;
    }
    auto root = render::as_written(set, generated, progressive);
    if (drops_automated &&
        root["spec"]["syncPolicy"]["automated"] != generated.object()["spec"]["syncPolicy"]["automated"]) {
      root.edit("spec").edit("syncPolicy").erase("automated");
      root.set("spec", render::normalized_spec(root["spec"]));
    }
    root.edit("metadata").set("ownerReferences", owners);
    const auto written = std::make_shared<const model::Object>(std::move(root), set.ns());
    wanted.push_back({written, generated.unknown_fields,
                      why_invalid(*written, generated, world, destinations),
                      why_unwritable(*written, generated)});
  }
  return wanted;
}

Existing existing_applications(const model::Object& set, const RenderableWorld& side) {
  auto owned = side.world.owned_by(set.ns(), set.name());
  if (!holds_applications_of(set, side.world, !owned.empty())) return as_if_applied(set, side);
  return {
      without_terminating(std::move(owned)),
      {},
      side.world.knows(Role::application, set.ns()) ? "" : "there is no current list of its Applications"};
}

std::vector<ObjectPtr> all_applications(const RenderableWorld& side, std::string_view ns) {
  auto applications = without_terminating(side.world.all(Role::application, ns));
  if (side.world.origin() == model::World::Origin::cluster) return applications;
  for (const auto& set : side.world.all(Role::application_set, ns)) {
    if (holds_applications_of(*set, side.world, !side.world.owned_by(set->ns(), set->name()).empty()))
      continue;
    std::ranges::move(as_if_applied(*set, side).applications, std::back_inserter(applications));
  }
  return applications;
}

std::vector<ObjectPtr> applications_near(std::span<const model::ClusterPtr> clusters,
                                         const RenderableWorld& side) {
  // Applications that sets in files would generate are in no index.
  if (side.world.origin() == model::World::Origin::files) return all_applications(side);
  return without_terminating(side.world.applications_naming(clusters));
}

std::vector<ObjectPtr> newly_deleted(const model::Object& old_set, const RenderableWorld& before,
                                     const model::Object& new_set, const RenderableWorld& after,
                                     std::span<const ObjectPtr> existing) {
  const auto deleted_in = [&](const model::Object& set, const RenderableWorld& side,
                              std::span<const ObjectPtr> candidates) {
    if (candidates.empty()) return std::vector<ObjectPtr>{};
    return deleted_by(set, side.render(set), candidates, side.world);
  };
  auto deleted = deleted_in(new_set, after, existing);
  const auto anyway = deleted_in(old_set, before, deleted);
  const std::unordered_set<ObjectPtr> excused(anyway.begin(), anyway.end());
  std::erase_if(deleted, [&](const auto& application) { return excused.contains(application); });
  return deleted;
}

bool is_current(const model::World& world, Role role, std::string_view ns) {
  return world.origin() == model::World::Origin::files || world.knows(role, ns);
}

std::vector<ObjectPtr> not_generated(std::span<const ObjectPtr> existing, const render::Result& result) {
  std::unordered_set<std::string_view> generated;
  for (const auto& application : result.applications) generated.insert(application.name());
  std::vector<ObjectPtr> missing;
  std::ranges::copy_if(existing, std::back_inserter(missing),
                       [&](const auto& application) { return !generated.contains(application->name()); });
  return missing;
}

}  // namespace appset::diff
