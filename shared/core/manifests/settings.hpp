#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "manifests/result.hpp"
#include "model/installation.hpp"

namespace appset::manifests {

/// `kustomize.buildOptions`.
struct BuildOptions {
  bool enables_helm = false;
  bool has_helm_command = false;
  bool enables_plugins = false;
  bool restricts_loading = true;
  /// Those that only shape the output. No other is passed on to kustomize.
  std::vector<std::string> harmless;
  std::string unknown;  ///< One that kustomize refuses, if there is any.
};

BuildOptions parse_build_options(std::string_view options);

/// What an Argo CD's ConfigMaps and version tell its repo server.
class Settings {
 public:
  /// `is_complete` says whether a missing argocd-cm means the defaults.
  Settings(model::Installation argo, bool is_complete);

  const std::string& argo_namespace() const { return argo_.ns; }
  /// Whether the input is taken for all that there is.
  bool is_complete() const { return is_complete_; }
  bool enables(Tool tool) const;
  bool enables_jsonnet() const { return is_enabled("jsonnet.enable"); }
  bool allows_links_out_of_bounds() const;
  /// For all the manifests of a directory source. 0 is no limit.
  std::size_t most_directory_bytes() const;
  bool allows_value_file_scheme(std::string_view scheme) const;
  bool expands_value_file_globs() const;
  BuildOptions build_options() const;
  bool has_kustomize_version(std::string_view version) const;
  /// The major version of the helm or kustomize that this Argo CD ships.
  int major_version_of(Tool tool) const;

  std::string_view tracking_method() const;
  std::string_view instance_label_key() const;
  std::string_view installation_id() const { return argo_.setting("installationID").value_or(""); }

  /// Completes a problem whose message says what argocd-cm must hold, and as far as we see does not. It is a
  /// failure only if the settings are known.
  Problem lacking(Problem need) const;

 private:
  bool is_enabled(std::string_view key) const;

  model::Installation argo_;
  bool is_complete_;
};

}  // namespace appset::manifests
