#include "deletion/loss_survey.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "deletion/lineage.hpp"
#include "deletion/syncs.hpp"

namespace appset::deletion {
namespace {

using model::ObjectKey;
using model::ObjectPtr;
using namespace std::chrono_literals;

// After an outage, a set that reads git asks again at its next poll.
constexpr auto first_poll = 4min;
constexpr auto longest_outage = 24h;
// A pass deletes as soon as it has created, but the machine may be busy.
constexpr auto from_creating_to_deleting = 5s;

ObjectKey group_of(const model::Object& parent) {
  return parent.owning_set().empty() ? parent.key() : set_key_of(parent);
}

}  // namespace

LossSurvey::LossSurvey(const model::World& world, const policy::Policy& policy, const Memory& memory,
                       std::string ns, Instant now)
    : world_(world),
      policy_(policy),
      memory_(memory),
      ns_(std::move(ns)),
      settings_(policy.for_namespace(ns_).deletion),
      now_(now),
      approvals_(world, memory.approvals, whole_seconds(now)),
      finder_(world, policy) {}

Losses LossSurvey::unapproved(std::span<const diff::Loss> losses) {
  const auto direct = approvals_.unapproved(losses, policy_);
  auto all = finder_.with_descendants(direct);
  return all.size() == direct.size() ? all : approvals_.unapproved(all, policy_);
}

Losses LossSurvey::attempted_by(const ObjectKey& owner) {
  const auto enough = std::max(most_attempts_examined, settings_.max_applications + 1);
  Losses losses;
  for (const auto& attempt : memory_.attempts.of(owner) | std::views::values) {
    if (losses.size() == enough) break;
    const auto& application = *attempt.application;
    const bool stands = (!attempt.stored && owner.kind == "ApplicationSet") ||
                        is_current(attempt.mark, application, world_, whole_seconds(now_));
    if (stands && !approvals_.covers(application)) losses.push_back(attempt.loss(world_));
  }
  return losses;
}

std::vector<ObjectPtr> LossSurvey::pruning() const {
  std::vector<ObjectPtr> parents;
  for (const auto& key : memory_.pruning() | std::views::keys) {
    auto parent = world_.find(key);
    if (parent && is_pruning(*parent, whole_seconds(now_) - settings_.window))
      parents.push_back(std::move(parent));
  }
  return parents;
}

Losses LossSurvey::pruned_with(const ObjectPtr& parent) {
  auto losses = finder_.of_prunes(parent);
  if (parent->owning_set().empty()) return losses;
  for (const auto& sibling : pruning()) {
    if (sibling->key() != parent->key() && group_of(*sibling) == group_of(*parent))
      std::ranges::move(finder_.of_prunes(sibling), std::back_inserter(losses));
  }
  return losses;
}

void LossSurvey::add_recent(LossesInQuestion& losses) const {
  auto recent = memory_.losses_since(now_ - settings_.window);
  std::map<ObjectKey, std::size_t> by_owner;
  for (const auto& loss : recent) ++by_owner[loss.owner()];
  for (auto& loss : losses.own) {
    by_owner.erase(loss.owner());
    if (loss.claims == 0) continue;
    const auto is_same = [&](const auto& each) { return each.application->key() == loss.application->key(); };
    if (const auto earlier = std::ranges::find_if(recent, is_same); earlier != recent.end())
      loss.add_claims_lost_since(*earlier);
  }
  // So many went by an approval that no watch shows, as on a Namespace, or by an exempt user.
  std::erase_if(recent, [&](const CountedLoss& loss) {
    const auto found = by_owner.find(loss.owner());
    return found != by_owner.end() && found->second > settings_.max_applications;
  });
  std::ranges::move(recent, std::back_inserter(losses.others));
}

bool LossSurvey::add_unless_large(LossesInQuestion& losses, const Losses& more) {
  LossesInQuestion alone{.own = counted(unapproved(more), world_), .period = losses.period};
  if (!alone.own.empty() && alone.own.front().installation == losses.own.front().installation &&
      why_large(alone, world_, policy_, alone.own.front().application->ns()).empty())
    std::ranges::move(alone.own, std::back_inserter(losses.others));
  return ++owners_examined_ < std::max(most_attempts_examined, settings_.max_applications + 1);
}

void LossSurvey::add_attempts(LossesInQuestion& losses, const ObjectKey& besides, text::Time around) {
  if (settings_.window == 0min) return;
  const auto is_near = [&](const Attempt& attempt) {
    return std::chrono::abs(attempt.mark.since - around) <= settings_.window;
  };
  for (const auto& [owner, attempts] : memory_.attempts.all()) {
    if (owner == besides || std::ranges::none_of(attempts | std::views::values, is_near)) continue;
    if (!add_unless_large(losses, attempted_by(owner))) return;
  }
}

void LossSurvey::add_prunes(LossesInQuestion& losses, const model::Object& besides) {
  if (settings_.window == 0min) return;
  std::map<ObjectKey, std::vector<ObjectPtr>> groups;
  for (auto& parent : pruning()) groups[group_of(*parent)].push_back(std::move(parent));
  groups.erase(group_of(besides));
  for (const auto& parents : groups | std::views::values) {
    Losses more;
    for (const auto& parent : parents) std::ranges::move(finder_.of_prunes(parent), std::back_inserter(more));
    if (!add_unless_large(losses, more)) return;
  }
}

ChangePeriod LossSurvey::period_from(text::Time began) const {
  const auto watched_since = whole_seconds(memory_.began());
  if (began - watched_since >= first_poll) return {began};
  return {began, watched_since - longest_outage, watched_since};
}

ChangePeriod LossSurvey::period_of_pass(text::Time first) const {
  return period_from(first - from_creating_to_deleting);
}

ChangePeriod LossSurvey::period_of_sync(const model::Object& parent) const {
  // An earlier sync may have been refused the same prunes, after it had created their replacements.
  const auto known = memory_.pruning().find(parent.key());
  const auto first = whole_seconds(known == memory_.pruning().end() ? now_ : known->second);
  return period_from(std::min(first, start_of_sync(parent).value_or(first)));
}

}  // namespace appset::deletion
