#include "repository/expansion/kustomization_graph.hpp"

#include <algorithm>

#include "manifests/file_tree.hpp"
#include "manifests/kustomization.hpp"
#include "repository/expansion/environments.hpp"

namespace appset::repository {
namespace {

constexpr int deepest_nesting = 200;

}  // namespace

std::string KustomizationGraph::file_in(const std::string& folder) const {
  for (const auto name : manifests::kustomization_names) {
    if (auto path = manifests::joined(folder, name); repository_->find(path)) return path;
  }
  return {};
}

Mention KustomizationGraph::add(const std::string& folder) {
  const auto file = file_in(folder);
  if (file.empty() || depth_ == deepest_nesting) return Mention::nothing;
  if (const auto [known, is_new] = mentions_.try_emplace(folder); !is_new) return known->second;

  const auto kustomization = yaml_of(*repository_, file);
  auto most = Mention::nothing;
  ++depth_;
  for (const auto* list : {"resources", "bases", "components"}) {
    for (const auto& entry : kustomization[list].items())
      most = std::max(most, include(path_in(folder, entry.text())));
  }
  --depth_;
  const auto home = kustomization["helmGlobals"]["chartHome"].text();
  for (const auto& chart : kustomization["helmCharts"].items()) {
    most = std::max({most, argo_files_.in(repository_, file),
                     include_chart(folder, path_in(folder, home.empty() ? "charts" : home), chart)});
  }
  // One that does not parse lists nothing, yet must not pass for one that deploys nothing.
  if (!kustomization.is_map()) {
    for (const auto& entry : repository_->below(folder))
      most = std::max(most, argo_files_.in(repository_, entry.path));
  }
  if (kustomization["kind"].text() == "Component") included_.insert(folder);
  return mentions_[folder] = most;
}

Mention KustomizationGraph::include(const std::string& path) {
  const auto resolved = repository_->resolve(path);
  const auto* target = std::get_if<std::string>(&resolved);
  if (!target) return Mention::nothing;
  included_.insert(path);
  included_.insert(*target);
  return std::max(add(*target), argo_files_.in(repository_, *target));
}

Mention KustomizationGraph::include_chart(const std::string& folder, const std::string& home,
                                          const document::Value& chart) {
  const auto local = path_in(home, chart["name"].text());
  included_.insert(local);
  auto most = Mention::nothing;
  for (const auto& entry : repository_->below(local))
    most = std::max(most, argo_files_.in(repository_, entry.path));
  const auto gives_applications = [&](const document::Value& file) {
    return argo_files_.in(repository_, path_in(folder, file.text())) == Mention::sets_or_applications;
  };
  const bool has_values = gives_applications(chart["valuesFile"]) ||
                          std::ranges::any_of(chart["additionalValuesFiles"].items(), gives_applications);
  return has_values ? Mention::sets_or_applications : most;
}

bool KustomizationGraph::surrounds(const std::string& folder) {
  if (const auto known = surrounded_.find(folder); known != surrounded_.end()) return known->second;
  const bool answer = file_in(folder).empty() ? !folder.empty() && surrounds(manifests::parent_of(folder))
                                              : add(folder) == Mention::sets_or_applications;
  return surrounded_[folder] = answer;
}

}  // namespace appset::repository
