#pragma once

#include <optional>
#include <string_view>

#include "model/object.hpp"
#include "model/version.hpp"

// Sync options, which an Application lists and a resource has in an annotation.
namespace appset::sync {

/// `option` is whole, as in "CreateNamespace=true".
bool application_has_option(const model::Object& application, std::string_view option);
bool resource_has_option(const model::Object& resource, std::string_view option);

/// The value of the option "Prune" or "Delete" that counts for a resource: its own, or else the
/// Application's. One that this version may ignore protects nothing, and is left out.
std::optional<std::string_view> option_value(const model::Object& application, const model::Object& resource,
                                             std::string_view name, const model::VersionRange& version);

bool is_automated(const model::Object& application);
bool prunes_automatically(const model::Object& application);

/// The way that a resource is written to the cluster.
struct ApplyMethod {
  bool server_side = false;
  bool replaces = false;
  /// Whether it is deleted and created again where the update is refused.
  bool recreates = false;

  /// Whether kubectl keeps a copy of the whole object in an annotation.
  bool is_client_side() const { return !server_side && !replaces; }
};

/// `live` is the resource as it was applied before, or null.
ApplyMethod apply_method(const model::Object& application, const model::Object& resource,
                         const model::Object* live = nullptr);

}  // namespace appset::sync
