#include "model/cluster.hpp"

#include <algorithm>
#include <iterator>

#include "model/cluster_index.hpp"
#include "model/secret.hpp"
#include "model/selector.hpp"
#include "text/slash_path.hpp"

namespace appset::model {
namespace {

using text::without_trailing_slashes;

const std::string& secret_name(const ClusterPtr& cluster) {
  return cluster->secret->name();
}

bool has_trait(const Cluster& cluster, ClusterTrait trait, std::string_view text) {
  return std::ranges::any_of(traits_of(cluster),
                             [&](const auto& own) { return own.first == trait && own.second == text; });
}

}  // namespace

Cluster::Cluster(ObjectPtr cluster_secret)
    : secret(std::move(cluster_secret)),
      name(secret_entry(secret->root(), "name").value_or("")),
      server(secret_entry(secret->root(), "server").value_or("")),
      project(secret_entry(secret->root(), "project").value_or("")) {}

Clusters::Clusters(const ClusterIndex& index, std::string_view ns, const ClusterOverride* supposed)
    : index_(&index), ns_(ns), supposed_(supposed && supposed->secret.ns == ns ? supposed : nullptr) {}

std::vector<ClusterPtr> Clusters::with(ClusterTrait trait, std::string_view text) const {
  if (!supposed_) return index_->find(ns_, trait, text);
  const auto& name = supposed_->secret.name;
  auto clusters = supposed_->alone ? std::vector<ClusterPtr>{} : index_->find(ns_, trait, text);
  std::erase_if(clusters, [&](const auto& cluster) { return secret_name(cluster) == name; });
  if (supposed_->cluster && has_trait(*supposed_->cluster, trait, text))
    clusters.insert(std::ranges::lower_bound(clusters, name, {}, secret_name), supposed_->cluster);
  return clusters;
}

std::vector<ClusterPtr> Clusters::all() const {
  return with(ClusterTrait::any, "");
}

std::vector<ClusterPtr> Clusters::named(std::string_view name) const {
  return with(ClusterTrait::name, name);
}

std::vector<ClusterPtr> Clusters::serving(std::string_view server) const {
  return with(ClusterTrait::server, without_trailing_slashes(server));
}

std::vector<ClusterPtr> Clusters::scoped_to(std::string_view project) const {
  return with(ClusterTrait::project, project);
}

std::vector<ClusterPtr> Clusters::with_approval() const {
  return with(ClusterTrait::approval, "");
}

std::vector<ClusterPtr> Clusters::candidates_for(const Selector& selector) const {
  const auto required = selector.required_tags();
  if (required.empty() || (supposed_ && supposed_->alone)) return all();
  const auto breadth = [&](const Selector::TagSet& tags) {
    std::size_t count = 0;
    for (const auto& tag : tags) count += index_->count(ns_, ClusterTrait::label, tag);
    return count;
  };
  std::vector<ClusterPtr> clusters;
  for (const auto& tag : *std::ranges::min_element(required, {}, breadth))
    std::ranges::move(with(ClusterTrait::label, tag), std::back_inserter(clusters));
  std::ranges::sort(clusters, {}, secret_name);
  // A cluster can appear twice if a watch changed its labels between two lookups.
  clusters.erase(std::ranges::unique(clusters, {}, secret_name).begin(), clusters.end());
  return clusters;
}

Destination resolve_destination(const document::Value& destination, const Clusters& clusters,
                                bool local_cluster_enabled) {
  using enum Destination::Outcome;
  const auto name = destination["name"].text();
  const auto server = without_trailing_slashes(destination["server"].text());
  const auto unresolved = [&](Destination::Outcome outcome) {
    return Destination{outcome, std::string(name), std::string(server)};
  };
  if (name.empty() == server.empty()) return unresolved(name.empty() ? neither_field : both_fields);

  auto matches = server.empty() ? clusters.named(name) : clusters.serving(server);
  // `in-cluster` means the local server, whatever name that server's Secret gives it.
  if (matches.empty() && name == local_cluster_name) {
    matches = clusters.serving(local_cluster_server);
  } else if (server.empty()) {
    const auto is_disabled = [&](const ClusterPtr& cluster) {
      return !local_cluster_enabled && without_trailing_slashes(cluster->server) == local_cluster_server;
    };
    std::erase_if(matches, is_disabled);
    if (matches.size() > 1) return unresolved(ambiguous);
  }
  if (matches.empty() && server != local_cluster_server && name != local_cluster_name)
    return unresolved(not_found);
  auto found =
      matches.empty()
          ? Destination{resolved, std::string(local_cluster_name), std::string(local_cluster_server)}
          : Destination{resolved, matches.front()->name,
                        std::string(without_trailing_slashes(matches.front()->server)), matches.front()};
  if (found.is_local() && !local_cluster_enabled) return unresolved(not_found);
  return found;
}

}  // namespace appset::model
