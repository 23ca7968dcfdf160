#include "repository/validation/report.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "repository/append.hpp"
#include "repository/validation/broken_documents.hpp"
#include "repository/validation/build_failures.hpp"
#include "repository/validation/fix_plan.hpp"
#include "repository/validation/locator.hpp"
#include "repository/validation/unset_values.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using manifests::Outcome;

// A failed build has its finding, unless an invalid spec or unset values are to blame.
bool is_unbuilt(const DeployedApplication& application) {
  const auto& result = *application.manifests;
  if (result.outcome() != Outcome::failed) return result.outcome() == Outcome::unknown;
  return result.problems.front().kind == manifests::Problem::Kind::invalid_spec ||
         leaves_values_unset(*application.entry_point);
}

// A live object has the faults of the file that it was built from, which is where to fix them.
void drop_live_repeats(std::vector<Occurrence>& occurrences) {
  const auto is_live = [](const Occurrence& each) {
    return each.plain && !each.object->source() && !each.finding.source;
  };
  if (std::ranges::none_of(occurrences, is_live)) return;
  const auto fault_of = [](const Occurrence& each) {
    return std::tuple(each.finding.rule, each.finding.object, each.finding.path.pointer());
  };
  std::set<decltype(fault_of(occurrences.front()))> built;
  for (const auto& each : occurrences) {
    if (!is_live(each)) built.insert(fault_of(each));
  }
  std::erase_if(occurrences,
                [&](const Occurrence& each) { return is_live(each) && built.contains(fault_of(each)); });
}

// Broken documents, then the input in its order, then the files that only builds read.
void sort_by_place(std::vector<Occurrence>& occurrences) {
  std::ranges::stable_sort(occurrences, {}, [](const Occurrence& each) {
    const auto& finding = each.finding;
    const bool is_broken = finding.rule == broken_document_rule;
    const bool goes_by_name = !is_broken && !each.plain && finding.source;
    return std::tuple(!is_broken, each.plain.value_or(std::numeric_limits<std::size_t>::max()),
                      goes_by_name ? std::string_view(finding.source->name()) : "",
                      is_broken ? document::Position() : finding.span.begin);
  });
}

class Validation {
 public:
  Validation(const ExpandedInput& input, const model::World& world, const policy::Policy& policy,
             const Selection& selection)
      : input_(input), policy_(policy), selection_(selection), judge_(input, world, policy) {}

  ValidationReport report(std::optional<Baseline> baseline) && {
    auto occurrences = judge_objects();
    for (const auto& installation : input_.expansion.installations) {
      append(occurrences, build_failures_in(installation, policy_, locator_));
      append(occurrences, judge_.judge_syncs(installation));
    }
    for (auto& occurrence : occurrences) locator_.locate(occurrence);
    for (const auto& broken : input_.expansion.files.broken) {
      if (auto occurrence = occurrence_for(broken, policy_)) occurrences.push_back(*std::move(occurrence));
    }
    drop_explained_failures(occurrences);
    drop_live_repeats(occurrences);
    std::erase_if(occurrences, [&](const Occurrence& each) { return !selection_.reports(each); });
    report_.unexpanded = drop_if_values_are_unset(occurrences);
    occurrences = merged(std::move(occurrences));
    sort_by_place(occurrences);
    if (baseline) apply(*baseline, occurrences);
    add_findings(std::move(occurrences));
    add_skipped();
    add_unbuilt();
    return std::move(report_);
  }

 private:
  std::vector<Occurrence> judge_objects() {
    auto& items = inventory_.items;
    std::erase_if(
        items, [&](const auto& item) { return !selection_.reaches(*item.manifest.object, item.provenance); });
    std::ranges::copy_if(input_.expansion.files.manifests, std::back_inserter(report_.judged),
                         [&](const auto& each) { return selection_.contains(each.object->source().get()); });
    std::vector<bool> is_counted(input_.expansion.files.manifests.size());
    for (const auto& item : items) {
      if (!item.plain || !is_counted[*item.plain]) ++report_.objects;
      if (item.plain) is_counted[*item.plain] = true;
    }
    auto judgement = judge_.judge(items);
    report_.unchecked = std::move(judgement.unchecked);
    report_.partly_checked = judgement.partly_checked;
    return std::move(judgement.occurrences);
  }

  const model::ObjectPtr& owner_of(const Occurrence& occurrence) const {
    return occurrence.plain ? plain_files_[*occurrence.plain].object : occurrence.object;
  }

  void apply(Baseline& baseline, std::vector<Occurrence>& occurrences) {
    report_.in_baseline = std::erase_if(
        occurrences, [&](const Occurrence& each) { return baseline.take(each.finding, *owner_of(each)); });
    report_.unneeded_entries = baseline.unneeded(report_.judged, [&](const std::string& file) {
      return inventory_.built_files.contains(file) && selection_.contains(file);
    });
  }

  void add_findings(std::vector<Occurrence> occurrences) {
    report_.fixes = plan_fixes(occurrences, plain_files_, selection_);
    for (std::size_t index = 0; index < occurrences.size(); ++index) {
      report_.owners.push_back(owner_of(occurrences[index]));
      auto& finding = report_.findings.emplace_back(std::move(occurrences[index].finding));
      if (report_.fixes[index].edits.empty()) finding.fix.reset();
    }
  }

  void add_skipped() {
    using Reason = files::SkippedFile::Reason;
    RealPaths real_paths;
    const auto was_built = [&](const std::string& file) {
      return !inventory_.built_files.empty() && inventory_.built_files.contains(real_paths.of(file));
    };
    for (const auto& file : input_.expansion.files.skipped) {
      const bool is_source = file.reason == Reason::helm_template || file.reason == Reason::kustomize_file;
      if (selection_.contains(file.name) && !(is_source && was_built(file.name)))
        report_.skipped.push_back(file);
    }
    std::set<std::pair<const document::Source*, document::Position>> reported;
    for (const auto& finding : report_.findings) reported.emplace(finding.source.get(), finding.span.begin);
    for (const auto& broken : input_.expansion.files.broken) {
      if (selection_.contains(broken.source.get()) &&
          !reported.contains({broken.source.get(), broken.position}))
        report_.unreported.push_back(broken);
    }
  }

  void add_unbuilt() {
    std::map<std::string_view, UnbuiltApplications> by_reason;
    for (const auto& installation : input_.expansion.installations) {
      for (const auto& entry_point : installation.entry_points) add_if_unbuilt(entry_point);
      for (const auto& application : installation.applications) {
        if (!application.manifests || !selection_.reaches(application, installation)) continue;
        ++report_.applications;
        if (!is_unbuilt(application)) continue;
        const auto& problem = application.manifests->problems.front();
        auto& group =
            by_reason.try_emplace(problem.message, UnbuiltApplications{problem.kind, problem.message})
                .first->second;
        group.names.push_back(application.object->name());
      }
    }
    for (auto& [reason, group] : by_reason) report_.unbuilt.push_back(std::move(group));
    std::ranges::stable_sort(report_.unbuilt, std::greater(),
                             [](const auto& group) { return group.names.size(); });
    std::ranges::copy(input_.expansion.limits_reached, std::back_inserter(report_.unexpanded));
  }

  void add_if_unbuilt(const EntryPoint& entry_point) {
    const auto outcome = entry_point.manifests->outcome();
    const bool has_finding = outcome == Outcome::failed && is_meant_to_build(entry_point);
    if (outcome == Outcome::rendered || has_finding || !selection_.reaches(entry_point.reach)) return;
    report_.unexpanded.push_back(fmt::format("what {} deploys: {}", text::printable(entry_point.name),
                                             entry_point.manifests->problems.front().message));
  }

  const ExpandedInput& input_;
  const policy::Policy& policy_;
  const Selection& selection_;
  const Judge judge_;
  PlainFiles plain_files_{input_.expansion.files.manifests};
  Inventory inventory_ = inventory_of(input_.expansion, plain_files_);
  Locator locator_{plain_files_};
  ValidationReport report_;
};

}  // namespace

std::size_t ValidationReport::unbuilt_applications() const {
  std::size_t count = 0;
  for (const auto& group : unbuilt) count += group.names.size();
  return count;
}

ValidationReport validate(const ExpandedInput& input, const model::World& world, const policy::Policy& policy,
                          const Selection& selection, std::optional<Baseline> baseline) {
  return Validation(input, world, policy, selection).report(std::move(baseline));
}

}  // namespace appset::repository
