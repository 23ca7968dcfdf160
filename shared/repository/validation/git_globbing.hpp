#pragma once

#include <optional>
#include <string>

#include "repository/expansion/expander.hpp"

namespace appset::repository {

/// A line that says so, if a set's Applications depend on how git file patterns match, and neither the input
/// nor the user says how they do.
std::optional<std::string> doubt_about_globbing(const DeployedSet& set, const Installation& installation,
                                                const Expander::Render& render);

}  // namespace appset::repository
