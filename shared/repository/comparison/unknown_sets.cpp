#include "repository/comparison/unknown_sets.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "deletion/threat.hpp"
#include "model/differences.hpp"
#include "model/set_view.hpp"
#include "repository/comparison/changed_files.hpp"

namespace appset::repository {
namespace {

using diff::SetChange;

diff::SetInputs inputs_of(const model::Object& set, const AssumedWorld& assumed) {
  return diff::inputs_of(
      set, [&](const model::Object& part) { return assumed.side.expander.render(part, assumed.given); });
}

/// Whether what cannot be told, or what fails, is not the same on both sides.
bool lacks_something_else(const render::Result& before, const render::Result& after) {
  return !std::ranges::equal(before.unknowns, after.unknowns, {}, &render::Unknown::reason,
                             &render::Unknown::reason) ||
         !std::ranges::equal(before.failures, after.failures, {}, &render::Failure::message,
                             &render::Failure::message);
}

class SetFilter {
 public:
  SetFilter(const AssumedWorlds& worlds, PossibleReach& reach) : worlds_(worlds), reach_(reach) {}

  void apply(SetChange& change, bool may_select_more_clusters) {
    if (change.before) drop_old_skips(change);
    if (change.unknowns.empty() && change.failure.empty() && !may_select_more_clusters) return;
    if (!is_edited(change)) {
      const auto files = touched_files(change);
      change.failure.clear();
      if (files.empty()) {
        change.unknowns.clear();
        change.undecided.clear();
        return;
      }
      change.unknowns.push_back("what " + listed_files(files) +
                                " changes in the Applications that are not known");
    }
    if (may_select_more_clusters && change.failure.empty() && has_rows(change))
      change.unknowns.emplace_back("it may select clusters that are not in the input");
  }

 private:
  /// If not, the generator's own unknown says that it has no clusters to go by.
  bool has_rows(const SetChange& change) const {
    return (change.after ? worlds_.after : worlds_.before).render(change.set()).lists_every_application();
  }

  bool is_edited(const SetChange& change) const {
    if (!change.before || !change.after || change.before->spec() != change.after->spec()) return true;
    const auto before = worlds_.before.render(*change.before);
    if (lacks_something_else(before, worlds_.after.render(*change.after))) return true;
    if (!before.lists_every_application() && has_other_generators(change.after->ns())) return true;
    if (!before.lists_every_application() && model::SetView(*change.after).reads_clusters() &&
        has_other_clusters())
      return true;
    // A live Application that neither side generates is no news.
    const std::set<std::string_view> undecided(change.undecided.begin(), change.undecided.end());
    return std::ranges::any_of(before.applications,
                               [&](auto& each) { return undecided.contains(each.name()); }) ||
           (!diff::is_live(*change.before) && std::ranges::any_of(change.skipped, &diff::Skip::by_policy));
  }

  bool has_other_generators(const std::string& ns) const {
    return generators_differ(installation_for(worlds_.before.given, ns).version,
                             installation_for(worlds_.after.given, ns).version);
  }

  bool has_other_clusters() const {
    return !std::ranges::equal(
        worlds_.before.given.all(model::Role::cluster_secret),
        worlds_.after.given.all(model::Role::cluster_secret),
        [](auto& earlier, auto& later) { return !deletion::is_cluster_change(*earlier, later.get()); });
  }

  std::vector<std::string> touched_files(const SetChange& change) {
    const auto before = inputs_of(*change.before, worlds_.before);
    const auto after = inputs_of(*change.after, worlds_.after);
    if (before.rows != after.rows) return {"a git generator's result"};
    return reach_.changes_in(after.patterns);
  }

  void drop_old_skips(SetChange& change) {
    if (std::ranges::all_of(change.skipped, &diff::Skip::by_policy)) return;
    if (!change.after || change.before->spec() != change.after->spec()) return;
    const diff::RenderableWorld before{
        worlds_.before.world, [&](const auto& set, const auto&) { return worlds_.before.render(set); }};
    if (!earlier_) earlier_ = diff::compare(before, before, [](const auto&) { return true; });
    const auto same = std::ranges::find(earlier_->sets, change.before->key(),
                                        [](const SetChange& each) { return each.set().key(); });
    if (same == earlier_->sets.end()) return;
    std::set<std::pair<std::string, std::string>> old;
    for (const auto& skip : same->skipped) old.emplace(skip.name, skip.reason);
    std::erase_if(change.skipped,
                  [&](const diff::Skip& skip) { return old.contains({skip.name, skip.reason}); });
  }

  const AssumedWorlds& worlds_;
  PossibleReach& reach_;
  /// The earlier side compared with itself, which shows the faults that it had.
  std::optional<diff::Comparison> earlier_;
};

}  // namespace

void keep_what_is_touched(Transitions& transitions, PossibleReach& reach) {
  for (auto& [installations, group] : transitions.groups) {
    SetFilter filter(group.worlds, reach);
    for (std::size_t index = 0; index < group.sets.size(); ++index) {
      const auto [before, after] = group.sets[index];
      filter.apply(group.comparison.sets[index], (before && before->may_select_more_clusters) ||
                                                     (after && after->may_select_more_clusters));
      if (const auto why = transitions.undecided_sets.find(before); why != transitions.undecided_sets.end())
        group.comparison.sets[index].unknowns.push_back("whether it is deleted: " + why->second);
    }
  }
  std::set<std::pair<const SetChange*, std::string>> undecided;
  for (const auto& [installations, group] : transitions.groups) {
    for (const auto& change : group.comparison.sets) {
      for (const auto& name : change.undecided) undecided.emplace(&change, name);
    }
  }
  for (auto& each : transitions.applications) {
    if (each.before.object && undecided.contains({each.set, each.before.object->name()}))
      each.kind = Transition::Kind::undecided;
  }
}

}  // namespace appset::repository
