#pragma once

#include <set>
#include <string>

#include "model/world.hpp"

namespace appset::repository {

/// If an Argo CD is newer in the later World: a line for each default that this changes, and that no
/// Application's change shows.
std::set<std::string> defaults_changed_by_upgrade(const model::World& before, const model::World& after);

}  // namespace appset::repository
