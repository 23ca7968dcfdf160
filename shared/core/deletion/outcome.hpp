#pragma once

#include <span>
#include <string>
#include <vector>

#include "deletion/threat.hpp"
#include "model/object.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"
#include "text/time.hpp"

// What the deletion guard would say to a change, before it is made.
namespace appset::deletion {

/// A part of a change that the guard would refuse or hold.
struct Block {
  /// The set, Application, project or cluster Secret whose annotations would approve it.
  model::ObjectPtr holder;
  bool removed = false;
  /// The change itself cannot bring the approval: it deletes the holder, or prunes before it applies it.
  bool is_approved_first = false;
  Threat threat;
  std::string why;
};

/// What a change does to one Application that exists before it.
struct Outcome {
  /// A generated one has its set's owner reference, as diff::wanted_by gives it.
  model::ObjectPtr before;
  /// Null if it is deleted. `before` again if it stays as it is, or if that cannot be told.
  model::ObjectPtr after;
  /// What it deploys before the change, with namespaces filled in. This is how parents and data are known.
  /// If empty, the status of `before` is read.
  std::vector<model::ObjectKey> resources;
  /// Those of `resources` that the change has Argo CD delete.
  std::vector<model::ObjectKey> pruned;
};

/// What the guard would refuse or hold of a whole change, by the decisions that the webhook makes. `outcomes`
/// has every Application of one installation, touched or not, since shares are taken of them all. The Worlds
/// give the sets, projects and cluster Secrets on each side. The blocks of cluster Secrets come first.
std::vector<Block> blocks_in(std::span<const Outcome> outcomes, const model::World& before,
                             const model::World& after, const policy::Policy& policy, text::Time now);

}  // namespace appset::deletion
