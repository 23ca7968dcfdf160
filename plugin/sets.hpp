#pragma once

#include <string>
#include <vector>

#include "model/object.hpp"

namespace appset::plugin {

/// The ApplicationSets of that name; with no name, all of them. Throws UsageError if there is none.
std::vector<model::ObjectPtr> sets_named(const std::string& name,
                                         const std::vector<model::Manifest>& manifests);

/// Also throws if several namespaces have one, unless one of them is `preferred_namespace`.
model::ObjectPtr set_named(const std::string& name, const std::vector<model::Manifest>& manifests,
                           const std::string& preferred_namespace);

}  // namespace appset::plugin
