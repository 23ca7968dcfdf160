#include "repository/expansion/community_charts.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>

#include "document/patch.hpp"
#include "document/read.hpp"
#include "document/write.hpp"
#include "files/kustomize.hpp"
#include "manifests/file_tree.hpp"
#include "model/application_view.hpp"
#include "model/kind_meant.hpp"
#include "model/version_records.hpp"
#include "repository/append.hpp"
#include "repository/configuration/chart_values.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/environments.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using document::Value;
using Objects = std::vector<model::ObjectPtr>;

bool is_community_chart(std::string_view name) {
  return name == "argo-cd" || name == "argocd-apps";
}

void lay_over(Value& values, const Value& more) {
  if (more.is_map()) apply_merge_patch(values, more);
}

model::ObjectPtr object_from(std::string_view kind, std::string_view name, const Value& item,
                             std::string_view ns) {
  auto metadata = Value::map({{"name", name}});
  auto spec = Value::map();
  for (const auto& [key, value, span] : item.members()) {
    if (key == "additionalLabels") {
      metadata.set("labels", value);
    } else if (key == "additionalAnnotations") {
      metadata.set("annotations", value);
    } else if (key == "namespace" || key == "finalizers") {
      metadata.set(key, value);
    } else if (key != "name") {
      spec.set(key, value);
    }
  }
  return std::make_shared<model::Object>(Value::map({{"apiVersion", model::argo_api_version},
                                                     {"kind", kind},
                                                     {"metadata", std::move(metadata)},
                                                     {"spec", std::move(spec)}}),
                                         ns);
}

/// Version 1 of argocd-apps takes lists, and version 2 maps by name.
void add_items(Objects& objects, std::string_view kind, const Value& items, std::string_view ns) {
  for (const auto& item : items.items()) objects.push_back(object_from(kind, item["name"].text(), item, ns));
  for (const auto& [name, item, span] : items.members()) {
    if (item.is_map()) objects.push_back(object_from(kind, name, item, ns));
  }
}

Objects in_dependencies(const FileView& repository, const std::string& chart, const Value& overrides,
                        std::string_view ns) {
  const auto description = yaml_of(repository, path_in(chart, "Chart.yaml"));
  auto values = yaml_of(repository, path_in(chart, "values.yaml"));
  lay_over(values, overrides);
  Objects objects;
  for (const auto& dependency : description["dependencies"].items()) {
    const auto name = dependency["name"].text();
    const auto& own = values[dependency.find("alias") ? dependency["alias"].text() : name];
    const bool is_off = dependency.find("condition") && own["enabled"] == Value(false);
    if (!is_off) append(objects, objects_in_values(name, dependency["version"].text(), own, ns));
  }
  return objects;
}

Objects in_kustomizations(const Reach& reach, std::string_view fallback_namespace) {
  Objects objects;
  for (const auto& [repository, path] : reach.files) {
    if (!files::Kustomizations::is_kustomization(path)) continue;
    const auto kustomization = yaml_of(*repository, path);
    const auto folder = manifests::parent_of(path);
    for (const auto& chart : kustomization["helmCharts"].items()) {
      if (!is_community_chart(chart["name"].text())) continue;
      auto values = yaml_of(*repository, path_in(folder, chart["valuesFile"].text()));
      lay_over(values, chart["valuesInline"]);
      for (const auto& file : chart["additionalValuesFiles"].items())
        lay_over(values, yaml_of(*repository, path_in(folder, file.text())));
      const auto ns = (kustomization.find("namespace") ? kustomization : chart)["namespace"].text();
      append(objects, objects_in_values(chart["name"].text(), chart["version"].text(), values,
                                        ns.empty() ? fallback_namespace : ns));
    }
  }
  return objects;
}

const Reach::File* find_in(const Reach& reach, std::string_view path) {
  const auto file = std::ranges::find(reach.files, path, &Reach::File::path);
  return file == reach.files.end() ? nullptr : &*file;
}

Value values_of(const model::SourceView& source, const Reach& reach) {
  const auto& helm = source.value["helm"];
  auto values = Value::map();
  for (const auto& entry : helm["valueFiles"].items()) {
    const auto name = entry.text();
    const bool is_from_root = name.starts_with('$') || name.starts_with('/');
    const auto path =
        is_from_root ? path_in("", name.substr(name.find('/') + 1)) : path_in(source.path(), name);
    if (const auto* file = find_in(reach, path)) lay_over(values, yaml_of(*file->repository, path));
  }
  try {
    lay_over(values,
             helm.find("valuesObject") ? helm["valuesObject"] : document::read_yaml(helm["values"].text()));
  } catch (const document::ReadError&) {
    return nullptr;
  }
  return values;
}

}  // namespace

Objects objects_in_values(std::string_view chart, std::string_view chart_version, const Value& values,
                          std::string_view ns) {
  Objects objects;
  if (chart == "argocd-apps") {
    add_items(objects, "AppProject", values["projects"], ns);
    add_items(objects, "Application", values["applications"], ns);
    add_items(objects, "ApplicationSet", values["applicationsets"], ns);
  } else if (chart == "argo-cd" && values.is_map()) {
    objects = settings_in_chart_values(values, ns, chart_version);
    for (const auto& item : values["extraObjects"].items()) {
      // The chart runs these through `tpl`.
      if (model::is_object(item) && !text::contains(to_json(item), "{{"))
        objects.push_back(std::make_shared<model::Object>(item, ns));
    }
  }
  std::erase_if(objects, [](const auto& object) { return !is_argo_object(*object); });
  if (const auto version = chart == "argo-cd" ? version_in_chart_values(values, chart_version) : std::nullopt)
    objects.push_back(version_record(model::Evidence::chart, *version));
  return objects;
}

Objects objects_in_values(const LocalSource& source, const Reach& reach) {
  if (source.tool != manifests::Tool::helm) return in_kustomizations(reach, source.ns);
  auto values = Value::map();
  for (const auto& file : source.value_files) lay_over(values, yaml_of(*source.repository, file));
  return in_dependencies(*source.repository, source.path, values, source.ns);
}

Objects objects_in_values(const model::Object& application, const Reach& reach) {
  const auto ns = application.spec()["destination"]["namespace"].text();
  auto objects = in_kustomizations(reach, ns);
  for (const auto& source : model::ApplicationView(application.spec()).sources()) {
    const auto folder = path_in("", source.path());
    if (!source.chart().empty()) {
      append(objects, objects_in_values(source.chart(), source.value["targetRevision"].text(),
                                        values_of(source, reach), ns));
    } else if (const auto* chart = find_in(reach, path_in(folder, "Chart.yaml"))) {
      append(objects, in_dependencies(*chart->repository, folder, values_of(source, reach), ns));
    }
  }
  return objects;
}

bool names_community_chart(const model::Object& application) {
  return std::ranges::any_of(
      model::ApplicationView(application.spec()).sources(),
      [](const model::SourceView& source) { return is_community_chart(source.chart()); });
}

}  // namespace appset::repository
