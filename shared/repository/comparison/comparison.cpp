#include "repository/comparison/comparison.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "diff/summary.hpp"
#include "files/parallel.hpp"
#include "repository/append.hpp"
#include "repository/comparison/application_changes.hpp"
#include "repository/comparison/blocks.hpp"
#include "repository/comparison/broken_sides.hpp"
#include "repository/comparison/builds.hpp"
#include "repository/comparison/changed_files.hpp"
#include "repository/comparison/hidden_applications.hpp"
#include "repository/comparison/live.hpp"
#include "repository/comparison/root_changes.hpp"
#include "repository/comparison/unknown_sets.hpp"
#include "repository/comparison/upgrade.hpp"
#include "repository/validation/added_findings.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using diff::ApplicationChange;
using model::ObjectKey;

void expand(Side& side, files::Manifests files, const ComparisonSettings& settings,
            const model::World* cluster = nullptr) {
  side.expansion = side.expander.expand({std::move(files), side.paths, settings.fallback_namespace, cluster},
                                        Builds::parents);
}

/// What a person applies, as opposed to what parents and sets bring.
std::set<ObjectKey> outermost_keys(const Expansion& expansion) {
  std::set<ObjectKey> keys;
  for_each_deployed(expansion, [&](const auto&, const Deployed& each) {
    if (!each.parent) keys.insert(each.object->key());
  });
  return keys;
}

void expand_over_cluster(Side& before, Side& after, files::Manifests files,
                         const ComparisonSettings& settings) {
  const auto& cluster = *settings.cluster;
  auto removed = outermost_keys(before.expansion);
  if (!removed.empty()) {
    expand(after, files, settings);
    for_each_deployed(after.expansion,
                      [&](const auto&, const Deployed& each) { removed.erase(each.object->key()); });
  }
  auto remaining = cluster.copy();
  for (const auto& key : removed) remaining.erase(key);
  files.manifests = as_applied(std::move(files.manifests), removed, cluster);
  expand(after, std::move(files), settings, &remaining);
  before.paths = after.paths;
  before.expansion = live_expansion(cluster, after.expansion, removed, before.expander.render);
}

/// All that follows the expansions.
class Reporter {
 public:
  Reporter(Side& before, Side& after, const ComparisonSettings& settings)
      : before_(before), after_(after), settings_(settings) {}

  diff::Report run(const BrokenSides& broken) {
    keep_what_is_touched(transitions_, reach_);
    affected_ = build_affected(transitions_, before_, after_);
    ApplicationChanges comparer(affected_, before_, after_);
    compare_applications(comparer);
    build_possible_owners(transitions_, affected_, changes_, before_, after_);
    auto guard =
        ask_guard(transitions_, pairing_, comparer, affected_, changes_, settings_.policy, settings_.now);
    report_.blocks = std::move(guard.blocks);
    add_findings();
    add_applications();
    add_those_that_may_mean_the_checkout();
    add_sets(guard.blocked_sets);
    add_changed_defaults();
    append(report_.remarks, std::move(transitions_.remarks));
    if (!settings_.cluster) append(report_.remarks, remarks_on_entry_points(before_, after_));
    append(report_.remarks, remarks_on_hidden_applications(before_, after_, reach_));
    const bool may_hide_change = broken.add_omissions(report_);
    diff::summarize(report_, add_limits() || may_hide_change);
    return std::move(report_);
  }

 private:
  void compare_applications(ApplicationChanges& comparer) {
    changes_.resize(affected_.size());
    std::vector<std::vector<ObjectKey>> ignored(affected_.size());
    files::for_each_in_parallel(
        affected_.size(),
        [&](std::size_t index) { changes_[index] = comparer.of(*affected_[index], ignored[index]); }, 1);
    for (std::size_t index = 0; index < affected_.size(); ++index) {
      if (ignored[index].empty()) continue;
      std::vector<std::string> names;
      std::ranges::transform(ignored[index], std::back_inserter(names),
                             [](auto& key) { return diff::describe(key); });
      const auto& version = affected_[index]->after;
      report_.remarks.push_back({diff::Remark::Kind::kept, version.object->key(), version.installation->name,
                                 "ignoreDifferences hides the change of " + text::listed(names, "and", 3)});
    }
  }

  void add_findings() {
    std::vector<ApplicationPair> pairs;
    pairs.reserve(affected_.size());
    for (const auto* each : affected_) pairs.push_back({each->before.deployed, each->after.deployed});
    report_.findings = added_findings({before_.expansion, before_.expander},
                                      {after_.expansion, after_.expander}, pairs, settings_.policy);
  }

  void add_applications() {
    std::size_t unbuilt = 0;
    for (std::size_t index = 0; index < affected_.size(); ++index) {
      if (!changes_[index]) continue;
      const auto& transition = *affected_[index];
      const auto& manifests = transition.latest().deployed->manifests;
      if (manifests && manifests->outcome() == manifests::Outcome::unknown) ++unbuilt;
      if (transition.loss && !transition.loss->deleted && !transition.set)
        report_.stranded.push_back(*transition.loss);
      report_.applications.push_back(*std::move(changes_[index]));
    }
    if (unbuilt > 0) {
      report_.unchecked.push_back("the manifests of " + text::counted(unbuilt, "Application") +
                                  " that could not be built in full");
    }
  }

  void add_those_that_may_mean_the_checkout() {
    const std::set affected(affected_.begin(), affected_.end());
    for (const auto& each : transitions_.applications) {
      if (affected.contains(&each)) continue;
      const auto files = reach_.changes_behind_doubted_urls(*each.after.object);
      if (files.empty()) continue;
      report_.applications.push_back(entry_for(each, ApplicationChange::Kind::unknown));
      report_.applications.back().notes.push_back(
          "its repository is not a remote of this checkout, but if it is this one, the change touches " +
          listed_files(files) + "; pass --repo URL=DIR");
    }
  }

  void add_sets(const std::set<const diff::SetChange*>& blocked) {
    for (auto& [installations, group] : transitions_.groups) {
      for (auto& change : group.comparison.sets) {
        const auto* installation = change.after ? installations.second : installations.first;
        const bool is_blocked = blocked.contains(&change);
        report_.sets.push_back({std::move(change), installation->name, is_blocked});
      }
    }
  }

  void add_changed_defaults() {
    std::set<std::string> lines;
    for (const auto& [installations, group] : transitions_.groups)
      lines.merge(defaults_changed_by_upgrade(installations.first->world, installations.second->world));
    report_.unchecked.insert(report_.unchecked.end(), lines.begin(), lines.end());
  }

  /// Whether a limit was reached.
  bool add_limits() {
    std::set<std::string> limits;
    for (const auto* side : {&before_, &after_})
      limits.insert(side->expansion.limits_reached.begin(), side->expansion.limits_reached.end());
    report_.unchecked.insert(report_.unchecked.end(), limits.begin(), limits.end());
    return !limits.empty();
  }

  Side& before_;
  Side& after_;
  const ComparisonSettings& settings_;
  diff::Report report_{.has_several_installations = before_.expansion.installations.size() > 1 ||
                                                    after_.expansion.installations.size() > 1};
  const Pairing pairing_{before_, after_};
  Transitions transitions_ = find_transitions(before_, after_, pairing_);
  PossibleReach reach_{before_, after_};
  std::vector<const Transition*> affected_;
  std::vector<std::optional<ApplicationChange>> changes_;  ///< For each of `affected_`.
};

}  // namespace

diff::Report compare(ComparedInput before, ComparedInput after, const ComparisonSettings& settings) {
  Side earlier{before.expander, std::move(before.paths)};
  Side later{after.expander, std::move(after.paths)};
  files::Manifests earlier_files;
  if (settings.cluster) {
    expand(earlier, std::move(before.files), settings);
    earlier_files = earlier.expansion.files;
    expand_over_cluster(earlier, later, std::move(after.files), settings);
  } else {
    const auto expand_side = [&](std::size_t index) {
      expand(index == 0 ? earlier : later, std::move((index == 0 ? before : after).files), settings);
    };
    files::for_each_in_parallel(2, expand_side, 1);
    earlier_files = earlier.expansion.files;
  }
  const BrokenSides broken(earlier_files, later.expansion.files);
  broken.expect_comparable();
  const bool is_empty = earlier.expansion.installations.empty() && later.expansion.installations.empty();
  auto report = Reporter(earlier, later, settings).run(broken);
  if (is_empty) report.unchecked.emplace_back("found no Argo CD object to compare");
  return report;
}

}  // namespace appset::repository
