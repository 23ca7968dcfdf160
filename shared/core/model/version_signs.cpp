#include "model/version_signs.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>

#include <fmt/format.h>

#include "model/differences.hpp"
#include "model/fields.hpp"
#include "model/version_records.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

using document::Value;

bool names_controller(std::string_view name) {
  return name.ends_with("applicationset-controller") || name.ends_with("application-controller");
}

std::optional<VersionRange> version_of_image(std::string_view image, std::string_view source) {
  image = image.substr(0, image.find('@'));
  const auto colon = image.rfind(':');
  if (colon == std::string_view::npos || !is_argo_cd_image(image.substr(0, colon))) return std::nullopt;
  return parse_version(image.substr(colon + 1), source);
}

std::string place_of(const Object& object) {
  if (object.source()) return object.source()->name();
  return fmt::format("{} {}/{}", object.kind(), object.ns(), object.name());
}

std::optional<VersionRange> version_for_operator(const Object& resource) {
  const auto image = resource.spec()["image"].text();
  if (!image.empty() && !is_argo_cd_image(image)) return std::nullopt;
  return parse_version(resource.spec()["version"].text(), "the ArgoCD resource in " + place_of(resource));
}

bool has_property(const Value& schema, std::string_view field) {
  const auto* inner = &schema;
  for (auto key : text::split(field, '.')) {
    const bool is_list = key.ends_with("[]");
    if (is_list) key.remove_suffix(2);
    inner = &(*inner)["properties"][key];
    if (is_list) inner = &(*inner)["items"];
  }
  return inner->is_map();
}

bool is_argo_cd_definition(const Object& object) {
  return object.is("apiextensions.k8s.io", "CustomResourceDefinition") &&
         text::is_one_of(object.name(), {"applications.argoproj.io", "applicationsets.argoproj.io",
                                         "appprojects.argoproj.io"});
}

std::optional<VersionRange> version_of_definitions(const std::vector<ObjectPtr>& definitions) {
  const auto schema_of = [&](std::string_view kind) -> const Value& {
    static const Value none;
    for (const auto& each : definitions) {
      if (each->spec()["names"]["kind"] == kind)
        return each->spec()["versions"].item(0)["schema"]["openAPIV3Schema"];
    }
    return none;
  };
  return version_of_schemas(schema_of, "the CRD in " + place_of(*definitions.front()));
}

}  // namespace

bool is_argo_cd_image(std::string_view name) {
  return name == "argoproj/argocd" || name.ends_with("/argoproj/argocd");
}

std::optional<VersionRange> version_of_controller(const Object& workload) {
  if (!workload.is("apps", "Deployment") && !workload.is("apps", "StatefulSet")) return std::nullopt;
  for (const auto& container : workload.spec()["template"]["spec"]["containers"].items()) {
    if (!names_controller(container["name"].text())) continue;
    if (auto version = version_of_image(container["image"].text(), "the image of " + place_of(workload)))
      return version;
  }
  return std::nullopt;
}

std::optional<VersionRange> version_of_schemas(const SchemaOfKind& schema_of, std::string_view source) {
  // The newest marker that may be there, though we cannot look.
  const Marker* unseen = nullptr;
  for (const auto& marker : schema_markers()) {
    const auto& schema = schema_of(marker.kind);
    if (has_property(schema, marker.field)) {
      return parse_version_range(
          fmt::format("{} to {}", marker.since.text(), (unseen ? *unseen : marker).since.text()), source);
    }
    if (schema["properties"]["spec"]["properties"].is_map()) {
      unseen = nullptr;
    } else if (!unseen) {
      unseen = &marker;
    }
  }
  return std::nullopt;
}

std::optional<VersionRange> version_of_statuses(const World& world) {
  const auto sets = world.all(Role::application_set);
  const auto applications = world.all(Role::application);
  for (const auto& marker : status_markers()) {
    const auto has_it = [&](const ObjectPtr& each) { return !fields_at(each->root(), marker.field).empty(); };
    if (std::ranges::none_of(marker.kind == "Application" ? applications : sets, has_it)) continue;
    return parse_version_range(fmt::format("{} or newer", marker.since.text()),
                               fmt::format("the {} of an {}", marker.field, marker.kind));
  }
  return std::nullopt;
}

std::vector<VersionSign> version_signs_in(std::span<const ObjectPtr> objects) {
  std::vector<VersionSign> signs;
  std::map<std::filesystem::path, std::vector<ObjectPtr>> definitions_by_folder;
  for (const auto& object : objects) {
    if (object->role() != Role::other) continue;
    const auto version =
        object->is("argoproj.io", "ArgoCD") ? version_for_operator(*object) : version_of_controller(*object);
    if (version) signs.push_back({version_record(Evidence::image, *version), object});
    if (is_argo_cd_definition(*object))
      definitions_by_folder[std::filesystem::path(place_of(*object)).parent_path()].push_back(object);
  }
  for (const auto& [folder, definitions] : definitions_by_folder) {
    if (const auto version = version_of_definitions(definitions))
      signs.push_back({version_record(Evidence::vendored_schema, *version), definitions.front()});
  }
  return signs;
}

}  // namespace appset::model
