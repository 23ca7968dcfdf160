#include "kube/versions.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "model/differences.hpp"
#include "model/version_records.hpp"
#include "model/version_signs.hpp"
#include "text/strings.hpp"

namespace appset::kube {
namespace {

using document::Value;
using model::Evidence;
using model::VersionRange;

/// Nothing if it is not there, or we may not read it.
std::optional<VersionRange> version_of_controller(Client& client, const std::string& ns,
                                                  const std::stop_token& stop) {
  const Resource deployments{"apps/v1", "Deployment", "deployments"};
  try {
    auto found = client.get(deployments, ns, "argocd-applicationset-controller", stop);
    return found ? model::version_of_controller(model::Object(*std::move(found))) : std::nullopt;
  } catch (const Error& error) {
    if (error.cause() != Error::Cause::forbidden && error.cause() != Error::Cause::no_resource) throw;
    return std::nullopt;
  }
}

std::string schema_name(std::string_view kind) {
  return fmt::format("io.argoproj.v1alpha1.{}", kind);
}

/// The whole document has megabytes, of which only the markers are kept.
document::FieldMask marker_fields() {
  document::FieldMask mask;
  for (const auto& marker : model::schema_markers()) {
    const auto path = text::replace_all(text::replace_all(marker.field, ".", ".properties."), "[]", ".items");
    auto& schema = mask.add("components.schemas").add_key(schema_name(marker.kind));
    schema.add(fmt::format("properties.{}.type", path));
    // This shows whether the kind has a schema at all.
    schema.add("properties.spec.properties.type");
  }
  return mask;
}

std::optional<VersionRange> version_of_served_schemas(Client& client, const std::stop_token& stop) {
  const auto document = client.get_path("/openapi/v3/apis/argoproj.io/v1alpha1", marker_fields(), stop);
  const auto& schemas = document["components"]["schemas"];
  return model::version_of_schemas(
      [&](std::string_view kind) -> const Value& { return schemas[schema_name(kind)]; },
      "the cluster's CRDs");
}

model::VersionsByNamespace for_all(std::optional<VersionRange> version) {
  if (!version) return {};
  return {{"", *std::move(version)}};
}

}  // namespace

void find_versions(Client& client, model::World& world, std::span<const std::string> argo_namespaces,
                   const std::stop_token& stop) {
  set_versions(world, Evidence::status, for_all(version_of_statuses(world)));
  try {
    model::VersionsByNamespace by_image;
    bool needs_schemas = false;
    for (const auto& ns : argo_namespaces) {
      if (labelled_version(world.find(model::Role::settings, ns, "argocd-cm"))) continue;
      auto version = version_of_controller(client, ns, stop);
      needs_schemas = needs_schemas || !version;
      if (version) by_image.emplace(ns, *std::move(version));
    }
    set_versions(world, Evidence::controller, by_image);
    if (needs_schemas)
      set_versions(world, Evidence::served_schema, for_all(version_of_served_schemas(client, stop)));
  } catch (const Error&) {
    // `version` and `doctor` say what was taken instead.
    return;
  }
}

}  // namespace appset::kube
