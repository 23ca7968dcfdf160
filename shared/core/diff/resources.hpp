#pragma once

#include <set>
#include <vector>

#include "diff/ignored_differences.hpp"
#include "diff/report.hpp"
#include "redact/redactor.hpp"
#include "sync/target_state.hpp"

// What a change does to the resources of one Application.
namespace appset::diff {

/// An object without what Argo CD and the API server add to it, and without null fields.
document::Value comparable_resource(const model::Object& object, const model::ObjectKey& key);

/// Learns the values of Secrets, which the Application's own values or another resource may repeat.
void learn_secrets(redact::Redactor& redactor, const manifests::Result& manifests);

struct ComparedStates {
  const sync::TargetState& before;
  const sync::TargetState& after;
  /// Second builds of the same inputs, which show what is random. Both or neither.
  const sync::TargetState* before_again = nullptr;
  const sync::TargetState* after_again = nullptr;
  /// Those of `before` whose content is not known.
  std::set<model::ObjectKey> only_named{};
};

struct ResourceChanges {
  std::vector<ResourceChange> changes;
  /// Those that have differences which `ignoreDifferences` hides.
  std::vector<model::ObjectKey> ignored{};
};

/// `controller` is the later one.
ResourceChanges compare_resources(const ComparedStates& states, const sync::Controller& controller,
                                  IgnoredDifferences& ignored, const redact::Redactor& redactor);

std::vector<ResourceChange> created_resources(const sync::TargetState& state,
                                              const redact::Redactor& redactor);

/// What deleting the Application does to each.
std::vector<ResourceChange> deleted_resources(const sync::TargetState& state, const Loss& loss,
                                              const model::VersionRange& version,
                                              const redact::Redactor& redactor);

/// Why a resource outlives the deletion of an Application that has the resources finalizer, or empty.
std::string_view why_spared(const model::Object& resource, const model::Object& application,
                            const model::VersionRange& version);

}  // namespace appset::diff
