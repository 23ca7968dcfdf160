#include "deletion/guard.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "deletion/lineage.hpp"
#include "deletion/loss_survey.hpp"
#include "deletion/syncs.hpp"
#include "model/differences.hpp"
#include "model/installation.hpp"
#include "model/secret.hpp"
#include "text/strings.hpp"

namespace appset::deletion {
namespace {

using model::ObjectPtr;
using model::Role;
using Verdict = std::optional<Refusal>;
using namespace std::chrono_literals;

/// How long a sync's request waits for the others of its commit.
struct Patience {
  std::chrono::milliseconds quiet;  ///< Until no other has shown for this long.
  std::chrono::milliseconds longest;
};

// The entries that fail closed time out after ten seconds, and the others after five.
Patience patience_for(Trigger trigger) {
  const bool fails_open = trigger == Trigger::application_edit || trigger == Trigger::project_deletion ||
                          trigger == Trigger::cluster_change;
  return fails_open ? Patience{2s, 3s} : Patience{4s, 7s};
}

// For the watch to show a deletion that another replica has just admitted.
constexpr auto watch_lag = 500ms;

bool is_same_object(const model::Object& left, const model::Object& right) {
  const auto uid = left.metadata()["uid"].text();
  return (uid.empty() || uid == right.metadata()["uid"].text()) && left.owning_set() == right.owning_set();
}

class Judge {
 public:
  Judge(const Request& request, const Assessment& assessment, const model::World& world,
        const policy::Policy& policy, Memory& memory, Instant now)
      : request_(request),
        subject_(request.subject()),
        trigger_(assessment.trigger),
        threat_(assessment.threat),
        parent_(assessment.parent),
        ns_(assessment.ns),
        world_(world),
        policy_(policy),
        settings_(policy.for_namespace(ns_).deletion),
        memory_(memory),
        now_(now),
        survey_(world, policy, memory, ns_, now) {
    // An edit from git may put an old approval in place of the one that was just given.
    for (const auto& holder : {request.old_object, request.object}) {
      if (holder) survey_.approvals().add(*holder);
    }
    if (parent_) survey_.approvals().add(*approval_holder_for(parent_, world));
  }

  Verdict verdict() {
    if (!threat_.cannot_tell.empty() && !Approval(*subject_, whole_seconds(now_)).covers_any_name())
      return refuse_unknown_impact(refused(subject_), threat_.cannot_tell);
    own_ = survey_.unapproved(threat_.losses);
    if (own_.empty()) return admit({});
    const bool is_edit = trigger_ == Trigger::application_edit;
    if (trigger_ == Trigger::controller ||
        (is_edit && !subject_->owning_set().empty() && settings_.is_controller(request_.user())))
      return of_set_controller();
    if (parent_ && is_edit) return of_attempt(parent_);
    return parent_ && !request_.object ? of_prune() : of_direct_request();
  }

 private:
  RefusedRequest refused(const ObjectPtr& holder) const {
    RefusedRequest described{.trigger = trigger_,
                             .subject = subject_,
                             .holder = approval_holder_for(holder, world_),
                             .verb = !request_.object      ? Verb::remove
                                     : request_.old_object ? Verb::edit
                                                           : Verb::create,
                             .policy = policy_,
                             .now = whole_seconds(now_),
                             .parent = parent_};
    described.lacks_retry_refresh =
        parent_ && surely_lacks(model::installation_for(world_, parent_->ns()).version,
                                model::since::refreshes_on_retry);
    if (trigger_ == Trigger::cluster_change && request_.old_object)
      described.cluster_name = model::secret_entry(request_.old_object->root(), "name").value_or("");
    return described;
  }

  /// The request's losses and those that come with it. An approved one is listed again, so that a new
  /// approval may replace the old.
  Losses listed(const Losses& losses) const { return LossFinder(world_, policy_).with_descendants(losses); }

  LossesInQuestion in_question(const Losses& unapproved) {
    LossesInQuestion losses{.own = counted(unapproved, world_), .out_of = threat_.population};
    if (losses.out_of > 0) losses.taken = survey_.approvals().unapproved(threat_.losses, policy_).size();
    survey_.add_recent(losses);
    return losses;
  }

  bool is_by_hand() const {
    return (trigger_ == Trigger::application_deletion || trigger_ == Trigger::set_deletion) &&
           settings_.counts.by_hand && !settings_.is_application_controller(request_.user());
  }

  Verdict admit(const CountedLosses& unapproved) {
    if (request_.dry_run) return std::nullopt;
    const auto now = whole_seconds(now_);
    // An edit that takes the cluster label off a Secret also ends our watch of it, and no watch shows a
    // claim.
    if (trigger_ == Trigger::cluster_change && request_.object &&
        request_.object->role() != Role::cluster_secret)
      memory_.approvals.keep(request_.old_object, *request_.object, now);
    if (trigger_ == Trigger::claim_prune && parent_) memory_.approvals.keep(parent_, *subject_, now);
    if (unapproved.empty()) return std::nullopt;
    if (is_by_hand()) memory_.note_deletion_by_hand(*subject_, request_.user(), now_);
    // What a set or a Secret's change deletes is still to be judged, with all else that the commit brings.
    if (trigger_ != Trigger::set_edit && trigger_ != Trigger::cluster_change)
      memory_.note_losses(unapproved, now_);
    return std::nullopt;
  }

  bool may_wait() const {
    return request_.may_wait && !request_.dry_run && world_.origin() != model::World::Origin::files;
  }

  Refusal wait() const {
    auto refusal = checking(trigger_);
    refusal.can_wait = true;
    return refusal;
  }

  /// A request that shows all that it costs.
  Verdict of_direct_request() {
    const auto losses = in_question(own_);
    auto why = why_large(losses, world_, policy_, ns_);
    const auto earlier = is_by_hand() ? memory_.deletions_by_hand(*subject_, request_.user(), now_) : 0;
    if (why.empty() && is_by_hand() && !settings_.is_shared(request_.user()) &&
        earlier >= settings_.max_by_hand)
      why = fmt::format("more than {} by hand in a minute", text::counted(settings_.max_by_hand, "deletion"));
    if (!why.empty()) return refuse_large(refused(subject_), listed(threat_.losses), why);
    if (earlier > 0 && may_wait() && now_ - memory_.waiting.note(*subject_, *subject_, now_) < watch_lag)
      return wait();
    return admit(losses.own);
  }

  /// One of a sync's deletions. They come together, and the parent's status shows the rest. But the status
  /// lags, or is of another revision if a person has started the sync; then only the requests show them.
  Verdict of_prune() {
    const bool is_marked =
        std::ranges::any_of(prunes_of(*parent_), [&](const Resource& each) { return each.is(*subject_); });
    const bool is_shared = !is_marked && trigger_ == Trigger::prune && note_attempt();
    auto together = threat_.losses;
    std::ranges::move(survey_.pruned_with(parent_), std::back_inserter(together));
    if (!is_marked) std::ranges::move(survey_.attempted_by(parent_->key()), std::back_inserter(together));
    auto losses = in_question(survey_.unapproved(together));
    losses.period = survey_.period_of_sync(*parent_);
    auto why = why_large(losses, world_, policy_, ns_);
    if (why.empty()) {
      survey_.add_prunes(losses, *parent_);
      survey_.add_attempts(losses, {}, whole_seconds(now_));
      why = why_large(losses, world_, policy_, ns_);
    }
    if (!why.empty()) return refuse_large(refused(parent_), listed(together), why);
    // One commit may reach many Applications like this one.
    if (!is_marked || trigger_ == Trigger::claim_prune || owner_of(*parent_, world_)) {
      if (auto unfinished = await_others(is_marked)) return unfinished;
    }
    // Other replicas may have got the rest of them.
    if (!is_marked && !is_shared && (trigger_ == Trigger::prune || trigger_ == Trigger::claim_prune) &&
        memory_.waiting.has_company(*parent_, *subject_)) {
      return refuse_large(refused(parent_), listed(together),
                          "several prunes that its status does not show; refresh it and sync again");
    }
    return admit(counted(own_, world_));
  }

  /// Has the child marked, so that every replica counts it. Whether it has its mark by now.
  bool note_attempt() {
    const auto live = world_.find(subject_->key());
    if (!may_wait() || !live || !is_same_object(*live, *subject_)) return false;
    const auto attempt = memory_.attempts.tried(live, Mark::Change::deletion, world_, now_);
    memory_.attempts.put(parent_->key(), attempt, now_);
    return attempt.stored.has_value();
  }

  /// Nothing once a sync's request has waited enough. It is refused only if that was in vain, and a retry
  /// will follow: a failed sync runs its hooks again, and without a retry it needs a person.
  Verdict await_others(bool is_expected) {
    if (!may_wait()) return std::nullopt;
    const auto [quiet, longest] = patience_for(trigger_);
    const auto first = memory_.waiting.note(*parent_, *subject_, now_);
    const bool has_retry = will_retry(*parent_);
    if (now_ - std::max(first, memory_.last_news()) >= quiet && (is_expected || !has_retry))
      return std::nullopt;
    if (now_ - first < longest) return wait();
    return has_retry ? std::optional(checking(trigger_)) : std::nullopt;
  }

  Verdict of_set_controller() {
    if (!world_.knows(Role::application_set, ns_) || !world_.knows(Role::application, ns_)) {
      return Refusal{
          trigger_, Reason::cannot_tell,
          "cannot tell whether this is a mass deletion: the webhook has no current list of the sets "
          "and Applications; try again shortly",
          "", 1};
    }
    const auto set = world_.find(set_key_of(*subject_));
    if (set && !set->terminating()) return of_attempt(set);
    if (request_.object || (set && !set->has_finalizer("orphan"))) return std::nullopt;
    return Refusal{
        trigger_, Reason::unowned,
        "the controller may not delete this Application: no set owns it, or its set is orphaning it", "", 1};
  }

  /// A request that does not show what else its maker wants. It does not pass until they have all been tried.
  Verdict of_attempt(const ObjectPtr& owner) {
    // Only what the World holds is remembered, so forged requests cannot fill the memory.
    const auto live = world_.find(subject_->key());
    if (!live || !is_same_object(*live, *subject_)) return checking(trigger_);
    auto& attempts = memory_.attempts;
    auto attempt = attempts.tried(live, request_.object ? Mark::Change::destination : Mark::Change::deletion,
                                  world_, now_);

    auto together = threat_.losses;
    std::ranges::move(survey_.attempted_by(owner->key()), std::back_inserter(together));
    const auto unapproved = survey_.unapproved(together);
    const auto why = why_held(unapproved, *owner, attempt);
    if (!why.empty()) attempt.mark.state = Mark::State::held;
    if (!request_.dry_run) attempts.put(owner->key(), attempt, now_);

    const bool of_set = owner->role() == Role::application_set;
    if (!why.empty() && of_set)
      return refuse_held(refused(owner), unapproved, attempts.of(owner->key()).size(), why);
    if (!why.empty()) return refuse_large(refused(owner), unapproved, why);
    if (of_set && !attempts.has_settled(attempt, now_)) return checking(trigger_);
    if (auto unfinished = of_set ? std::nullopt : await_others(/*is_expected=*/true)) return unfinished;
    return admit(counted(own_, world_));
  }

  std::string why_held(const Losses& unapproved, const model::Object& owner, const Attempt& attempt) {
    auto losses = in_question(unapproved);
    losses.period = survey_.period_of_pass(attempt.mark.since);
    auto why = why_large(losses, world_, policy_, ns_);
    if (!why.empty()) return why;
    survey_.add_attempts(losses, owner.key(), attempt.mark.since);
    why = why_large(losses, world_, policy_, ns_);
    // With no mark to go by, a replica that has just started learns of a hold from the set's condition.
    const bool has_begun = attempt.mark.state == Mark::State::held || (!attempt.stored && is_held(owner));
    return why.empty() && has_begun ? "part of a hold that has already begun" : why;
  }

  const Request& request_;
  const ObjectPtr& subject_;
  Trigger trigger_;
  const Threat& threat_;
  const ObjectPtr& parent_;
  const std::string& ns_;
  const model::World& world_;
  const policy::Policy& policy_;
  const policy::DeletionSettings& settings_;
  Memory& memory_;
  Instant now_;
  LossSurvey survey_;
  Losses own_;  ///< What the request itself costs, unapproved, with descendants.
};

}  // namespace

std::optional<Refusal> judge(const Request& request, const Assessment& assessment, const model::World& world,
                             const policy::Policy& policy, Memory& memory, Instant now) {
  return Judge(request, assessment, world, policy, memory, now).verdict();
}

}  // namespace appset::deletion
