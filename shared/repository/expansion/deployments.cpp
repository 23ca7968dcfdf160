#include "repository/expansion/deployments.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "model/application_view.hpp"

namespace appset::repository {
namespace {

/// Such an annotation means nothing to kubectl.
bool is_workload_with_sync_annotation(const manifests::Resource& resource) {
  constexpr std::array keys{"argocd.argoproj.io/sync-wave", "argocd.argoproj.io/sync-options",
                            "argocd.argoproj.io/hook"};
  return !is_argo_object(*resource.object) && std::ranges::any_of(keys, [&](const char* key) {
    return resource.object->annotations().find(key) != nullptr;
  });
}

bool only_installs_charts(const DeployedApplication& application) {
  return !application.parent &&
         std::ranges::none_of(model::ApplicationView(application.object->spec()).sources(),
                              [](const model::SourceView& source) { return source.chart().empty(); });
}

/// Workloads that are written for Argo CD to sync, beside which an Application brings a chart that they need.
bool is_component(const Candidate& candidate, const Installation& alone) {
  return candidate.source && alone.sets.empty() && !alone.applications.empty() &&
         std::ranges::all_of(alone.applications, only_installs_charts) &&
         std::ranges::any_of(candidate.entry_point.manifests->resources, is_workload_with_sync_annotation);
}

}  // namespace

Deployments::Deployments(std::span<const Candidate> candidates) : candidates_(candidates) {
  by_path_.reserve(candidates.size());
  for (const auto& candidate : candidates) {
    if (!candidate.is_named()) by_path_.emplace(candidate.file.path, &candidate);
  }
}

void Deployments::add(const Candidates& traversed, const Traversal& traversal) {
  for (const auto& [deployer, file] : traversal.deployed_files) {
    const auto [first, last] = by_path_.equal_range(file.path);
    for (const auto* deployed : std::ranges::subrange(first, last) | std::views::values) {
      // A file is the same at every revision: a parent that is pinned to an old one still deploys it.
      if (deployed != deployer && deployed->file.repository->directory() == file.repository->directory())
        deployers_[deployed].insert(deployer);
    }
  }
  roots_.insert(traversal.with_children.begin(), traversal.with_children.end());
  if (traversed.size() == 1 && is_component(*traversed.front(), traversal.installation))
    components_.insert(traversed.front());
}

Candidates Deployments::outermost() const {
  // Where the repository has a root, a component that it does not reach is not deployed yet.
  auto dropped = roots_.empty() ? std::set<const Candidate*>() : components_;
  for (const auto& candidate : candidates_) {
    if (candidate.is_left_out && !roots_.contains(&candidate)) dropped.insert(&candidate);
  }
  for (const auto& candidate : std::views::reverse(candidates_)) {
    if (is_deployed(candidate) && has_deployer(candidate, dropped)) dropped.insert(&candidate);
  }
  Candidates kept;
  for (const auto& candidate : candidates_) {
    if (!dropped.contains(&candidate)) kept.push_back(&candidate);
  }
  return kept;
}

bool Deployments::has_deployer(const Candidate& candidate, const std::set<const Candidate*>& dropped) const {
  std::set seen{&candidate};
  for (Candidates ahead{&candidate}; !ahead.empty();) {
    const auto deployers = deployers_.find(ahead.back());
    ahead.pop_back();
    if (deployers == deployers_.end()) continue;
    for (const auto* deployer : deployers->second) {
      if (!seen.insert(deployer).second) continue;
      if (!dropped.contains(deployer)) return true;
      ahead.push_back(deployer);
    }
  }
  return false;
}

}  // namespace appset::repository
