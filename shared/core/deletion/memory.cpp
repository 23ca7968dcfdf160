#include "deletion/memory.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "deletion/lineage.hpp"
#include "deletion/syncs.hpp"

namespace appset::deletion {
namespace {

using model::ObjectPtr;
using model::Role;
using namespace std::chrono_literals;

// The longest window that a policy may set.
constexpr auto losses_lifetime = 60min;
// Far more than any limit, so that a verdict's cost is bounded even when the guard only warns.
constexpr std::size_t most_remembered = 1000;

bool has_lost_claims(const model::Object& before, const model::Object& after) {
  const auto left = resources_of(after);
  return std::ranges::any_of(prunes_of(before), [&](const Resource& pruned) {
    return pruned.kind == claim_kind && std::ranges::none_of(left, [&](const Resource& each) {
             return each.kind == claim_kind && each.ns == pruned.ns && each.name == pruned.name;
           });
  });
}

bool is_pruned_by(const model::Object& parent, const model::Object& object) {
  return std::ranges::any_of(prunes_of(parent), [&](const Resource& each) { return each.is(object); });
}

/// The nearest Application above this one that is being deleted, or null.
ObjectPtr terminating_parent_of(const model::Object& application, const model::World& world) {
  auto owner = owner_of(application, world);
  if (owner && owner->role() == Role::application_set && owner->terminating())
    owner = parent_of(*owner, world);
  return owner && owner->role() == Role::application && owner->terminating() ? owner : nullptr;
}

}  // namespace

Losses Memory::losses_by_deletion(const ObjectPtr& application, const model::World& world,
                                  const policy::Policy& policy, Instant now) {
  // What follows a parent counts only if the parent did.
  if (const auto parent = terminating_parent_of(*application, world)) {
    const auto is_parent = [&](const auto& entry) {
      return entry.second.application->key() == parent->key();
    };
    if (std::ranges::none_of(recent_, is_parent)) return {};
  }
  const auto owner = owner_of(*application, world);
  const bool in_set = !application->owning_set().empty();
  if (in_set && (!owner || owner->terminating() || attempts.find(application->key())))
    return diff::deletions_of({&application, 1}, world);
  const bool by_parent =
      owner && !in_set &&
      (owner->terminating() || is_pruned_by(*owner, *application) || attempts.find(application->key()));
  const auto& counts = policy.for_namespace(application->ns()).deletion.counts;
  if (!(by_parent ? counts.prunes : counts.by_hand)) return {};
  auto losses = LossFinder(world, policy).of_deletion(application);
  if (!by_parent && !losses.empty() && !Approvals(world, approvals, whole_seconds(now)).covers(*application))
    note_deletion_by_hand(*application, "", now);
  return losses;
}

void Memory::observe_application(const ObjectPtr& before, const ObjectPtr& after, const model::World& world,
                                 const policy::Policy& policy, Instant now) {
  const auto* attempt = attempts.find(before->key());
  Losses losses;
  if (!after || after->terminating()) {
    losses = losses_by_deletion(before, world, policy, now);
  } else if (attempt && attempt->mark.change == Mark::Change::destination &&
             before->spec()["destination"] != after->spec()["destination"]) {
    losses = {attempt->loss(world)};
  } else if (attempt && attempt->stored && !mark_on(*after) &&
             is_current(attempt->mark, *after, world, whole_seconds(now))) {
    approvals.note_return(before->key(), whole_seconds(now));
  } else if (pruning_.contains(before->key()) && has_lost_claims(*before, *after) &&
             policy.for_namespace(before->ns()).deletion.counts.claims) {
    losses = {{before, diff::Workloads::destroyed, reasons::claims_pruned, /*deleted=*/false}};
  }
  if (losses.empty()) return;
  note_losses(counted(Approvals(world, approvals, whole_seconds(now)).unapproved(losses, policy), world),
              now);
}

void Memory::observe(const ObjectPtr& before, const ObjectPtr& after, const model::World& world,
                     const policy::Policy& policy, Instant now) {
  if (!began_) began_ = now;
  const auto& object = after ? *after : *before;
  if (object.role() == Role::application) {
    if (before && !before->terminating()) observe_application(before, after, world, policy, now);
    if (!after || !is_pruning(*after, text::Time::min())) {
      pruning_.erase(object.key());
    } else if (pruning_.emplace(object.key(), now).second) {
      last_new_prune_ = now;
    }
  }
  approvals.observe(before, after, world, whole_seconds(now));
  attempts.observe(before, after, world, now);
}

void Memory::forget_expired(Instant now) {
  while (!recent_.empty() && now - recent_.front().first > losses_lifetime) recent_.pop_front();
  while (!by_hand_.empty() && now - by_hand_.front().time > 1min) by_hand_.pop_front();
  waiting.forget_expired(now);
  approvals.forget_expired(whole_seconds(now));
}

void Memory::note_losses(const CountedLosses& losses, Instant now) {
  for (const auto& loss : losses) {
    if (recent_.size() == most_remembered) recent_.pop_front();
    recent_.emplace_back(now, loss).second.time = whole_seconds(now);
  }
}

CountedLosses Memory::losses_since(Instant since) const {
  CountedLosses losses;
  std::map<model::ObjectKey, std::size_t> positions;
  for (auto each = recent_.rbegin(); each != recent_.rend() && each->first > since; ++each) {
    const auto [position, is_new] = positions.emplace(each->second.application->key(), losses.size());
    if (is_new) {
      losses.push_back(each->second);
    } else {
      losses[position->second].add_claims_lost_since(each->second);
    }
  }
  return losses;
}

void Memory::note_deletion_by_hand(const model::Object& object, std::string_view user, Instant now) {
  const auto is_known = [&](const ByHand& each) {
    return each.object == object.key() && now - each.time <= 1min;
  };
  if (user.empty() && std::ranges::any_of(by_hand_, is_known)) return;
  if (by_hand_.size() == most_remembered) by_hand_.pop_front();
  by_hand_.push_back({object.key(), std::string(user), now});
}

std::size_t Memory::deletions_by_hand(const model::Object& besides, std::string_view user,
                                      Instant now) const {
  std::set<model::ObjectKey> objects;
  for (const auto& each : by_hand_) {
    if (now - each.time <= 1min && (each.user.empty() || each.user == user) && each.object != besides.key())
      objects.insert(each.object);
  }
  return objects.size();
}

}  // namespace appset::deletion
