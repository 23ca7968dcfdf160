#include "plugin/commands/doctor/examination.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "files/parallel.hpp"
#include "model/installation.hpp"
#include "model/steps.hpp"
#include "model/version_records.hpp"
#include "plugin/report/skipped.hpp"
#include "repository/validation/broken_documents.hpp"
#include "rollout/reading.hpp"
#include "rules/engine/generated_names.hpp"
#include "rules/engine/judge.hpp"

namespace appset::plugin {
namespace {

using model::Role;

/// An installation also holds the sets and Applications of the other namespaces that it serves.
std::vector<model::Manifest> whole_installation(const Loaded& loaded, const Input& input) {
  auto manifests = loaded.manifests;
  const auto home = input.from_files() ? "" : input.cluster_namespace();
  if (home.empty()) return manifests;
  for (const auto role : {Role::application_set, Role::application}) {
    for (const auto& ns : loaded.world.namespaces_with(role)) {
      if (ns == home || model::installation_for(loaded.world, ns).ns != home) continue;
      for (auto& object : loaded.world.all(role, ns)) manifests.push_back({std::move(object)});
    }
  }
  return manifests;
}

doctor::Report examine_state(const model::ObjectPtr& object, const model::World& world,
                             const Renderer& renderer, const doctor::Options& options) {
  if (object->role() == Role::application) return doctor::examine_application(object, world, options);
  if (object->role() != Role::application_set) return {};
  std::optional<render::Result> generated;
  if (!model::Steps(*object).empty() || rollout::is_failing(*object))
    generated = renderer.render(*object, world);
  const auto assessed =
      rollout::assess(object, world, generated ? &*generated : nullptr,
                      {.now = options.now, .patience = options.patience, .commands = options.commands});
  return doctor::examine_set(assessed, world, options);
}

bool repeats(const rules::Finding& finding, const doctor::Report& report) {
  return std::ranges::any_of(report.diagnoses, [&](const doctor::Diagnosis& own) {
    const auto& path = own.finding.path;
    const bool of_field =
        path == document::Path{"spec", "destination"} || path == document::Path{"spec", "project"};
    return of_field && finding.path.starts_with(path) && finding.severity <= own.finding.severity;
  });
}

}  // namespace

std::vector<rules::Finding> Examination::findings() const {
  std::vector<rules::Finding> all;
  all.reserve(diagnoses.size());
  for (const auto& diagnosis : diagnoses) all.push_back(diagnosis.finding);
  return all;
}

std::vector<doctor::Fix> Examination::fixes() const {
  std::vector<doctor::Fix> all;
  for (const auto& diagnosis : diagnoses) {
    if (diagnosis.fix) all.push_back(*diagnosis.fix);
  }
  return all;
}

Examination examine(RolloutInput& input, const policy::Policy& policy,
                    const std::vector<std::string>& gone_clusters, Console& console) {
  auto& loaded = input.load(console);
  set_versions(loaded.world, model::Evidence::policy, policy.argocd_versions());
  const auto shared = input.options();
  const doctor::Options options{shared.now, shared.patience, gone_clusters, shared.commands};
  const auto render = [&](const model::Object& set) { return input.renderer().render(set, loaded.world); };
  const rules::GeneratedNames names(loaded.world.all(Role::application_set));
  const rules::Context context{loaded.world, policy, false, render, &names};
  Examination result{.examined = whole_installation(loaded, input.input()), .unread = loaded.gaps};
  result.argocd_versions = versions_in(loaded.world);

  std::vector<doctor::Report> reports(result.examined.size());
  std::vector<rules::Verdict> verdicts(result.examined.size());
  files::for_each_in_parallel(reports.size(), [&](std::size_t index) {
    const auto& [object, completeness] = result.examined[index];
    reports[index] = examine_state(object, loaded.world, input.renderer(), options);
    verdicts[index] = judge(*object, context, completeness);
    std::erase_if(verdicts[index].findings,
                  [&](const auto& finding) { return repeats(finding, reports[index]); });
  });

  const auto unbuilt = describe_unchecked(loaded.skipped);
  std::set<std::string> unchecked(unbuilt.begin(), unbuilt.end());
  for (const auto& broken : loaded.broken) {
    if (auto occurrence = repository::occurrence_for(broken, policy)) {
      result.diagnoses.push_back({std::move(occurrence->finding)});
    } else {
      unchecked.insert(broken.fault());
    }
  }
  for (auto& report : reports) {
    std::ranges::move(report.diagnoses, std::back_inserter(result.diagnoses));
    unchecked.insert(report.unchecked.begin(), report.unchecked.end());
  }
  for (auto& verdict : verdicts) {
    for (auto& finding : verdict.findings) {
      finding.fix.reset();
      result.diagnoses.push_back({std::move(finding)});
    }
    unchecked.insert(verdict.unchecked.begin(), verdict.unchecked.end());
  }
  result.unchecked.assign(unchecked.begin(), unchecked.end());
  return result;
}

}  // namespace appset::plugin
