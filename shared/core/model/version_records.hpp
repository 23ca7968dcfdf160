#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/version.hpp"
#include "model/world.hpp"

// What a World has learnt of its Argo CDs' versions. Each piece is an object in it, so that it is copied
// with the World. Installation::version is the outcome.
namespace appset::model {

/// The strongest first.
enum class Evidence {
  upgrade,  ///< What `diff` is asked to suppose.
  flag,
  configuration,
  policy,
  recording,  ///< What was taken when a dump or a recording was made.
  label,      ///< On argocd-cm, and so never recorded.
  controller,
  served_schema,
  kustomized_image,
  image,
  remote_base,
  vendored_schema,
  chart,  ///< Its values, or its own version.
  vendored_chart,
  status,
};

/// An object for World::put: about one Argo CD, or with no namespace about all. Records of one kind that
/// disagree give the range that covers them.
ObjectPtr version_record(Evidence evidence, const VersionRange& version,
                         std::string_view argo_namespace = {});
bool is_version_record(const Object& object);

/// Replaces all records of one kind.
void set_versions(World& world, Evidence evidence, const VersionsByNamespace& versions);

/// Adds the records of another World, but for an upgrade that is supposed there.
void copy_versions(const World& from, World& to);

/// What the community chart writes on argocd-cm, which may be null.
std::optional<VersionRange> labelled_version(const ObjectPtr& settings);

/// By the strongest evidence. `settings` is that namespace's argocd-cm, or null.
VersionRange version_in(const World& world, std::string_view argo_namespace, const ObjectPtr& settings);

/// That of each Argo CD in the World.
VersionsByNamespace versions_in(const World& world);

/// As reports and stored files hold a version. One that is only assumed has a null `source`.
document::Value to_value(const VersionRange& version);
/// Nothing for one that was only assumed, or cannot be read.
std::optional<VersionRange> version_from(const document::Value& value);

/// The namespaces of a World's Argo CDs. If nothing shows one, the usual namespace.
std::vector<std::string> argo_namespaces(const World& world);

}  // namespace appset::model
