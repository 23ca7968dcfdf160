#include "repository/expansion/children.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <ranges>
#include <set>

#include "model/installation.hpp"
#include "model/tenancy.hpp"
#include "model/version_records.hpp"
#include "repository/expansion/community_charts.hpp"

namespace appset::repository {
namespace {

using model::Completeness;

model::ObjectPtr landed_in(const model::ObjectPtr& object, std::string_view ns) {
  if (!object->metadata()["namespace"].text().empty() || object->ns() == ns) return object;
  const auto duplicates = object->duplicate_keys();
  return std::make_shared<model::Object>(
      document::Document{object->root(), {duplicates.begin(), duplicates.end()}}, ns, object->source());
}

std::vector<Deployed> argo_objects_in(const manifests::Result& built, const Reach& reach, std::string_view ns,
                                      ArgoFiles& argo_files,
                                      const std::function<std::vector<model::ObjectPtr>()>& in_values) {
  std::vector<Deployed> found;
  if (built.outcome() == manifests::Outcome::unknown) {
    for (auto& object : in_values()) found.push_back({.object = std::move(object)});
    if (built.resources.empty()) {
      for (auto& object : argo_files.written_in(reach, ns))
        found.push_back({.object = std::move(object), .completeness = Completeness::base});
    }
  }
  for (const auto& resource : built.resources) {
    if (is_argo_object(*resource.object) && !resource.object->name().empty())
      found.push_back({.object = landed_in(resource.object, ns), .resource = &resource});
  }

  // Of a repeated resource, the controller takes the last.
  std::set<model::ObjectKey> later;
  std::vector<Deployed> kept;
  for (auto& each : std::views::reverse(found)) {
    if (later.insert(each.object->key()).second) kept.push_back(std::move(each));
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace

bool may_deploy_locally(const model::Object& application, const Installation& installation) {
  const auto& destination = application.spec()["destination"];
  const auto argo = model::installation_for(installation.world, application.ns());
  const auto cluster = model::resolve_destination(destination, installation.world.clusters(argo.ns));
  if (cluster.resolved()) return cluster.is_local();
  // A Secret that is out of sight may have given the local cluster this name.
  return !installation.clusters_are_complete && destination["server"].text().empty();
}

Mention mention_in(const DeployedApplication& application, ArgoFiles& argo_files) {
  if (names_community_chart(*application.object) || has_source_url(options_of(*application.object)))
    return Mention::sets_or_applications;
  return argo_files.in(application.reach);
}

bool holds_only_projects(const DeployedApplication& application, ArgoFiles& argo_files,
                         const std::function<bool(const model::Object&)>& test) {
  const auto ns = application.object->spec()["destination"]["namespace"].text();
  return std::ranges::all_of(application.reach.files, [&](const Reach::File& file) {
    if (argo_files.in(file.repository, file.path) == Mention::nothing) return true;
    const auto written = argo_files.written_in({{file}, ""}, ns);
    return !written.empty() && std::ranges::all_of(written, [&](const model::ObjectPtr& each) {
      return each->role() == model::Role::project && test(*each);
    });
  });
}

std::vector<Deployed> children_of(const DeployedApplication& parent, const model::World& world,
                                  bool takes_given_for_all, ArgoFiles& argo_files) {
  const auto& application = *parent.object;
  const auto argo = model::installation_for(world, application.ns());
  auto ns = application.spec()["destination"]["namespace"].text();
  if (ns.empty()) ns = argo.ns;
  auto children = argo_objects_in(*parent.manifests, parent.reach, ns, argo_files,
                                  [&] { return objects_in_values(application, parent.reach); });

  const bool knows_namespaces =
      takes_given_for_all || (argo.knows_parameter("application.namespaces") && argo.settings);
  std::erase_if(children, [&](const Deployed& child) {
    const auto& object = *child.object;
    if (!knows_namespaces || is_version_record(object) || object.ns() == argo.ns ||
        object.ns() == application.ns())
      return false;
    return !is_set_or_application(object) || !model::lists_namespace(argo, object.ns());
  });
  for (auto& child : children) {
    child.entry_point = parent.entry_point;
    child.parent = &parent;
  }
  return children;
}

std::vector<Deployed> children_of(const LocalSource& source, const EntryPoint& entry_point,
                                  ArgoFiles& argo_files) {
  return argo_objects_in(*entry_point.manifests, entry_point.reach, source.ns, argo_files,
                         [&] { return objects_in_values(source, entry_point.reach); });
}

}  // namespace appset::repository
