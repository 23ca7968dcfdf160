#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "deletion/approvals.hpp"
#include "deletion/limits.hpp"
#include "deletion/losses.hpp"
#include "deletion/memory.hpp"

namespace appset::deletion {

/// Gathers the unapproved losses that a verdict must count besides those of its request. It is for one
/// verdict.
class LossSurvey {
 public:
  /// `ns` is the namespace whose limits hold.
  LossSurvey(const model::World& world, const policy::Policy& policy, const Memory& memory, std::string ns,
             Instant now);

  Approvals& approvals() { return approvals_; }
  /// Those that no approval covers, with their descendants. An approval of a parent covers what goes with it.
  Losses unapproved(std::span<const diff::Loss> losses);

  /// The first of the attempts that wait in a set or under a parent.
  Losses attempted_by(const model::ObjectKey& owner);
  /// What a parent's sync prunes, and with it the syncs of the other Applications of its set.
  Losses pruned_with(const model::ObjectPtr& parent);

  // Each adds to `losses.others`. What is large by itself is left out: it was refused or approved by itself,
  // and must not stand in the way of other teams' work.
  void add_recent(LossesInQuestion& losses) const;
  /// The attempts of other sets and parents that began about the time `around`.
  void add_attempts(LossesInQuestion& losses, const model::ObjectKey& besides, text::Time around);
  void add_prunes(LossesInQuestion& losses, const model::Object& besides);

  /// Of a set's pass whose deletions were first asked for at `first`, and of a parent's sync.
  ChangePeriod period_of_pass(text::Time first) const;
  ChangePeriod period_of_sync(const model::Object& parent) const;

 private:
  /// False once more would change no verdict.
  bool add_unless_large(LossesInQuestion& losses, const Losses& more);
  std::vector<model::ObjectPtr> pruning() const;
  ChangePeriod period_from(text::Time began) const;

  const model::World& world_;
  const policy::Policy& policy_;
  const Memory& memory_;
  std::string ns_;
  const policy::DeletionSettings& settings_;
  Instant now_;
  Approvals approvals_;
  LossFinder finder_;
  std::size_t owners_examined_ = 0;
};

}  // namespace appset::deletion
