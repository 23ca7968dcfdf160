#include "deletion/outcome.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "deletion/approvals.hpp"
#include "deletion/limits.hpp"
#include "deletion/lineage.hpp"
#include "deletion/losses.hpp"

namespace appset::deletion {
namespace {

using document::Value;
using model::ObjectKey;
using model::ObjectPtr;
using model::Role;

ObjectPtr with_status(const Outcome& outcome) {
  const std::set pruned(outcome.pruned.begin(), outcome.pruned.end());
  auto resources = Value::list();
  const auto add = [&](const ObjectKey& key) {
    resources.append(Value::map({{"group", key.group},
                                 {"kind", key.kind},
                                 {"namespace", key.ns},
                                 {"name", key.name},
                                 {"requiresPruning", pruned.contains(key)}}));
  };
  for (const auto& key : outcome.resources) add(key);
  for (const auto& item :
       outcome.resources.empty() ? outcome.before->status()["resources"].items() : std::span<const Value>{}) {
    const auto field = [&](std::string_view key) { return std::string(item[key].text()); };
    add({field("group"), field("kind"), field("namespace"), field("name")});
  }
  auto root = outcome.before->root();
  root.edit("status").set("resources", std::move(resources));
  root.erase("operation");
  model::condense_resources(root);
  return std::make_shared<const model::Object>(std::move(root), outcome.before->ns());
}

/// The World as the webhook would see it when the change arrives: with statuses and tracking annotations.
model::World as_deployed(std::span<const Outcome> outcomes, const model::World& before) {
  auto world = before.copy();
  for (const auto& outcome : outcomes) world.put(with_status(outcome));
  for (const auto& outcome : outcomes) {
    const auto parent = world.find(outcome.before->key());
    for (const auto& resource : resources_of(*parent)) {
      const auto child = child_of(*parent, resource, world);
      if (!child) continue;
      auto root = child->root();
      root.edit("metadata")
          .edit("annotations")
          .set("argocd.argoproj.io/tracking-id",
               fmt::format("{}_{}:{}/{}:{}/{}", parent->ns(), parent->name(), child->group(), child->kind(),
                           child->ns(), child->name()));
      world.put(std::make_shared<const model::Object>(std::move(root), child->ns()));
    }
  }
  return world;
}

/// Sorts a change's losses by the request, the pass or the sync in which the webhook would meet them.
class Forecast {
 public:
  Forecast(std::span<const Outcome> outcomes, const model::World& before, const model::World& after,
           const policy::Policy& policy, text::Time now)
      : world_(as_deployed(outcomes, before)),
        after_(after),
        policy_(policy),
        finder_(world_, policy),
        now_(now) {
    for (const auto& outcome : outcomes) later_.emplace(outcome.before->key(), outcome.after);
    add_clusters(before);
    for (const auto& outcome : outcomes) add_application(outcome);
    for (const auto& project : world_.all(Role::project)) {
      if (after.find(project->key()) || parent_of(*project, world_)) continue;
      add(project, threat_of_deletion(project, Propagation::background, {world_}, policy));
    }
  }

  std::vector<Block> blocks() {
    std::vector<LossesInQuestion> questions;
    CountedLosses small;
    for (const auto& group : groups_) {
      const auto& losses = questions.emplace_back(in_question(group));
      if (why_large(losses, world_, policy_, group.holder->ns()).empty())
        small.insert(small.end(), losses.own.begin(), losses.own.end());
    }
    std::vector<Block> found;
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      auto& [holder, threat] = groups_[index];
      if (policy_.for_namespace(holder->ns()).deletion.window.count() > 0) questions[index].others = small;
      auto why = why_large(questions[index], world_, policy_, holder->ns());
      if (why.empty()) continue;
      const auto later = later_version_of(*holder);
      threat.losses = finder_.with_descendants(threat.losses);
      found.push_back({later ? later : holder, !later, !approving_version_of(*holder), std::move(threat),
                       std::move(why)});
    }
    return found;
  }

 private:
  struct Group {
    ObjectPtr holder;
    Threat threat;
  };

  ObjectPtr later_version_of(const model::Object& object) const {
    const auto found = later_.find(object.key());
    return found == later_.end() ? after_.find(object.key()) : found->second;
  }

  /// The later version, unless it is applied too late to approve anything. A parent that deploys itself
  /// prunes first.
  ObjectPtr approving_version_of(const model::Object& holder) const {
    const auto is_itself = [&](const Resource& each) { return each.is(holder); };
    const bool prunes_last =
        std::ranges::any_of(holder.spec()["syncPolicy"]["syncOptions"].items(),
                            [](const Value& option) { return option.text() == "PruneLast=true"; });
    const bool is_late = holder.role() == Role::application && !prunes_last && !prunes_of(holder).empty() &&
                         std::ranges::any_of(resources_of(holder), is_itself);
    return is_late ? nullptr : later_version_of(holder);
  }

  void add(const ObjectPtr& holder, Threat threat) {
    if (threat.losses.empty()) return;
    const auto [position, is_new] = positions_.emplace(holder->key(), groups_.size());
    if (is_new) return groups_.push_back({holder, std::move(threat)});
    std::ranges::move(threat.losses, std::back_inserter(groups_[position->second].threat.losses));
  }

  void add_clusters(const model::World& before) {
    for (const auto& secret : world_.all(Role::cluster_secret)) {
      const auto later = after_.find(secret->key());
      if (!is_cluster_change(*before.find(secret->key()), later.get())) continue;
      if (later) kept_.keep(secret, *later, now_);
      add(secret, threat_of_cluster_change(secret, later, {world_}));
    }
    for (const auto& secret : after_.all(Role::cluster_secret)) {
      if (world_.find(secret->key()) || !policy_.for_namespace(secret->ns()).deletion.counts.clusters)
        continue;
      kept_.keep(secret, *secret, now_);
      // In files, a new Secret may be the first that they hold of a cluster which has one.
      if (before.knows(Role::cluster_secret, secret->ns()))
        add(secret, threat_of_cluster_change(nullptr, secret, {world_}));
    }
    for (const auto& group : groups_) {
      for (const auto& loss : group.threat.losses) by_clusters_.insert(loss.application->key());
    }
  }

  bool goes_with_parent(const model::Object& application) const {
    auto parent = owner_of(application, world_);
    if (parent && parent->role() == Role::application_set) parent = parent_of(*parent, world_);
    // Parents that deploy each other have no top, so there each counts for itself.
    return parent && !later_version_of(*parent) && diff::has_resources_finalizer(*parent) &&
           !is_above(application, parent);
  }

  bool is_above(const model::Object& application, ObjectPtr object) const {
    for (std::size_t step = 0; object && step < most_ancestors; ++step, object = owner_of(*object, world_)) {
      if (object->key() == application.key()) return true;
    }
    return false;
  }

  void add_application(const Outcome& outcome) {
    const auto application = world_.find(outcome.before->key());
    if (application->terminating() || by_clusters_.contains(application->key())) return;
    const auto owner = owner_of(*application, world_);
    const auto& holder = owner ? owner : application;
    if (outcome.after) {
      add(holder, {finder_.of_new_destination(application, *outcome.after)});
      auto pruned = finder_.of_prunes(application);
      std::erase_if(pruned, [&](const auto& loss) { return by_clusters_.contains(loss.application->key()); });
      return add(approval_holder_for(application, world_), {std::move(pruned)});
    }
    if (goes_with_parent(*application)) return;
    const auto& counts = policy_.for_namespace(application->ns()).deletion.counts;
    if (holder->role() == Role::application_set) {
      // A set that its parent prunes is among that parent's prunes.
      if (!is_pruned(*holder)) add(holder, {diff::deletions_of({&application, 1}, world_)});
    } else if (!is_pruned(*application) && (owner ? counts.prunes : counts.by_hand)) {
      add(holder, {finder_.of_deletion(application)});
    }
  }

  bool is_pruned(const model::Object& object) const {
    const auto parent = parent_of(object, world_);
    return parent &&
           std::ranges::any_of(prunes_of(*parent), [&](const auto& each) { return each.is(object); });
  }

  LossesInQuestion in_question(const Group& group) {
    Approvals approvals(world_, kept_, now_);
    approvals.add(*group.holder);
    if (const auto later = approving_version_of(*group.holder)) approvals.add(*later);
    auto direct = approvals.unapproved(group.threat.losses, policy_);
    // An edit may bring its own approval.
    std::erase_if(direct, [&](const diff::Loss& loss) {
      const auto later = later_version_of(*loss.application);
      return later && Approval(*later, now_).covers(*loss.application);
    });
    return {.own = counted(approvals.unapproved(finder_.with_descendants(direct), policy_), world_),
            .taken = direct.size(),
            .out_of = group.threat.population};
  }

  const model::World world_;
  const model::World& after_;
  const policy::Policy& policy_;
  LossFinder finder_;
  text::Time now_;
  KeptApprovals kept_;
  std::map<ObjectKey, ObjectPtr> later_;
  std::set<ObjectKey> by_clusters_;
  std::vector<Group> groups_;
  std::map<ObjectKey, std::size_t> positions_;
};

bool touches(const model::World& before, const model::World& after, Role role) {
  return !std::ranges::equal(before.all(role), after.all(role), [](const auto& left, const auto& right) {
    return left == right || left->root() == right->root();
  });
}

}  // namespace

std::vector<Block> blocks_in(std::span<const Outcome> outcomes, const model::World& before,
                             const model::World& after, const policy::Policy& policy, text::Time now) {
  const auto is_harmless = [](const Outcome& outcome) {
    return outcome.after && outcome.pruned.empty() &&
           outcome.before->spec()["destination"] == outcome.after->spec()["destination"];
  };
  // Most changes lose nothing, and are spared a copy of the World.
  if (std::ranges::all_of(outcomes, is_harmless) && !touches(before, after, Role::cluster_secret) &&
      !touches(before, after, Role::project))
    return {};
  return Forecast(outcomes, before, after, policy, now).blocks();
}

}  // namespace appset::deletion
