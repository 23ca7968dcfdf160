#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "deletion/memory.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"
#include "webhook/admission/answer.hpp"
#include "webhook/admission/decision.hpp"
#include "webhook/admission/request_budget.hpp"
#include "webhook/admission/review.hpp"
#include "webhook/telemetry/metrics.hpp"

namespace appset::webhook {

/// Runs the `deletion` checks in the webhook, adding the clock, locking, logging and metrics. Safe to use
/// from any thread.
class DeletionGuard {
 public:
  DeletionGuard(Mode mode, Metrics& metrics);
  ~DeletionGuard();

  /// Adds the guard's part to what the rules have decided. It lifts `budget` once nothing is left to render.
  /// With `may_wait`, the caller must judge the review again for as long as its refusal `can_wait`.
  void judge(const Review& review, const policy::Policy& policy, const WorldView& view, Decision& decision,
             RequestBudget* budget = nullptr, bool may_wait = false);

  /// For `observe`. A review brings its own.
  void set_policy(std::shared_ptr<const policy::Policy> policy);
  /// Call this for each watch event. `before` is null for a new object, and `after` for one that is gone.
  void observe(const model::ObjectPtr& before, const model::ObjectPtr& after, const model::World& world);

  /// The held deletions that the controller has attempted since the last call, to be reported as Events.
  std::vector<deletion::Hold> take_holds(const WorldView& view);
  /// The marks to write now.
  std::vector<deletion::MarkWrite> take_writes(const model::World& world);

 private:
  struct Series;

  void record(const Review& review, const deletion::Refusal& refusal);

  Mode mode_;
  std::unique_ptr<Series> series_;
  std::mutex mutex_;
  std::shared_ptr<const policy::Policy> policy_ = std::make_shared<const policy::Policy>();
  deletion::Memory memory_;
};

}  // namespace appset::webhook
