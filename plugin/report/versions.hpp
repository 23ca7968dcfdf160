#pragma once

#include <string>
#include <string_view>

#include "document/value.hpp"
#include "model/version.hpp"

// Which version of Argo CD was taken, and why.
namespace appset::plugin {

/// One printable line, such as "3.1 in namespace argocd, from the cluster's CRDs".
std::string describe(const model::VersionRange& version, std::string_view argo_namespace);

/// A list, with an item for each Argo CD.
document::Value versions_as_json(const model::VersionsByNamespace& versions);

}  // namespace appset::plugin
