#include "deletion/limits.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "deletion/approval.hpp"
#include "deletion/lineage.hpp"
#include "deletion/losses.hpp"
#include "model/set_view.hpp"
#include "text/strings.hpp"

namespace appset::deletion {
namespace {

using model::ObjectKey;
using model::ObjectPtr;
using model::Role;
using Group = std::vector<const CountedLoss*>;

// The controller creates the Applications of one pass without a pause as long as this.
constexpr std::chrono::seconds gap_between_batches{2};
// From the creation of a replacement until the deletion that it leads to is admitted.
constexpr std::chrono::seconds time_to_replace{15};

bool is_below_pull_requests(ObjectPtr object, const model::World& world) {
  for (std::size_t step = 0; object && step < most_ancestors; ++step, object = owner_of(*object, world)) {
    if (object->role() == Role::application_set && model::SetView(*object).uses_generator("pullRequest"))
      return true;
  }
  return false;
}

void count_claims(const diff::Loss& loss, CountedLoss& entry) {
  const auto& application = *loss.application;
  entry.loses_data = loss.workloads != diff::Workloads::left_running && holds_data(application);
  if (loss.reason != reasons::claims_pruned && loss.reason != reasons::new_namespace) return;
  const auto resources = resources_of(application);
  entry.claims = entry.of_claims = claims_among(resources);
  if (loss.reason == reasons::new_namespace) return;
  entry.claims = std::max<std::size_t>(claims_among(prunes_of(application)), 1);
  // The status lists a claim that is yet to be created just as one that is to be changed. So take as many of
  // those for replacements as there are prunes.
  const auto to_apply = std::ranges::count_if(resources, [](const Resource& each) {
    return each.kind == claim_kind && each.out_of_sync && !each.requires_pruning;
  });
  entry.of_claims -= std::min(entry.claims, static_cast<std::size_t>(to_apply));
  entry.loses_data = entry.claims >= entry.of_claims;
}

std::size_t weight_of(const Group& losses) {
  std::size_t weight = 0;
  for (const auto* loss : losses) weight += std::max<std::size_t>(loss->claims, 1);
  return weight;
}

/// Takes out the batches of Applications that the change has created, after all of the lost.
void drop_replacements(std::vector<ObjectPtr>& living, const Group& lost, ChangePeriod period) {
  auto last = text::Time::min();
  for (const auto* loss : lost) {
    last = std::max(last, creation_of(*loss->application));
    if (loss->time != text::Time::max()) period.began = std::min(period.began, loss->time - time_to_replace);
  }
  if (last == text::Time::min() || period.began == text::Time::max()) return;
  std::ranges::sort(living, {}, [](const auto& each) { return creation_of(*each); });
  auto batch = living.end();
  for (auto each = living.begin(); each != living.end(); ++each) {
    const auto created = creation_of(**each);
    if (created >= last + gap_between_batches) batch = each;
    last = std::max(last, created);
    if (batch != living.end() && period.includes(created)) {
      living.erase(batch, living.end());
      return;
    }
  }
}

class Limits {
 public:
  Limits(const LossesInQuestion& losses, const model::World& world, const policy::DeletionSettings& settings)
      : losses_(losses), world_(world), settings_(settings) {
    std::set<ObjectKey> seen;
    for (const auto& loss : losses.own) {
      if (seen.insert(loss.application->key()).second) all_.push_back(&loss);
    }
    own_ = all_;
    for (const auto& loss : losses.others) {
      if (loss.installation == own_.front()->installation && seen.insert(loss.application->key()).second)
        all_.push_back(&loss);
    }
  }

  std::string by_number() const {
    if (weight_of(own_) > settings_.max_applications)
      return fmt::format("more than {} at once", settings_.max_applications);
    if (losses_.out_of > 0 && is_over_share(losses_.taken, losses_.out_of))
      return fmt::format("over {}% of {}", settings_.max_percent, losses_.out_of);
    for (const auto* loss : own_) {
      if (loss->has_share && is_over_share(loss->claims, loss->of_claims))
        return fmt::format("over {}% of {}", settings_.max_percent, text::counted(loss->of_claims, "claim"));
    }
    return {};
  }

  std::string by_company() const {
    auto why = by_share_of(&CountedLoss::set, "", &Limits::in_set);
    if (why.empty() && settings_.counts.descendants)
      why = by_share_of(&CountedLoss::parent, " under one parent", &Limits::under_parent);
    if (why.empty() && settings_.counts.clusters) why = by_share_of_cluster();
    if (why.empty() && weight_of(all_) > settings_.max_applications)
      why = fmt::format("more than {} in the installation{}", settings_.max_applications, others_in(all_));
    return why;
  }

 private:
  using Members = std::vector<ObjectPtr> (Limits::*)(const ObjectKey&, std::size_t) const;

  bool is_over_share(std::size_t count, std::size_t total) const {
    return count > 0 && count >= settings_.percent_from &&
           count * 100 > std::max(total, count) * settings_.max_percent;
  }

  /// A total from which the share is small. Counting further would cost more in a larger World.
  std::size_t enough_for(std::size_t count) const {
    return count * 100 / std::max<std::size_t>(settings_.max_percent, 1) + count + 1;
  }

  std::string others_in(const Group& group) const {
    const auto is_other = [&](const auto* loss) { return std::ranges::find(own_, loss) == own_.end(); };
    const auto count = std::ranges::count_if(group, is_other);
    if (count == 0) return {};
    return fmt::format(", with {} more within {}", count,
                       text::counted(static_cast<std::size_t>(settings_.window.count()), "minute"));
  }

  Group where(const std::function<bool(const CountedLoss&)>& holds) const {
    auto group = all_;
    std::erase_if(group, [&](const auto* loss) { return !loss->has_share || !holds(*loss); });
    return group;
  }

  /// What existed before the losses: those that live, and those that have gone already.
  static std::size_t total_of(const std::vector<ObjectPtr>& living, const Group& lost) {
    const auto is_spared = [&](const ObjectPtr& each) {
      return !each->terminating() && std::ranges::none_of(lost, [&](const auto* loss) {
        return loss->application->key() == each->key();
      });
    };
    return lost.size() + static_cast<std::size_t>(std::ranges::count_if(living, is_spared));
  }

  std::vector<ObjectPtr> in_set(const ObjectKey& set, std::size_t /*enough*/) const {
    return world_.owned_by(set.ns, set.name);
  }

  std::vector<ObjectPtr> under_parent(const ObjectKey& key, std::size_t enough) const {
    const auto parent = world_.find(key);
    // Replacements may take up the first places, so leave room for a good many.
    constexpr std::size_t room = 100;
    return parent ? members_of(*parent, world_, enough + room) : std::vector<ObjectPtr>{};
  }

  std::string by_share_of(ObjectKey CountedLoss::* place, std::string_view words, Members members) const {
    std::set<ObjectKey> judged;
    for (const auto* loss : own_) {
      const auto& key = loss->*place;
      if (key.name.empty() || !loss->has_share || !judged.insert(key).second) continue;
      const auto lost = where([&](const CountedLoss& each) { return each.*place == key; });
      const auto own_data = [&](const auto* each) { return each->*place == key && each->loses_data; };
      const bool with_data = settings_.last_with_data && std::ranges::any_of(own_, own_data);
      if (lost.size() < settings_.percent_from && !with_data) continue;
      auto living = (this->*members)(key, enough_for(lost.size()));
      // Files may leave the Applications out, and then there is nothing to take a share of.
      if (living.empty()) continue;
      drop_replacements(living, lost, losses_.period);
      const auto total = total_of(living, lost);
      if (is_over_share(lost.size(), total))
        return fmt::format("over {}% of {}{}{}", settings_.max_percent, total, words, others_in(lost));
      if (with_data && total == lost.size())
        return fmt::format("the last{}, and holding data", words.empty() ? " of a set" : words);
    }
    return {};
  }

  std::string by_share_of_cluster() const {
    std::set<std::string_view> judged;
    for (const auto* loss : own_) {
      const auto& server = loss->cluster_server;
      if (server.empty() || !loss->has_share || !judged.insert(server).second) continue;
      const auto lost = where([&](const CountedLoss& each) { return each.cluster_server == server; });
      if (lost.size() < settings_.percent_from) continue;
      std::set<std::string_view> addresses{server};
      if (!loss->cluster_name.empty()) addresses.insert(loss->cluster_name);
      if (server == model::local_cluster_server) addresses.insert(model::local_cluster_name);
      std::vector<ObjectPtr> living;
      bool is_whole = true;
      for (const auto address : addresses) {
        const auto most = 2 * enough_for(lost.size());
        const auto found = world_.applications_on(address, most);
        is_whole = is_whole && found.size() < most;
        living.insert(living.end(), found.begin(), found.end());
      }
      const auto total = total_of(living, lost);
      if (is_whole && world_.find(loss->application->key()) && is_over_share(lost.size(), total))
        return fmt::format("over {}% of {} on one cluster{}", settings_.max_percent, total, others_in(lost));
    }
    return {};
  }

  const LossesInQuestion& losses_;
  const model::World& world_;
  const policy::DeletionSettings& settings_;
  Group own_;
  Group all_;
};

}  // namespace

const ObjectKey& CountedLoss::owner() const {
  return !set.name.empty() ? set : !parent.name.empty() ? parent : application->key();
}

void CountedLoss::add_claims_lost_since(const CountedLoss& earlier) {
  if (claims == 0 || earlier.claims == 0 || earlier.of_claims <= of_claims) return;
  claims += earlier.of_claims - of_claims;
  of_claims = earlier.of_claims;
}

CountedLosses counted(std::span<const diff::Loss> losses, const model::World& world) {
  diff::Destinations destinations(world);
  // What the Applications of one set have in common.
  std::map<ObjectKey, std::pair<ObjectKey, bool>> of_sets;
  const auto ancestry = [&](const ObjectPtr& object) {
    const auto parent = object ? parent_of(*object, world) : nullptr;
    return std::pair(parent ? parent->key() : ObjectKey{}, !is_below_pull_requests(object, world));
  };
  CountedLosses all;
  all.reserve(losses.size());
  for (const auto& loss : losses) {
    const auto& application = *loss.application;
    auto destination = destinations.resolve(application);
    CountedLoss entry{.application = loss.application,
                      .set = set_key_of(application),
                      .installation = destinations.installation(application.ns()).ns,
                      .cluster_name = std::move(destination.name),
                      .cluster_server = std::move(destination.server)};
    if (!entry.set.name.empty() && !of_sets.contains(entry.set))
      of_sets.emplace(entry.set, ancestry(world.find(entry.set)));
    std::tie(entry.parent, entry.has_share) =
        entry.set.name.empty() ? ancestry(loss.application) : of_sets.at(entry.set);
    count_claims(loss, entry);
    all.push_back(std::move(entry));
  }
  return all;
}

std::string why_large(const LossesInQuestion& losses, const model::World& world, const policy::Policy& policy,
                      std::string_view ns) {
  const auto& settings = policy.for_namespace(ns).deletion;
  if (!settings.enabled || losses.own.empty()) return {};
  const Limits limits(losses, world, settings);
  if (auto why = limits.by_number(); !why.empty()) return why;
  const auto guarded = std::ranges::count_if(losses.own, [&](const CountedLoss& loss) {
    return policy.for_namespace(loss.application->ns()).deletion.protects(*loss.application);
  });
  return guarded > 0 ? fmt::format("{} protected by the policy", guarded) : limits.by_company();
}

}  // namespace appset::deletion
