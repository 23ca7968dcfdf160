#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "deletion/approvals.hpp"
#include "deletion/attempts.hpp"
#include "deletion/limits.hpp"
#include "deletion/waiting.hpp"
#include "model/object.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"

namespace appset::deletion {

/// All that one replica keeps between requests. It is filled from the watches, so the replicas agree.
class Memory {
 public:
  /// Call on each change to the World. `before` is null for a new object, and `after` for one that is gone.
  void observe(const model::ObjectPtr& before, const model::ObjectPtr& after, const model::World& world,
               const policy::Policy& policy, Instant now);
  void forget_expired(Instant now);

  /// Notes unapproved losses that have just been admitted, which the watch will show only later, or never.
  void note_losses(const CountedLosses& losses, Instant now);
  /// The unapproved losses since a time, one for each Application.
  CountedLosses losses_since(Instant since) const;

  /// `user` is empty if another replica judged the request.
  void note_deletion_by_hand(const model::Object& object, std::string_view user, Instant now);
  /// The user's deletions of other objects in the last minute, and those of which we cannot tell whose they
  /// are.
  std::size_t deletions_by_hand(const model::Object& besides, std::string_view user, Instant now) const;

  /// The Applications whose sync prunes something that counts, or was refused; and since when.
  const std::map<model::ObjectKey, Instant>& pruning() const { return pruning_; }
  /// When a sync last began to prune, or a controller to attempt something.
  Instant last_news() const { return std::max(last_new_prune_, attempts.last_new()); }
  /// When the first object was seen. What came before may have happened while no replica ran.
  Instant began() const { return began_.value_or(Instant{}); }

  Attempts attempts;
  KeptApprovals approvals;
  WaitingRequests waiting;

 private:
  struct ByHand {
    model::ObjectKey object;
    std::string user;
    Instant time;
  };

  void observe_application(const model::ObjectPtr& before, const model::ObjectPtr& after,
                           const model::World& world, const policy::Policy& policy, Instant now);
  Losses losses_by_deletion(const model::ObjectPtr& application, const model::World& world,
                            const policy::Policy& policy, Instant now);

  std::deque<std::pair<Instant, CountedLoss>> recent_;
  std::deque<ByHand> by_hand_;
  std::map<model::ObjectKey, Instant> pruning_;
  Instant last_new_prune_{};
  std::optional<Instant> began_;
};

}  // namespace appset::deletion
