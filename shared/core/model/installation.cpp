#include "model/installation.hpp"

#include <algorithm>

#include "model/differences.hpp"
#include "model/instance_sign.hpp"
#include "model/tenancy.hpp"
#include "model/version_records.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

std::optional<std::string_view> entry(const ObjectPtr& config_map, std::string_view key) {
  const auto* value = config_map ? config_map->root()["data"].find(key) : nullptr;
  if (!value) return std::nullopt;
  if (value->is_bool()) return value->is_true() ? "true" : "false";
  return value->text();
}

bool is_owned_by_operator(const Object& config_map) {
  return std::ranges::any_of(config_map.metadata()["ownerReferences"].items(),
                             [](const document::Value& owner) { return owner["kind"].text() == "ArgoCD"; });
}

/// Guesses which instance serves a namespace when Argo CD's ConfigMaps do not say.
std::string guess_namespace(const World& world, std::string_view ns,
                            const std::vector<std::string>& instances) {
  const bool in_files = world.origin() == World::Origin::files;
  const auto with_clusters = world.namespaces_with(Role::cluster_secret);
  const auto with_projects = world.namespaces_with(Role::project);
  if (is_usual_instance_namespace(ns) || text::is_one_of(ns, with_clusters)) return std::string(ns);

  if (auto hosts = in_files || instances.empty() ? with_projects : instances; hosts.size() > 1) {
    std::erase_if(hosts, [&](const std::string& host) { return !has_project_for(world, host, ns); });
    if (hosts.size() == 1) return hosts.front();
    if (hosts.empty() && in_files && text::is_one_of(ns, with_projects)) return std::string(ns);
  }
  for (const auto candidate : {default_namespace, ns}) {
    if (text::is_one_of(candidate, with_clusters) || text::is_one_of(candidate, with_projects)) {
      return std::string(candidate);
    }
  }
  if (with_clusters.size() == 1) return with_clusters.front();
  return with_projects.size() == 1 ? with_projects.front() : std::string(ns);
}

}  // namespace

std::optional<std::string_view> Installation::setting(std::string_view key) const {
  return entry(settings, key);
}

std::optional<std::string_view> Installation::parameter(std::string_view key) const {
  return entry(parameters, key);
}

std::optional<bool> Installation::flag(std::string_view key) const {
  return text::parse_bool(parameter(key).value_or(""));
}

bool Installation::local_cluster_enabled() const {
  return setting("cluster.inClusterEnabled") != "false" ||
         !surely_has(version, since::can_disable_local_cluster);
}

Installation installation_in(const World& world, std::string_view ns) {
  const auto settings = world.find(Role::settings, ns, "argocd-cm");
  const auto parameters = world.find(Role::settings, ns, "argocd-cmd-params-cm");
  return {std::string(ns), settings, parameters,
          parameters && !is_owned_by_operator(*parameters) && !world.is_provisional(parameters->key()),
          version_in(world, ns, settings)};
}

Installation installation_for(const World& world, std::string_view ns) {
  const auto instances = world.instance_namespaces();
  if (text::is_one_of(ns, instances)) return installation_in(world, ns);
  for (const auto& instance : instances) {
    if (auto installation = installation_in(world, instance); lists_namespace(installation, ns))
      return installation;
  }
  // Files often leave their namespace to kustomize, so there a lone ConfigMap proves less.
  const bool alone = instances.size() == 1 && world.origin() == World::Origin::cluster;
  return installation_in(world, alone ? instances.front() : guess_namespace(world, ns, instances));
}

}  // namespace appset::model
