#include "repository/expansion/expander.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "files/parallel.hpp"
#include "model/as_stored.hpp"
#include "model/installation.hpp"
#include "repository/expansion/inference.hpp"
#include "repository/expansion/invalid_spec.hpp"

namespace appset::repository {
namespace {

using Job = std::pair<const Installation*, DeployedApplication*>;

bool has_unknown_source(const DeployedApplication& application) {
  const auto is_unknown = [&](const char* field) { return !application.generated->knows({"spec", field}); };
  return application.generated &&
         std::ranges::any_of(std::array{"source", "sources", "sourceHydrator", "destination"}, is_unknown);
}

manifests::Result manifests_of(const DeployedApplication& application, const Installation& installation,
                               Builder& builder) {
  const auto& object = *application.object;
  if (has_unknown_source(application)) {
    return {.problems = {{manifests::Problem::Kind::unsupported,
                          "its set's template gives it another source or destination each time",
                          {"spec"}}}};
  }
  if (auto problem = invalid_spec(object, installation)) return {.problems = {*std::move(problem)}};
  const auto argo = model::installation_for(installation.world, object.ns());
  return builder.build(*as_stored(application.object, argo.version), argo);
}

void run(std::vector<Job> jobs, Builder& builder, const Expander::Progress& progress) {
  std::erase_if(jobs, [](const Job& job) { return job.second->manifests != nullptr; });
  std::atomic<std::size_t> built = 0;
  files::for_each_in_parallel(
      jobs.size(),
      [&](std::size_t index) {
        const auto [installation, application] = jobs[index];
        application->manifests =
            std::make_shared<manifests::Result>(manifests_of(*application, *installation, builder));
        if (progress) progress(++built, jobs.size());
      },
      1);
}

/// The configuration's installations hold for its own folder, not for a part of it or for single files.
bool is_configured(const ExpansionInput& input, const Configuration& configuration) {
  return !configuration.installations.empty() &&
         std::ranges::any_of(input.paths, [&](const std::string& path) {
           std::error_code absent;
           return std::filesystem::equivalent(path, configuration.folder, absent);
         });
}

Traversal traverse_configured(const Background& background, const ExpansionInput& input,
                              TraversalCache& cache) {
  const auto& configured = background.configured;
  auto candidates = configured_candidates(configured, input, cache.expander);
  std::vector<const Candidate*> members;
  for (auto& candidate : candidates) {
    if (candidate.source) build_entry_point(candidate, cache.expander.builder);
    members.push_back(&candidate);
  }
  auto traversal = traverse(members, background, cache);
  traversal.installation.name = configured.name;
  return traversal;
}

/// After its first entry point, or its first file where a folder holds several installations.
void name_installations(std::deque<Installation>& installations) {
  std::map<std::string, int> times_used;
  for (const auto& installation : installations) ++times_used[installation.entry_points.front().name];
  for (auto& installation : installations) {
    const auto& first = installation.entry_points.front();
    installation.name = first.name;
    if (times_used[first.name] > 1 && first.tool == manifests::Tool::directory && !first.reach.files.empty())
      installation.name = first.reach.files.front().repository->name_of(first.reach.files.front().path);
  }
}

}  // namespace

Expander::Expander(Repositories& its_repositories, Builder& its_builder,
                   const Configuration& its_configuration, Render its_render, Progress progress)
    : repositories(its_repositories),
      builder(its_builder),
      configuration(its_configuration),
      render(std::move(its_render)),
      progress_(std::move(progress)) {}

Expansion Expander::expand(ExpansionInput input, Builds builds) const {
  drop_excluded(input, *this);
  const auto secret_sources = encrypted_secrets(input.files.skipped);
  const auto version_signs = find_version_signs(input, *this);
  TraversalCache cache(*this);
  std::vector<Traversal> traversals;
  const bool follows_configuration = is_configured(input, configuration);
  if (follows_configuration) {
    for (const auto& configured : configuration.installations) {
      const Background background{configured, input.cluster, false, secret_sources, version_signs};
      traversals.push_back(traverse_configured(background, input, cache));
    }
  } else {
    auto candidates = find_candidates(input, *this, cache.argo_files);
    const bool is_all_named = std::ranges::none_of(
        input.paths, [](const std::string& path) { return std::filesystem::is_directory(path); });
    const Background background{
        configuration.common, input.cluster, input.takes_named_files_for_all && is_all_named,
        secret_sources,       version_signs, builds == Builds::all};
    traversals = infer_installations(candidates, background, cache);
  }

  Expansion expansion{std::move(input.files)};
  std::set<std::string> limits;
  for (auto& traversal : traversals) {
    expansion.installations.push_back(std::move(traversal.installation));
    limits.merge(traversal.limits_reached);
  }
  expansion.limits_reached.assign(limits.begin(), limits.end());
  if (!follows_configuration) name_installations(expansion.installations);

  if (builds == Builds::all) {
    std::vector<Job> jobs;
    for (auto& installation : expansion.installations) {
      for (auto& application : installation.applications) jobs.emplace_back(&installation, &application);
    }
    run(std::move(jobs), builder, progress_);
  }
  return expansion;
}

void Expander::build(const Installation& installation,
                     std::span<DeployedApplication* const> applications) const {
  std::vector<Job> jobs;
  jobs.reserve(applications.size());
  for (auto* application : applications) jobs.emplace_back(&installation, application);
  run(std::move(jobs), builder, progress_);
}

}  // namespace appset::repository
