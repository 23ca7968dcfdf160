#include "repository/comparison/live.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "deletion/threat.hpp"
#include "document/read.hpp"
#include "model/keys.hpp"
#include "model/set_view.hpp"
#include "model/version_records.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "sync/hooks.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using document::Value;
using model::ObjectKey;
using model::ObjectPtr;
using model::Role;
using model::World;

Value last_applied_to(const model::Object& live) {
  try {
    return document::read_json(live.annotations()[model::keys::last_applied].text());
  } catch (const document::ReadError&) {
    return nullptr;
  }
}

/// An apply keeps the labels and annotations that others have added to the live object. A deletion approval
/// always counts as added by others.
ObjectPtr with_others_metadata(const ObjectPtr& written, const model::Object& live) {
  const auto applied = last_applied_to(live);
  auto root = written->root();
  for (const auto* section : {"labels", "annotations"}) {
    for (const auto& entry : live.metadata()[section].members()) {
      const bool theirs = entry.key.starts_with(model::keys::allow_delete) ||
                          (applied.is_map() && !applied["metadata"][section].find(entry.key));
      if (theirs && !written->metadata()[section].find(entry.key))
        root.edit("metadata").edit(section).set(entry.key, entry.value);
    }
  }
  return std::make_shared<model::Object>(document::Document{std::move(root), {}}, written->ns(),
                                         written->source());
}

bool changes_cluster(const model::Object* live, const model::Object* later) {
  if (live && live->role() == Role::cluster_secret) return deletion::is_cluster_change(*live, later);
  return later && later->role() == Role::cluster_secret;
}

/// Builds one installation of the live side.
class Mirror {
 public:
  Mirror(const World& cluster, const Expander::Render& render, Expansion& expansion, const std::string& name)
      : cluster_(cluster),
        render_(render),
        files_(expansion.files),
        installation_(expansion.installations.emplace_back(Installation{.name = name,
                                                                        .world = cluster.copy(),
                                                                        .clusters_are_complete = true,
                                                                        .projects_are_complete = true})) {
    installation_.entry_points.push_back({.name = name, .manifests = std::make_shared<manifests::Result>()});
  }

  /// What the files say of the version holds before the change too, where the cluster says nothing stronger.
  void learn_versions(const Installation& later) { copy_versions(later.world, installation_.world); }

  void add(const ObjectKey& key, const std::string& root, const Deployed* parent = nullptr) {
    const auto live = cluster_.find(key);
    if (!live || live->terminating() || !is_argo_object(*live) || !seen_.insert(key).second) return;
    files_.manifests.push_back({live});
    Deployed deployed{
        .object = live, .entry_point = &installation_.entry_points.front(), .parent = parent, .root = root};
    if (live->role() == Role::application_set) {
      const auto& set = installation_.sets.emplace_back(
          DeployedSet{std::move(deployed), render_(*live, installation_.world)});
      for (const auto& owned : cluster_.owned_by(live->ns(), live->name())) add(owned->key(), root, &set);
    } else if (live->role() == Role::application) {
      const auto& application =
          installation_.applications.emplace_back(DeployedApplication{std::move(deployed)});
      if (!deploys_here(*live)) return;
      for (const auto& child : live_resources(*live)) add(child, root, &application);
    } else {
      installation_.others.push_back(std::move(deployed));
    }
  }

 private:
  bool deploys_here(const model::Object& application) const {
    const auto argo = model::installation_for(cluster_, application.ns());
    return model::resolve_destination(application.spec()["destination"], cluster_.clusters(argo.ns))
        .is_local();
  }

  const World& cluster_;
  const Expander::Render& render_;
  files::Manifests& files_;
  Installation& installation_;
  std::set<ObjectKey> seen_;
};

ObjectPtr named_only(const ObjectKey& key) {
  return std::make_shared<model::Object>(
      Value::map({{"apiVersion", key.group.empty() ? "v1" : key.group + "/v1"},
                  {"kind", key.kind},
                  {"metadata", Value::map({{"name", key.name}, {"namespace", key.ns}})}}));
}

/// Finds a live resource among built ones, which may leave their namespace to the destination.
class BuiltResources {
 public:
  explicit BuiltResources(const manifests::Result& built) {
    for (const auto& each : built.resources)
      by_name_.emplace(std::tuple(each.object->group(), each.object->kind(), each.object->name()), &each);
  }

  const manifests::Resource* find(const ObjectKey& live, std::string_view default_namespace) const {
    const auto [first, last] = by_name_.equal_range({live.group, live.kind, live.name});
    const manifests::Resource* found = nullptr;
    for (auto each = first; each != last; ++each) {
      const auto own = each->second->object->metadata()["namespace"].text();
      if (live.ns.empty() || live.ns == (own.empty() ? default_namespace : own)) found = each->second;
    }
    return found;
  }

 private:
  std::multimap<std::tuple<std::string, std::string, std::string>, const manifests::Resource*> by_name_;
};

}  // namespace

std::vector<model::Manifest> as_applied(std::vector<model::Manifest> written,
                                        const std::set<ObjectKey>& removed, const World& cluster) {
  auto named = removed;
  std::set<std::string> with_other_clusters;
  for (const auto& key : removed) {
    if (changes_cluster(cluster.find(key).get(), nullptr)) with_other_clusters.insert(key.ns);
  }
  for (auto& [object, completeness] : written) {
    named.insert(object->key());
    const bool is_compared = is_set_or_application(*object) || object->role() == Role::cluster_secret;
    if (is_compared && !cluster.knows(object->role(), object->ns())) {
      throw std::runtime_error(
          fmt::format("cannot compare {} {} with the cluster: you may not list its kind in {}",
                      object->kind(), text::quote(object->name()), text::quote(object->ns())));
    }
    const auto live = cluster.find(object->key());
    if (live && is_compared) object = with_others_metadata(object, *live);
    if (changes_cluster(live.get(), object.get())) with_other_clusters.insert(object->ns());
  }
  for (const auto& set : cluster.all(Role::application_set)) {
    if (!named.contains(set->key()) && model::SetView(*set).reads_clusters() &&
        with_other_clusters.contains(model::installation_for(cluster, set->ns()).ns))
      written.push_back({set});
  }
  return written;
}

Expansion live_expansion(const World& cluster, const Expansion& later, const std::set<ObjectKey>& removed,
                         const Expander::Render& render) {
  Expansion expansion;
  std::map<const Installation*, Mirror> mirrors;
  for (const auto& each : later.installations)
    mirrors.try_emplace(&each, cluster, render, expansion, each.name).first->second.learn_versions(each);
  // The outermost go first, so that each child is found below its live parent.
  for (const bool is_outermost : {true, false}) {
    for_each_deployed(later, [&](const Installation& installation, const Deployed& each) {
      if (!each.parent == is_outermost && !is_generated(each))
        mirrors.at(&installation).add(each.object->key(), each.root);
    });
  }
  const auto* first = later.installations.empty() ? nullptr : &later.installations.front();
  if (removed.empty()) return expansion;
  auto& mirror = mirrors.try_emplace(first, cluster, render, expansion, "the cluster").first->second;
  for (const auto& key : removed) mirror.add(key, "the cluster");
  return expansion;
}

ObjectPtr at_live_revision(const ObjectPtr& application, Repositories& repositories) {
  auto root = application->root();
  const auto pin = [&](Value& source, const Value& revision) {
    if (revision.text().empty() || !source["chart"].text().empty()) return;
    const auto answer = repositories.source(std::string(source["repoURL"].text()),
                                            std::string(source["targetRevision"].text()));
    if (std::holds_alternative<FileViewPtr>(answer)) source.set("targetRevision", revision);
  };
  const auto& compared = application->status()["sync"];
  auto& spec = root.edit("spec");
  for (std::size_t index = 0; index < spec["sources"].items().size(); ++index)
    pin(spec.edit("sources").edit_items()[index], compared["revisions"].item(index));
  if (auto* source = spec.find("source")) pin(*source, compared["revision"]);
  return std::make_shared<model::Object>(std::move(root), application->ns());
}

std::vector<ObjectKey> live_resources(const model::Object& application) {
  std::vector<ObjectKey> keys;
  for (const auto& item : application.status()["resources"].items()) {
    if (item["hook"].is_true() || item["requiresPruning"].is_true()) continue;
    const auto field = [&](const char* name) { return std::string(item[name].text()); };
    keys.push_back({field("group"), field("kind"), field("namespace"), field("name")});
  }
  return keys;
}

LiveManifests live_manifests(const model::Object& application, const manifests::Result& built,
                             const manifests::Result& later) {
  const auto ns = application.spec()["destination"]["namespace"].text();
  const BuiltResources earlier(built);
  const BuiltResources wanted(later);
  LiveManifests live;
  auto& resources = live.manifests.resources;
  for (auto key : live_resources(application)) {
    if (const auto* resource = earlier.find(key, ns)) {
      resources.push_back(*resource);
      continue;
    }
    if (const auto* same = key.ns.empty() ? wanted.find(key, ns) : nullptr)
      key.ns = same->object->metadata()["namespace"].text();
    live.only_named.insert(resources.emplace_back(manifests::Resource{named_only(key)}).object.get());
  }
  // The status lists no hook, so those of the build stand in.
  for (const auto& each : (built.resources.empty() ? later : built).resources) {
    if (sync::is_hook(*each.object)) resources.push_back(each);
  }
  return live;
}

}  // namespace appset::repository
