#pragma once

#include <cstddef>
#include <vector>

#include "model/object.hpp"
#include "model/status_resources.hpp"

// What an Application's status says that it has to lose.
namespace appset::deletion {

using model::claim_kind;
using model::Resource;
using model::resources_of;

/// Those that the Application's sync is to prune. A sync of chosen resources prunes only those.
std::vector<Resource> prunes_of(const model::Object& application);

std::size_t claims_among(const std::vector<Resource>& resources);

/// Whether it deploys a claim or a StatefulSet.
bool holds_data(const model::Object& application);

}  // namespace appset::deletion
