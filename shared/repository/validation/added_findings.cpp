#include "repository/validation/added_findings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "document/field_name.hpp"
#include "document/write.hpp"
#include "repository/append.hpp"
#include "repository/validation/broken_documents.hpp"
#include "repository/validation/build_failures.hpp"
#include "repository/validation/locator.hpp"
#include "repository/validation/selection.hpp"
#include "repository/validation/unset_values.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using Applications = std::set<const DeployedApplication*>;
using Likeness = std::array<std::string, 7>;

model::World world_of(const files::Manifests& files) {
  auto world = model::World::from_files(files.objects());
  for (const auto& [object, completeness] : files.manifests) {
    if (completeness == model::Completeness::base) world.set_provisional(object->key());
  }
  return world;
}

/// The occurrences on one side of a change.
class Side {
 public:
  Side(const ExpandedInput& input, const policy::Policy& policy) : input_(input), policy_(policy) {}

  void judge(const Applications& affected, const Judge::Earlier& earlier) {
    const auto world = world_of(input_.expansion.files);
    const Judge judge(input_, world, policy_);
    // Argo CD's own objects are all judged, since a changed project or cluster may spoil unchanged ones.
    auto items = inventory_of(input_.expansion, plain_files_).items;
    std::erase_if(items, [&](const Inventory::Item& item) {
      const auto* application = item.provenance.application;
      return application && !item.plain && !item.deployed && !affected.contains(application);
    });
    occurrences = judge.judge(items).occurrences;

    for (const auto& installation : input_.expansion.installations) {
      append(occurrences, build_failures_in(installation, policy_, locator_));
      append(occurrences, judge.judge_syncs(installation, earlier));
    }
    for (const auto& broken : input_.expansion.files.broken) {
      if (auto occurrence = occurrence_for(broken, policy_)) occurrences.push_back(*std::move(occurrence));
    }
  }

  void locate() {
    for (auto& occurrence : occurrences) locator_.locate(occurrence);
  }

  std::vector<Occurrence> occurrences;

 private:
  const ExpandedInput& input_;
  const policy::Policy& policy_;
  PlainFiles plain_files_{input_.expansion.files.manifests};
  Locator locator_{plain_files_};
};

// A message may name a line, which moves.
std::string without_digits(std::string words) {
  std::erase_if(words, [](char byte) { return byte >= '0' && byte <= '9'; });
  return words;
}

// Of a generated Application whose build fails, the set shows only the template, so the message tells.
std::string what_is_wrong(const Occurrence& occurrence) {
  const auto& finding = occurrence.finding;
  if (finding.rule == missing_path_rule) return finding.cause;
  const auto* value = find(occurrence.object->root(), finding.path);
  const bool is_scalar = value && !value->is_map() && !value->is_list();
  if (is_scalar && occurrence.about == Occurrence::About::value) return to_json(*value);
  const auto& name = occurrence.object->name();
  return without_digits(name.empty() ? finding.cause : text::replace_all(finding.cause, name, ""));
}

Likeness likeness_of(const Occurrence& occurrence, std::string place, std::string name) {
  const auto& finding = occurrence.finding;
  return {finding.rule,
          std::string(name_of(finding.severity)),
          without_indexes(finding.path),
          what_is_wrong(occurrence),
          finding.object.kind,
          std::move(place),
          std::move(name)};
}

Likeness by_object(const Occurrence& occurrence) {
  const auto& object = occurrence.finding.object;
  return likeness_of(occurrence, occurrence.application ? occurrence.application->object->name() : "",
                     object.ns + '/' + object.name);
}

// The folders of two sides may differ, so only the file's own name counts.
Likeness by_file(const Occurrence& located) {
  const auto& source = located.finding.source;
  return likeness_of(located, source ? std::filesystem::path(source->name()).filename().string() : "", "");
}

/// For each of `after`, whether the same object had it before.
std::vector<bool> inherited(const std::vector<Occurrence>& before, const std::vector<Occurrence>& after) {
  std::map<Likeness, std::size_t> unclaimed;
  std::set<std::pair<std::string_view, std::string_view>> offences;
  for (const auto& occurrence : before) {
    ++unclaimed[by_object(occurrence)];
    for (const auto& offence : occurrence.finding.offences)
      offences.emplace(occurrence.finding.rule, offence);
  }
  std::vector<bool> answers;
  for (const auto& occurrence : after) {
    const auto& finding = occurrence.finding;
    auto& count = unclaimed[by_object(occurrence)];
    const auto is_old = [&](const std::string& offence) {
      return offences.contains({finding.rule, offence});
    };
    answers.push_back(finding.offences.empty() ? count > 0 : std::ranges::all_of(finding.offences, is_old));
    if (count > 0) --count;
  }
  return answers;
}

/// Where each fault is written.
auto places_of(const std::vector<Occurrence>& located) {
  std::map<Likeness, std::set<std::pair<const document::Source*, document::Span>>> places;
  for (const auto& each : located)
    places[by_file(each)].emplace(each.finding.source.get(), each.finding.span);
  return places;
}

}  // namespace

std::vector<rules::Finding> added_findings(const ExpandedInput& before, const ExpandedInput& after,
                                           std::span<const ApplicationPair> affected,
                                           const policy::Policy& policy) {
  Applications applications;
  std::map<const DeployedApplication*, const DeployedApplication*> earlier;
  for (const auto& pair : affected) {
    applications.insert({pair.before, pair.after});
    earlier.emplace(pair.after, pair.before);
  }
  Side now(after, policy);
  now.judge(applications, [&](const DeployedApplication& application) {
    const auto found = earlier.find(&application);
    return found == earlier.end() ? nullptr : found->second;
  });
  if (now.occurrences.empty()) return {};
  Side then(before, policy);
  then.judge(applications, {});
  const auto is_inherited = inherited(then.occurrences, now.occurrences);
  if (std::ranges::count(is_inherited, false) == 0) return {};

  // A fault is old too if only its object is renamed, or one more Application builds the same text.
  then.locate();
  now.locate();
  auto old_places = places_of(then.occurrences);
  auto new_places = places_of(now.occurrences);
  std::vector<Occurrence> added;
  for (std::size_t index = 0; index < now.occurrences.size(); ++index) {
    auto& occurrence = now.occurrences[index];
    const auto likeness = by_file(occurrence);
    const bool is_old_text = occurrence.finding.offences.empty() &&
                             occurrence.about != Occurrence::About::build &&
                             new_places[likeness].size() <= old_places[likeness].size();
    if (!is_inherited[index] && !is_old_text) added.push_back(std::move(occurrence));
  }
  drop_explained_failures(added);
  drop_if_values_are_unset(added);
  const Selection selection({}, {}, after.expander.configuration);
  std::erase_if(added, [&](const Occurrence& each) { return !selection.reports(each); });
  std::vector<rules::Finding> findings;
  for (auto& occurrence : merged(std::move(added))) {
    // No edit has been tried, so none is promised.
    findings.emplace_back(std::move(occurrence.finding)).fix.reset();
  }
  return findings;
}

}  // namespace appset::repository
