#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/expander.hpp"
#include "repository/expansion/version_signs.hpp"

namespace appset::repository {

/// What a person may apply first: a plain file, a kustomization, a chart with one environment's values, or
/// all that was named one by one. It is an entry point, or part of one, unless an Application deploys it.
struct Candidate {
  /// The plain files of one folder share a name. A source has no manifests until it is built.
  EntryPoint entry_point;
  std::optional<LocalSource> source{};
  std::vector<model::Manifest> objects{};
  /// An Application that reads this file deploys the candidate. No repository if it was named.
  Reach::File file{};
  /// Whether a kustomization around it deploys sets or Applications, but not this.
  bool is_left_out = false;

  bool is_named() const { return !file.repository; }
};

/// All that the input offers, plain files first.
std::vector<Candidate> find_candidates(const ExpansionInput& input, const Expander& expander,
                                       ArgoFiles& argo_files);

/// Those that the configuration lists for one installation.
std::vector<Candidate> configured_candidates(const Configuration::Installation& installation,
                                             const ExpansionInput& input, const Expander& expander);

/// Those of all the input's files, since what installs Argo CD need not be an entry point.
std::vector<VersionSign> find_version_signs(const ExpansionInput& input, const Expander& expander);

/// Takes out of the input's files what the configuration excludes.
void drop_excluded(ExpansionInput& input, const Expander& expander);

}  // namespace appset::repository
