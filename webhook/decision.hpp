#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/value.hpp"
#include "impact/refusal.hpp"
#include "model/world.hpp"
#include "rules/finding.hpp"
#include "rules/policy.hpp"
#include "webhook/render_budget.hpp"
#include "webhook/review.hpp"

// What a review deserves, whatever the mode. A dry run gets the same decision as the real thing.
namespace appset::webhook {

/// The other objects, or why there are none to go by.
struct WorldView {
  const model::World* world = nullptr;  ///< Null while it is missing or stale.
  /// Completes "judged alone, because ...".
  std::string missing_because;
  /// What this review may spend on rendering. Null means the bounds of the plugin.
  RenderBudget* share = nullptr;
  /// The cluster serves no Applications, so it has none to lose.
  bool lacks_application_crd = false;

  /// Without one, a World that knows nothing.
  const model::World& world_or_blank() const;
};

struct Decision {
  /// The grounds for a denial.
  std::vector<rules::Finding> refused;
  /// Warnings, errors that the object alone does not prove, and errors that it had before this update.
  std::vector<rules::Finding> tolerated;
  /// What could not be judged.
  std::vector<std::string> unchecked;
  /// Why other objects had no part in it, if they could have had one.
  std::string alone_because;
  /// The deletion guard's own ground for a denial.
  std::optional<impact::Refusal> deletion;
};

Decision decide(const Review& review, const rules::Policy& policy, const WorldView& view);

struct Defaulting {
  document::Value patch;  ///< Null if nothing is to be added.
  std::vector<std::string> added;
  std::vector<std::string> withheld;
};

/// `labelled_namespace`: the review came by the route for namespaces that opted in.
Defaulting choose_defaults(const Review& review, const rules::Policy& policy, bool labelled_namespace);

}  // namespace appset::webhook
