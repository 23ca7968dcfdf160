#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/object.hpp"

namespace appset::model {

inline constexpr std::string_view local_cluster_name = "in-cluster";
inline constexpr std::string_view local_cluster_server = "https://kubernetes.default.svc";

/// What a cluster Secret says, as written: an absent entry is empty, and a trailing slash stays.
struct Cluster {
  explicit Cluster(ObjectPtr cluster_secret);

  ObjectPtr secret;
  std::string name;
  std::string server;
  std::string project;
};

/// The clusters of one Argo CD installation, in the order of their Secrets' names.
class Clusters {
 public:
  explicit Clusters(const std::vector<ObjectPtr>& secrets);
  Clusters(const Clusters&) = delete;
  Clusters& operator=(const Clusters&) = delete;

  std::span<const Cluster> all() const { return clusters_; }
  std::span<const Cluster* const> named(std::string_view name) const;
  /// Trailing slashes do not count.
  std::span<const Cluster* const> serving(std::string_view server) const;
  std::span<const Cluster* const> scoped_to(std::string_view project) const;

 private:
  using Index = std::unordered_map<std::string_view, std::vector<const Cluster*>>;

  std::vector<Cluster> clusters_;
  Index by_name_;
  Index by_server_;
  Index by_project_;
};

/// Where an Application's `spec.destination` leads.
struct Destination {
  enum class Outcome { resolved, both_fields, neither_field, not_found, ambiguous };

  Outcome outcome;
  std::string name;
  std::string server;
  const Cluster* cluster = nullptr;  ///< Null for the local cluster when it has no Secret.

  bool resolved() const { return outcome == Outcome::resolved; }
  bool is_local() const { return resolved() && server == local_cluster_server; }
};

Destination resolve_destination(const document::Value& destination, const Clusters& clusters,
                                bool local_cluster_enabled = true);

}  // namespace appset::model
