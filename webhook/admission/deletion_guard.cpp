#include "webhook/admission/deletion_guard.hpp"

#include <chrono>
#include <string>
#include <utility>

#include "deletion/guard.hpp"
#include "webhook/admission/render_limits.hpp"
#include "webhook/telemetry/log.hpp"
#include "webhook/telemetry/metric_family.hpp"

namespace appset::webhook {
namespace {

using deletion::Reason;
using deletion::Trigger;
using model::Role;

deletion::Instant clock_time() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

bool can_lose(const Review& review, const WorldView& view) {
  if (!review.sub_resource.empty()) return false;
  // A partly parsed review shows neither what a set generates nor what a Secret holds. Let it pass: the
  // controller's deletions that follow are still checked.
  const auto role = review.subject().role();
  if (review.reading == Reading::outline && (review.object || role == Role::cluster_secret)) return false;
  // Uninstalling Argo CD removes its CRDs one by one.
  if (view.lacks_application_crd && role != Role::application_set && role != Role::cluster_secret)
    return false;
  if (review.operation == Operation::remove || role == Role::cluster_secret) return true;
  return review.old_object && (role == Role::application_set || role == Role::application ||
                               review.old_object->role() == Role::cluster_secret);
}

std::optional<deletion::Assessment> assess(const deletion::Request& request, const policy::Policy& policy,
                                           const model::World& world) {
  // A refusal names the Applications that an edit drops, which could reveal the clusters to a set's author.
  const bool by_author = request.subject()->role() == Role::application_set;
  const auto renderer = [&](const model::Object& set, const model::World& within) {
    return render::render(set, by_author ? world_for_author(set, within, policy) : within, {},
                          {render_limits});
  };
  return deletion::assess(request, {world, renderer}, policy);
}

}  // namespace

struct DeletionGuard::Series {
  prometheus::Counter& of(Trigger trigger, Reason reason) {
    return refusals.Add({{"way", std::string(name_of(trigger))}, {"ground", std::string(name_of(reason))}});
  }

  prometheus::Family<prometheus::Counter>& refusals;
  prometheus::Counter& refused_syncs;
  prometheus::Gauge& held;
};

DeletionGuard::DeletionGuard(Mode mode, Metrics& metrics)
    : mode_(mode),
      series_(std::make_unique<Series>(Series{
          add_counters(metrics.registry(), "deletion_refusals_total",
                       "Requests that the deletion guard refused, or would have in enforce mode."),
          add_counters(metrics.registry(), "sync_refusals_total",
                       "Requests of Argo CD's syncs that were refused, or would have been in enforce mode.")
              .Add({}),
          add_gauges(metrics.registry(), "held_applications",
                     "Applications whose loss waits for an approval.")
              .Add({})})) {
  // An alert on an increase misses the first one, unless the series starts at zero.
  for (std::size_t trigger = 0; trigger < deletion::trigger_count; ++trigger)
    series_->of(static_cast<Trigger>(trigger), Reason::large);
}

DeletionGuard::~DeletionGuard() = default;

void DeletionGuard::judge(const Review& review, const policy::Policy& policy, const WorldView& view,
                          Decision& decision, RequestBudget* budget, bool may_wait) {
  const bool is_denied = !decision.refused.empty();
  const bool is_guarded = can_lose(review, view);
  if (!is_guarded && !is_denied) return;
  const auto& world = view.world_or_blank();
  // What the rules deny does not happen, so it must not be remembered as if it had.
  const deletion::Request request{review.old_object,
                                  review.object,
                                  review.user_info,
                                  review.options,
                                  review.dry_run || (is_denied && mode_ == Mode::enforce),
                                  may_wait && mode_ == Mode::enforce};
  if (const auto assessment = is_guarded ? assess(request, policy, world) : std::nullopt) {
    decision.loss_warning = assessment->warning;
    // A budget may throw, which must not happen halfway through a change of the memory.
    if (budget) budget->lift();
    const std::scoped_lock lock(mutex_);
    decision.deletion = deletion::judge(request, *assessment, world, policy, memory_, clock_time());
  }
  if (decision.deletion && decision.deletion->can_wait) return;
  // Even a small deletion may first be refused as `checking`, so reporting that would be a false alarm.
  const bool is_checking = decision.deletion && decision.deletion->reason == Reason::checking;
  if (is_checking && mode_ != Mode::enforce) decision.deletion.reset();
  if (decision.deletion) record(review, *decision.deletion);
  if (!is_denied && (!decision.deletion || is_checking)) return;
  decision.parent = deletion::parent_behind(request, world, policy);
  if (decision.parent && !review.dry_run) series_->refused_syncs.Increment();
}

void DeletionGuard::record(const Review& review, const deletion::Refusal& refusal) {
  series_->of(refusal.trigger, refusal.reason).Increment();
  log::write(refusal.reason == Reason::checking ? log::Level::info : log::Level::warning, "deletion refused",
             {{"way", name_of(refusal.trigger)},
              {"ground", name_of(refusal.reason)},
              {"enforced", mode_ == Mode::enforce},
              {"uid", review.uid},
              {"object", review.subject_name()},
              {"user", review.user()},
              {"dry_run", review.dry_run},
              {"applications", refusal.applications},
              {"summary", refusal.summary}});
}

void DeletionGuard::set_policy(std::shared_ptr<const policy::Policy> policy) {
  const std::scoped_lock lock(mutex_);
  policy_.swap(policy);
}

void DeletionGuard::observe(const model::ObjectPtr& before, const model::ObjectPtr& after,
                            const model::World& world) {
  const std::scoped_lock lock(mutex_);
  memory_.observe(before, after, world, *policy_, clock_time());
}

std::vector<deletion::Hold> DeletionGuard::take_holds(const WorldView& view) {
  const auto now = clock_time();
  const std::scoped_lock lock(mutex_);
  memory_.forget_expired(now);
  if (!view.world) return {};
  deletion::Approvals approvals(*view.world, memory_.approvals, deletion::whole_seconds(now));
  auto holds = memory_.attempts.take_holds(*view.world, approvals, now);
  if (mode_ != Mode::enforce) return {};
  series_->held.Set(static_cast<double>(memory_.attempts.count_held()));
  return holds;
}

std::vector<deletion::MarkWrite> DeletionGuard::take_writes(const model::World& world) {
  const auto now = clock_time();
  const std::scoped_lock lock(mutex_);
  deletion::Approvals approvals(world, memory_.approvals, deletion::whole_seconds(now));
  return memory_.attempts.take_writes(world, approvals, now);
}

}  // namespace appset::webhook
