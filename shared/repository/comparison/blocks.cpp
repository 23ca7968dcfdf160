#include "repository/comparison/blocks.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>

#include "deletion/outcome.hpp"
#include "deletion/refusal.hpp"
#include "diff/update.hpp"
#include "document/write.hpp"
#include "model/keys.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using model::ObjectKey;
using Pruned = std::map<const Transition*, std::vector<ObjectKey>>;

diff::ShownBlock shown(const deletion::Block& block, text::Time now) {
  const auto& holder = *block.holder;
  const auto approval = deletion::approval_for(block.threat.applications(), holder.ns(), now);
  const auto annotation = [](std::string_view key, const std::string& value) {
    return fmt::format("{}: {}", key, text::printable(to_json(document::Value(value))));
  };
  auto remedy = block.is_approved_first
                    ? std::vector<std::string>{"# To approve it for 24 hours, run this first:",
                                               deletion::annotate_command(holder, approval)}
                    : std::vector<std::string>{"# To approve it for 24 hours, add these to its annotations:",
                                               annotation(model::keys::allow_delete, approval.names),
                                               annotation(model::keys::allow_delete_at, approval.time)};
  return {holder.key(),
          block.why,
          fmt::format("{} {} would lose {} ({})", block.removed ? "deleting" : "the change to",
                      diff::describe(holder.key()), text::counted(block.threat.losses.size(), "Application"),
                      block.why),
          approval.annotations(),
          std::move(remedy),
          block.is_approved_first,
          block.threat.losses};
}

Pruned pruned_by(std::span<const Transition* const> affected,
                 std::span<const std::optional<diff::ApplicationChange>> changes) {
  Pruned pruned;
  for (std::size_t index = 0; index < affected.size(); ++index) {
    if (!changes[index] || !changes[index]->resources || affected[index]->kind != Transition::Kind::stays)
      continue;
    for (const auto& resource : *changes[index]->resources) {
      if (resource.kind == diff::ResourceChange::Kind::pruned)
        pruned[affected[index]].push_back(resource.key);
    }
  }
  return pruned;
}

/// The later World of an earlier installation, with its sets wherever they have gone.
model::World later_world(const Transitions& transitions, const Installation& earlier, const SetGroup& main) {
  auto world = main.worlds.after.world.copy();
  for (const auto& [installations, group] : transitions.groups) {
    if (installations.first != &earlier) continue;
    for (const auto& change : group.comparison.sets)
      change.after ? world.put(change.after) : world.erase(change.before->key());
  }
  return world;
}

}  // namespace

GuardVerdict ask_guard(const Transitions& transitions, const Pairing& pairing,
                       const ApplicationChanges& built, std::span<const Transition* const> affected,
                       std::span<const std::optional<diff::ApplicationChange>> changes,
                       const policy::Policy& policy, text::Time now) {
  auto pruned = pruned_by(affected, changes);
  std::map<const Installation*, std::map<ObjectKey, const Transition*>> by_installation;
  for (const auto& each : transitions.applications) {
    if (each.before.object)
      by_installation[each.before.installation].emplace(each.before.object->key(), &each);
  }

  GuardVerdict verdict;
  for (const auto& [installations, group] : transitions.groups) {
    const auto& earlier = *installations.first;
    if (installations.second != &pairing.counterpart(earlier)) continue;
    const auto& compared = by_installation[&earlier];
    std::vector<deletion::Outcome> outcomes;
    outcomes.reserve(compared.size());
    for (const auto& [key, each] : compared)
      outcomes.push_back(
          {each->before.object, each->after.object, built.resources_of(each->before), pruned[each]});
    for (const auto& other : group.worlds.before.world.all(model::Role::application)) {
      if (diff::is_live(*other) && !compared.contains(other->key()))
        outcomes.push_back({other, other, {}, {}});
    }
    const auto after = later_world(transitions, earlier, group);
    for (const auto& block : deletion::blocks_in(outcomes, group.worlds.before.world, after, policy, now)) {
      verdict.blocks.push_back(shown(block, now));
      for (const auto& loss : block.threat.losses) {
        if (const auto found = compared.find(loss.application->key()); found != compared.end())
          verdict.blocked_sets.insert(found->second->set);
      }
    }
  }
  return verdict;
}

}  // namespace appset::repository
