#include "plugin/commands/change/sides.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "model/installation.hpp"

namespace appset::plugin {
namespace {

using model::Role;

/// An upgrade concerns all that an Argo CD holds, and not only what the files name. `ns` is one of the
/// namespaces that it serves, or empty for every Argo CD.
void add_installation(const model::World& cluster, const std::string& ns, files::Manifests& files) {
  std::set<model::ObjectKey> named;
  for (const auto& manifest : files.manifests) named.insert(manifest.object->key());
  const auto home = installation_for(cluster, ns).ns;
  for (const auto role : {Role::settings, Role::project, Role::application_set, Role::application}) {
    for (const auto& each : cluster.namespaces_with(role)) {
      if (!ns.empty() && installation_for(cluster, each).ns != home) continue;
      for (auto& object : cluster.all(role, each)) {
        if (!named.contains(object->key()) && object->owning_set().empty() && !object->terminating())
          files.manifests.push_back({std::move(object)});
      }
    }
  }
}

}  // namespace

void EarlierSide::declare(Flags& flags) {
  flags.repeated("--from", paths_, "PATH", "Compare with these files and not with the cluster; repeatable");
  flags.option("--from-rev", revision_, "REVISION",
               "Compare with the same paths at a git revision, or at its merge base with HEAD");
  flags.flag("--no-merge-base", is_exact_,
             "With --from-rev: take the revision itself even if HEAD has diverged");
  flags.option("--to-argocd-version", later_version_, "X.Y[.Z]",
               "Also upgrade Argo CD to this; with no --from or --from-rev, change nothing else, and with no "
               "-f, upgrade the cluster's");
  flags.repeated("--from-repo", repositories_, "URL=DIR",
                 "As --repo, for the side of --from alone; repeatable");
}

Sides EarlierSide::open(const Input& input, const ExpansionOptions& options, Console& console) const {
  const bool by_revision = !revision_.empty();
  if (!input.from_files() && (later_version_.empty() || by_revision || !paths_.empty()))
    throw UsageError("name the changed files with -f");
  if (by_revision && !paths_.empty()) throw UsageError("give --from or --from-rev, not both");
  if (std::ranges::count(paths_, "-") > 0 && std::ranges::count(input.paths(), "-") > 0)
    throw UsageError("standard input can be only one of the sides");
  if (is_exact_ && !by_revision) throw UsageError("--no-merge-base goes with --from-rev");

  const bool only_upgrades =
      !later_version_.empty() && !by_revision && paths_.empty() && !input.uses_cluster();
  if (only_upgrades && std::ranges::count(input.paths(), "-") > 0)
    throw UsageError("--to-argocd-version reads the input twice, so it cannot be standard input");
  const auto& earlier_paths = by_revision || only_upgrades ? input.paths() : paths_;

  const auto ns = input.fallback_namespace();
  const repository::BaseRevision base{revision_, is_exact_};
  Sides sides{by_revision
                  ? repository::load_compared_files(input.paths(), base, options.generators.network(), ns)
                  : repository::ComparedFiles{files::load_manifests(earlier_paths, ns),
                                              files::load_manifests(input.paths(), ns)},
              earlier_paths};
  for (const auto& note : sides.files.notes) console.print_note(note);

  const bool is_live = input.uses_cluster() || sides.earlier_paths.empty();
  auto cluster = is_live ? input.load_cluster(console) : Loaded{.world = model::World()};
  // The listing fetched the clusterDecisionResource objects that the live sets name. The new sets may name
  // others.
  cluster.world_has_decisions = false;
  auto earlier_options = options;
  earlier_options.generators = options.generators.preferring(repositories_, paths_);
  sides.before =
      earlier_options.open(input, cluster, console, by_revision ? std::optional(base) : std::nullopt);
  auto later_options = options;
  if (!later_version_.empty())
    later_options.suppose_upgrade(parse_argocd_version("--to-argocd-version", later_version_));
  sides.after = later_options.open(input, cluster, console,
                                   by_revision ? std::optional(repository::BaseRevision{}) : std::nullopt);
  if (is_live && !later_version_.empty())
    add_installation(cluster.world, input.cluster_namespace(), sides.files.after);
  sides.after->builder->share_tools_with(*sides.before->builder);
  for (const auto& [checkout, before, after] : sides.files.checkouts) {
    sides.before->expander->repositories.set_checkout(checkout, before);
    sides.after->expander->repositories.set_checkout(checkout, after);
  }
  if (is_live) sides.cluster = std::make_unique<model::World>(std::move(cluster.world));
  return sides;
}

}  // namespace appset::plugin
