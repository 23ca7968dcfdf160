#include "repository/configuration/chart_values.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "model/differences.hpp"
#include "model/version_signs.hpp"
#include "repository/configuration/objects.hpp"

namespace appset::repository {
namespace {

using document::Value;

/// The chart leaves out an empty entry of argocd-cm. Null removes a default, as anywhere in Helm's values.
void set_entries(Value& data, const Value& entries) {
  for (const auto& entry : entries.members()) {
    if (entry.key == "create" || entry.key == "annotations") continue;
    if (entry.value.is_null() || entry.value == "") {
      data.erase(entry.key);
    } else {
      data.set(entry.key, as_text(entry.value));
    }
  }
}

bool is_created(const Value& section) {
  return section["create"] != false;
}

std::string_view text_or(const Value& value, std::string_view fallback) {
  return value.text().empty() ? fallback : value.text();
}

/// Older charts have a list of clusters with a `name` each, and newer ones a map.
Value::Map by_name(const Value& collection) {
  Value::Map named(collection.members().begin(), collection.members().end());
  for (const auto& item : collection.items()) named.push_back({std::string(item["name"].text()), item});
  std::erase_if(named, [](const auto& member) { return member.key.empty() || !member.value.is_map(); });
  return named;
}

}  // namespace

std::vector<model::ObjectPtr> settings_in_chart_values(const Value& values, std::string_view ns,
                                                       std::string_view chart_version) {
  ns = text_or(values["namespaceOverride"], ns);
  const auto& configs = values["configs"];
  std::vector<model::ObjectPtr> objects;
  if (is_created(configs["cm"])) {
    auto data = Value::map({{"application.instanceLabelKey", "argocd.argoproj.io/instance"}});
    set_entries(data, values["server"]["config"]);  // Its place in older charts.
    set_entries(data, configs["cm"]);
    objects.push_back(settings_config_map(settings_name, ns, std::move(data)));
  }
  if (is_created(configs["params"])) {
    auto data = Value::map();
    if (const auto release = model::chart_release(chart_version); release && release->sets_controller_policy)
      data.set("applicationsetcontroller.policy", "sync");
    set_entries(data, configs["params"]);
    objects.push_back(settings_config_map(parameters_name, ns, std::move(data)));
  }
  for (const auto& cluster : by_name(configs["clusterCredentials"])) {
    const auto name = fmt::format("{}-cluster-{}", text_or(values["nameOverride"], "argocd"), cluster.key);
    objects.push_back(cluster_secret(name, ns, cluster.key, cluster.value));
  }
  return objects;
}

std::optional<model::VersionRange> version_in_chart_values(const Value& values,
                                                           std::string_view chart_version) {
  const auto& image = values["global"]["image"];
  if (const auto tag = image["tag"].text(); !tag.empty()) {
    if (image["repository"].is_string() && !model::is_argo_cd_image(image["repository"].text()))
      return std::nullopt;
    return model::parse_version(tag.substr(0, tag.find('@')),
                                "global.image.tag in the values of the chart argo-cd");
  }
  const auto release = model::chart_release(chart_version);
  if (!release) return std::nullopt;
  return model::parse_version_range(release->argo_cd,
                                    fmt::format("version {} of the chart argo-cd", chart_version));
}

}  // namespace appset::repository
