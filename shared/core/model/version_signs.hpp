#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/version.hpp"
#include "model/world.hpp"

// What shows the version of an Argo CD. Each `source` is as VersionRange::source.
namespace appset::model {

/// Whether it is Argo CD's own image, from any registry, without a tag. Another name is a vendor's, or a
/// build of the user's, and its tags may be numbered in any way.
bool is_argo_cd_image(std::string_view name);

/// By the image of a Deployment or StatefulSet, if that runs one of Argo CD's controllers. Others use the
/// image only for its command-line program, at any version.
std::optional<VersionRange> version_of_controller(const Object& workload);

using SchemaOfKind = std::function<const document::Value&(std::string_view kind)>;

/// The minor version of the newest marker in the OpenAPI schemas of Argo CD's kinds. If a kind has no
/// schema, it is the range that the others leave open.
std::optional<VersionRange> version_of_schemas(const SchemaOfKind& schema_of, std::string_view source);

/// The oldest version that could have written the status of the World's sets and Applications.
std::optional<VersionRange> version_of_statuses(const World& world);

struct VersionSign {
  ObjectPtr record;  ///< For World::put.
  ObjectPtr shown_by;
};

/// What manifests in files show: controllers, the operator's resource, and CRDs.
std::vector<VersionSign> version_signs_in(std::span<const ObjectPtr> objects);

}  // namespace appset::model
