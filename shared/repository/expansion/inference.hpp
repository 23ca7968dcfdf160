#pragma once

#include <vector>

#include "repository/expansion/traversal.hpp"

namespace appset::repository {

/// Finds the entry points among the candidates, building those that it must, and expands them into separate
/// installations.
std::vector<Traversal> infer_installations(std::vector<Candidate>& candidates, const Background& background,
                                           TraversalCache& cache);

/// Gives a kustomization or a chart its manifests and its reach.
void build_entry_point(Candidate& candidate, Builder& builder);

}  // namespace appset::repository
