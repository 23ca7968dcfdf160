#pragma once

#include <string>
#include <vector>

#include "doctor/doctor.hpp"
#include "plugin/commands/rollout/target.hpp"
#include "policy/policy.hpp"

namespace appset::plugin {

/// What `doctor` has to say about its input.
struct Examination {
  std::vector<model::Manifest> examined;
  /// The findings of `doctor` itself, then those of the `validate` rules that do not repeat them.
  std::vector<doctor::Diagnosis> diagnoses;
  std::vector<std::string> unchecked;
  std::vector<std::string> unread;
  model::VersionsByNamespace argocd_versions{};

  std::vector<rules::Finding> findings() const;
  std::vector<doctor::Fix> fixes() const;
};

/// Loads the input afresh.
Examination examine(RolloutInput& input, const policy::Policy& policy,
                    const std::vector<std::string>& gone_clusters, Console& console);

}  // namespace appset::plugin
