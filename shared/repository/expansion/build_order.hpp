#pragma once

#include <span>
#include <vector>

#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/candidates.hpp"

namespace appset::repository {

/// Sorts kustomizations and charts, which have their reach, into rounds. Each comes after those that seem to
/// deploy it, and so may never need a build of its own. The order saves time, and decides nothing.
std::vector<std::vector<const Candidate*>> in_build_order(std::span<const Candidate* const> sources,
                                                          ArgoFiles& argo_files);

}  // namespace appset::repository
