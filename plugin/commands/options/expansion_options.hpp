#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plugin/commands/options/generator_options.hpp"
#include "policy/policy.hpp"
#include "repository/expansion/expander.hpp"

namespace appset::plugin {

/// As Input::load, but templates and kustomize files do not count as skipped, since an expansion builds them.
Loaded load_to_expand(const Input& input, Console& console);

/// An Expander, and all that it refers to.
struct Workspace {
  repository::Configuration configuration;
  Renderer renderer;
  std::unique_ptr<repository::Charts> charts;
  std::unique_ptr<repository::Builder> builder;
  std::unique_ptr<repository::Expander> expander;

  /// For a caller that changes it, or has read the files itself.
  static repository::ExpansionInput input_of(const Input& input, const Loaded& loaded);
  /// Expands what `input` loaded: its files, or a cluster's objects.
  repository::Expansion expand(const Input& input, const Loaded& loaded, repository::Builds builds) const;
};

/// The flags that say how sets are rendered and sources built.
class ExpansionOptions {
 public:
  void declare(Flags& flags);

  /// As GeneratorOptions::open.
  std::unique_ptr<Workspace> open(
      const Input& input, const Loaded& loaded, const Console& console,
      std::optional<repository::BaseRevision> checkout_revision = std::nullopt) const;
  /// That of --config, or the one near the input, or an empty one. Throws files::InputError.
  repository::Configuration configuration(const Input& input) const;

  /// As --no-build.
  void run_no_tools() { no_build_ = true; }
  /// Takes the versions of Argo CD from this policy, and not from the one that the configuration names.
  void follow(const policy::Policy& policy) { policy_versions_ = policy.argocd_versions(); }
  /// For the later side of a comparison.
  void suppose_upgrade(const model::VersionRange& version) { upgrade_ = version; }

  GeneratorOptions generators;

 private:
  void add_versions(repository::Configuration& configuration, const Input& input) const;

  std::string configuration_file_;
  std::string kube_version_;
  std::string api_versions_;
  std::optional<model::VersionsByNamespace> policy_versions_;
  std::optional<model::VersionRange> upgrade_;
  bool no_build_ = false;
};

}  // namespace appset::plugin
