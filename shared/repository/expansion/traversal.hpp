#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "repository/expansion/candidates.hpp"
#include "repository/expansion/installation_world.hpp"
#include "repository/expansion/traversal_cache.hpp"

namespace appset::repository {

struct Traversal {
  Installation installation;
  /// The files of Argo CD objects that are deployed to its own cluster, each with the candidate that leads to
  /// it.
  std::vector<std::pair<const Candidate*, Reach::File>> deployed_files;
  /// The candidates that lead to an Application which deploys other sets or Applications.
  std::set<const Candidate*> with_children;
  /// Whether two candidates give one name to different objects, in a way that only separate installations
  /// explain.
  bool has_clash = false;
  /// Whether any name is given twice, even to equal objects.
  bool has_repeat = false;
  /// Whether the chart argo-cd in it shows a version.
  bool has_chart_version = false;
  std::set<std::string> limits_reached;
};

/// Follows the candidates, which are built, to every Argo CD object below them. It builds only the
/// Applications that may deploy more.
Traversal traverse(std::span<const Candidate* const> candidates, const Background& background,
                   TraversalCache& cache);

}  // namespace appset::repository
