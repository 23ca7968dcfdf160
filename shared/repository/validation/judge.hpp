#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "repository/expansion/expander.hpp"
#include "repository/validation/inventory.hpp"
#include "repository/validation/occurrence.hpp"
#include "rules/engine/context.hpp"

namespace appset::repository {

/// An expansion, and the Expander that made it.
struct ExpandedInput {
  const Expansion& expansion;
  const Expander& expander;
};

struct Judgement {
  std::vector<Occurrence> occurrences;  ///< Not yet located.
  /// The parts of objects that could not be judged, a line each.
  std::vector<std::string> unchecked;
  std::size_t partly_checked = 0;  ///< How many objects those lines are about.
};

/// Runs the rules on an expansion, each object in the World of its own installation.
class Judge {
 public:
  /// The same Application before a change, or null.
  using Earlier = std::function<const DeployedApplication*(const DeployedApplication&)>;

  /// `world` is for the objects that no installation has. All must outlive it.
  Judge(const ExpandedInput& input, const model::World& world, const policy::Policy& policy);
  ~Judge();

  /// On all cores.
  Judgement judge(std::span<const Inventory::Item> items) const;
  /// What will fail in the syncs of the Applications that have been built.
  std::vector<Occurrence> judge_syncs(const Installation& installation, const Earlier& earlier = {}) const;

 private:
  struct WorldContext;
  struct Verdict;
  struct Batch;

  const WorldContext& context_for(const Inventory::Item& item, const model::Object& object) const;
  Verdict judge(const Inventory::Item& item, Batch& batch) const;

  const Expander& expander_;
  const policy::Policy& policy_;
  const model::World empty_world_;
  std::map<const Installation*, std::unique_ptr<WorldContext>> installations_;
  std::unique_ptr<WorldContext> undeployed_;
  std::unique_ptr<WorldContext> other_argo_cd_;
};

}  // namespace appset::repository
