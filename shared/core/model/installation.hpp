#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/version.hpp"
#include "model/world.hpp"

namespace appset::model {

/// One Argo CD instance: the namespace that holds its projects and clusters, and its settings.
struct Installation {
  std::string ns;
  ObjectPtr settings;    ///< argocd-cm, or null if it was not read.
  ObjectPtr parameters;  ///< argocd-cmd-params-cm, or null if it was not read.
  /// Whether the controllers get all their settings from `parameters`. The Argo CD operator, for one, passes
  /// them on command lines.
  bool parameters_are_complete = false;
  /// The one place to ask. model/differences.hpp says what follows from it.
  VersionRange version = assumed_version();

  std::optional<std::string_view> setting(std::string_view key) const;
  std::optional<std::string_view> parameter(std::string_view key) const;
  /// Whether the parameter is given, or known to have its default.
  bool knows_parameter(std::string_view key) const { return parameters_are_complete || parameter(key); }
  /// A parameter as a boolean; nothing if it is absent or is not one.
  std::optional<bool> flag(std::string_view key) const;
  /// Whether a destination may be the local cluster.
  bool local_cluster_enabled() const;
};

/// The instance that is installed in a namespace.
Installation installation_in(const World& world, std::string_view ns);

/// The instance that serves the sets and Applications of a namespace. Its ConfigMaps decide; without them,
/// the projects and cluster Secrets do.
Installation installation_for(const World& world, std::string_view ns);

}  // namespace appset::model
