#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "document/expect.hpp"
#include "files/io.hpp"
#include "files/manifests.hpp"
#include "model/version_records.hpp"
#include "policy/fields.hpp"
#include "repository/configuration/configuration.hpp"
#include "repository/configuration/objects.hpp"
#include "repository/configuration/paths.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

// schemas/configuration.schema.json describes the same format.
namespace appset::repository {
namespace {

using namespace document;

/// What the top of the file, and then an installation, says about one Argo CD.
struct Description {
  Configuration::Installation installation;
  std::map<std::string_view, Value> settings;  ///< By their ConfigMap's name.
  std::map<std::string, Value> stand_ins;      ///< By name.
  std::vector<std::filesystem::path> dumps;
};

std::string expect_required(const Value& map, std::string_view key) {
  if (!map.find(key)) refuse(map, fmt::format("the field \"{}\" is missing", key));
  auto text = expect_string(map[key]);
  if (text.empty()) refuse(map[key], "expected a string that is not empty");
  return text;
}

void read_settings(const Value& entries, Value& data) {
  data.edit_members();
  for (const auto& entry : expect_map(entries)) {
    if (!entry.value.is_bool() && entry.value.type() != Value::Type::integer) expect_string(entry.value);
    data.set(entry.key, as_text(entry.value));
  }
}

void read_argocd(const Value& argocd, Description& description) {
  expect_fields(argocd, {"version", "namespace", "settings", "parameters"});
  if (const auto* version = argocd.find("version")) {
    description.installation.versions = {version_record(
        model::Evidence::configuration, policy::expect_version(*version, "the repository's configuration"))};
  }
  if (argocd.find("namespace")) description.installation.ns = expect_required(argocd, "namespace");
  if (const auto* entries = argocd.find("settings"))
    read_settings(*entries, description.settings[settings_name]);
  if (const auto* entries = argocd.find("parameters"))
    read_settings(*entries, description.settings[parameters_name]);
}

void expect_stand_in(const Value& cluster) {
  expect_fields(cluster, {"name", "server", "project", "labels", "annotations"});
  expect_required(cluster, "name");
  expect_required(cluster, "server");
  if (const auto* project = cluster.find("project")) expect_string(*project);
  for (const auto& label : expect_map(cluster["labels"])) {
    policy::expect_label_key(label);
    expect_string(label.value);
  }
  for (const auto& annotation : expect_map(cluster["annotations"])) {
    policy::expect_annotation_key(annotation);
    expect_string(annotation.value);
  }
}

void expect_new_name(const Value& name, std::set<std::string_view>& names) {
  if (!names.insert(name.text()).second)
    refuse(name, fmt::format("the name {} is used twice", text::quote(name.text())));
}

void read_clusters(const Value& clusters, const ConfiguredPaths& paths, Description& description) {
  expect_fields(clusters, {"complete", "dump", "standIns"});
  if (const auto* complete = clusters.find("complete"))
    description.installation.clusters_are_complete = expect_bool(*complete);
  if (const auto* dump = clusters.find("dump"))
    description.dumps.push_back(paths.on_disk(paths.expect_file(*dump)));
  std::set<std::string_view> names;
  for (const auto& cluster : expect_list(clusters["standIns"])) {
    expect_stand_in(cluster);
    expect_new_name(cluster["name"], names);
    description.stand_ins[std::string(cluster["name"].text())] = cluster;
  }
}

Description described(const Value& section, const ConfiguredPaths& paths, Description description) {
  read_argocd(section["argocd"], description);
  read_clusters(section["clusters"], paths, description);
  expect_fields(section["projects"], {"complete"});
  if (const auto* complete = section["projects"].find("complete"))
    description.installation.projects_are_complete = expect_bool(*complete);
  return description;
}

/// A cluster's name may be any text, such as an ARN, and a Secret's may not.
std::string secret_name_for(std::string_view cluster_name) {
  std::string name = "stand-in-";
  for (const char byte : cluster_name) {
    const bool is_kept = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '-';
    name += is_kept ? std::string(1, byte) : fmt::format("{:02x}", static_cast<unsigned char>(byte));
  }
  return name;
}

Configuration::Installation with_objects(const Description& description,
                                         std::string_view fallback_namespace) {
  auto installation = description.installation;
  const std::string ns(installation.ns.empty() ? fallback_namespace : installation.ns);
  std::map<model::ObjectKey, model::ObjectPtr> objects;
  const auto put = [&](const model::ObjectPtr& object) { objects[object->key()] = object; };
  for (const auto& dump : description.dumps) {
    for (const auto& [object, completeness] : files::parse_named_file(files::read_source(dump), ns)) {
      // The repository says what is deployed, and a dump only where.
      if (object->role() != model::Role::application && object->role() != model::Role::application_set)
        put(object);
    }
  }
  for (const auto& [name, entries] : description.settings) {
    const auto dumped = objects.find({"", "ConfigMap", ns, std::string(name)});
    auto data = dumped == objects.end() ? Value::map() : dumped->second->root()["data"];
    for (const auto& entry : entries.members()) data.set(entry.key, entry.value);
    put(settings_config_map(name, ns, std::move(data)));
  }
  for (const auto& [name, cluster] : description.stand_ins)
    put(cluster_secret(secret_name_for(name), ns, name, cluster));
  for (auto& [key, object] : objects) installation.objects.push_back(std::move(object));
  return installation;
}

std::vector<Configuration::EntryPoint> expect_entry_points(const Value& installation,
                                                           const ConfiguredPaths& paths) {
  std::vector<Configuration::EntryPoint> entry_points;
  for (const auto& item : expect_list(installation["entryPoints"])) {
    expect_fields(item, {"path", "valueFiles"});
    expect_required(item, "path");
    auto& entry_point =
        entry_points.emplace_back(Configuration::EntryPoint{paths.expect_existing(item["path"])});
    for (const auto& file : expect_list(item["valueFiles"])) {
      if (!std::filesystem::exists(paths.on_disk(entry_point.path) / "Chart.yaml"))
        refuse(file,
               fmt::format("only a chart has value files, and {} is none", text::quote(entry_point.path)));
      entry_point.value_files.push_back(paths.expect_file(file));
    }
  }
  if (entry_points.empty())
    refuse(installation, "an installation needs at least one item in \"entryPoints\"");
  return entry_points;
}

Configuration parse(const Value& root, const std::filesystem::path& folder,
                    std::string_view fallback_namespace) {
  expect_format(root, "Configuration");
  expect_fields(root, {"apiVersion", "kind", "installations", "argocd", "clusters", "projects",
                       "repositoryURLs", "exclude", "policy", "baseline"});
  const ConfiguredPaths paths(folder);
  const auto common = described(root, paths, {});
  Configuration configuration{.folder = folder,
                              .common = with_objects(common, fallback_namespace),
                              .repository_urls = expect_strings(root["repositoryURLs"])};
  std::set<std::string_view> names;
  for (const auto& item : expect_list(root["installations"])) {
    expect_fields(item, {"name", "entryPoints", "argocd", "clusters", "projects"});
    auto description = described(item, paths, common);
    description.installation.name = expect_required(item, "name");
    expect_new_name(item["name"], names);
    description.installation.entry_points = expect_entry_points(item, paths);
    configuration.installations.push_back(with_objects(description, fallback_namespace));
  }
  for (const auto& pattern : expect_list(root["exclude"]))
    configuration.excluded.push_back(text::clean_path(text::trim(policy::expect_glob(pattern), "/")));
  if (const auto* policy = root.find("policy"))
    configuration.policy = paths.on_disk(paths.expect_file(*policy));
  // It may be yet to be written.
  if (const auto* baseline = root.find("baseline"))
    configuration.baseline = paths.on_disk(paths.expect_path(*baseline));
  return configuration;
}

}  // namespace

Configuration load_configuration(const std::filesystem::path& file, std::string_view fallback_namespace) {
  const auto folder = file.has_parent_path() ? file.parent_path() : ".";
  return files::parse_file(file, [&](const Value& root) { return parse(root, folder, fallback_namespace); });
}

}  // namespace appset::repository
