#include "model/cluster.hpp"

#include "model/secret.hpp"

namespace appset::model {
namespace {

std::string_view without_trailing_slashes(std::string_view server) {
  return server.substr(0, server.find_last_not_of('/') + 1);
}

std::span<const Cluster* const> look_up(const auto& index, std::string_view key) {
  const auto found = index.find(key);
  return found == index.end() ? std::span<const Cluster* const>{} : found->second;
}

}  // namespace

Cluster::Cluster(ObjectPtr cluster_secret)
    : secret(std::move(cluster_secret)),
      name(secret_entry(secret->root(), "name").value_or("")),
      server(secret_entry(secret->root(), "server").value_or("")),
      project(secret_entry(secret->root(), "project").value_or("")) {}

Clusters::Clusters(const std::vector<ObjectPtr>& secrets) : clusters_(secrets.begin(), secrets.end()) {
  for (const auto& cluster : clusters_) {
    if (!cluster.project.empty()) by_project_[cluster.project].push_back(&cluster);
    by_name_[cluster.name].push_back(&cluster);
    by_server_[without_trailing_slashes(cluster.server)].push_back(&cluster);
  }
}

std::span<const Cluster* const> Clusters::named(std::string_view name) const {
  return look_up(by_name_, name);
}

std::span<const Cluster* const> Clusters::serving(std::string_view server) const {
  return look_up(by_server_, without_trailing_slashes(server));
}

std::span<const Cluster* const> Clusters::scoped_to(std::string_view project) const {
  return look_up(by_project_, project);
}

Destination resolve_destination(const document::Value& destination, const Clusters& clusters,
                                bool local_cluster_enabled) {
  using enum Destination::Outcome;
  const std::string name(destination["name"].text());
  const std::string server(without_trailing_slashes(destination["server"].text()));
  if (name.empty() == server.empty()) return {name.empty() ? neither_field : both_fields, name, server};

  const auto matches = server.empty() ? clusters.named(name) : clusters.serving(server);
  if (server.empty() && matches.size() > 1) return {ambiguous, name, server};
  Destination found{not_found, name, server};
  if (!matches.empty()) {
    const auto* cluster = matches.front();
    found = {resolved, cluster->name, std::string(without_trailing_slashes(cluster->server)), cluster};
  } else if (server == local_cluster_server || name == local_cluster_name) {
    found = {resolved, std::string(local_cluster_name), std::string(local_cluster_server)};
  }
  return found.is_local() && !local_cluster_enabled ? Destination{not_found, name, server} : found;
}

}  // namespace appset::model
