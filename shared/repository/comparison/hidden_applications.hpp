#pragma once

#include <vector>

#include "diff/report.hpp"
#include "repository/comparison/possible_reach.hpp"
#include "repository/comparison/side.hpp"

namespace appset::repository {

/// A remote chart, a plugin or Jsonnet may give Applications that cannot be seen, and those may read any
/// folder. There is a remark for each such entry point or Application whose files name the checkout as a
/// source, if the change touches manifests that nothing known reads.
std::vector<diff::Remark> remarks_on_hidden_applications(const Side& before, const Side& after,
                                                         PossibleReach& reach);

}  // namespace appset::repository
