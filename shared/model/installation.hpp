#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/world.hpp"

namespace appset::model {

/// One Argo CD instance: the namespace that holds its projects and clusters, and its settings.
struct Installation {
  std::string ns;
  ObjectPtr settings;    ///< argocd-cm, if it is at hand.
  ObjectPtr parameters;  ///< argocd-cmd-params-cm, if it is at hand.

  std::optional<std::string_view> setting(std::string_view key) const;
  std::optional<std::string_view> parameter(std::string_view key) const;
  /// A parameter as a boolean; nothing if it is absent or is not one.
  std::optional<bool> flag(std::string_view key) const;
  bool local_cluster_enabled() const { return setting("cluster.inClusterEnabled") != "false"; }
};

/// The instance that serves the sets and Applications of a namespace. Its ConfigMaps decide; without them,
/// the place of the cluster Secrets and projects does.
Installation installation_for(const World& world, std::string_view ns);

}  // namespace appset::model
