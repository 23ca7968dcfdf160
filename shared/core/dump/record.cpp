#include "dump/record.hpp"

#include <algorithm>
#include <string_view>

#include "document/expect.hpp"
#include "model/version_records.hpp"

namespace appset::dump {
namespace {

using document::Value;
using model::Role;

constexpr std::string_view record_group = "appset-guard.io";
constexpr std::string_view record_kind = "Dump";

constexpr std::pair<Role, std::string_view> role_names[] = {
    {Role::application_set, "applicationSets"},
    {Role::application, "applications"},
    {Role::project, "projects"},
    {Role::cluster_secret, "clusters"},
    {Role::other_secret, "repositories"},
    {Role::settings, "settings"},
};

void forget(model::World& world, Role role) {
  for (const auto& ns : world.namespaces_with(role)) world.set_known(role, ns, false);
  for (const auto ns : {model::default_namespace, model::World::all_namespaces})
    world.set_known(role, ns, false);
}

}  // namespace

Value DumpRecord::to_value() const {
  auto namespaces = Value::map();
  for (const auto& [role, name] : role_names) {
    auto list = Value::list();
    for (const auto& entry : complete) {
      if (entry.first == role) list.append(entry.second.empty() ? "*" : entry.second);
    }
    namespaces.set(name, std::move(list));
  }
  auto versions = Value::map();
  for (const auto& [ns, version] : argocd_versions) versions.set(ns, model::to_value(version));
  return Value::map({{"apiVersion", document::format_version},
                     {"kind", record_kind},
                     {"metadata", Value::map({{"name", "dump"}})},
                     {"capturedAt", text::format_time(captured)},
                     {"complete", std::move(namespaces)},
                     {"argocdVersions", std::move(versions)},
                     {"gaps", Value::list_of(gaps)}});
}

bool is_dump_record(const model::Object& object) {
  return object.is(record_group, record_kind);
}

bool has_dump_record(const model::World& world) {
  return std::ranges::any_of(world.all(Role::other),
                             [](const model::ObjectPtr& object) { return is_dump_record(*object); });
}

std::vector<std::string> apply_dump_records(std::span<const model::ObjectPtr> records, model::World& world) {
  std::vector<std::string> gaps;
  bool first = true;
  for (const auto& object : records) {
    for (const auto& [role, name] : role_names) {
      if (first) forget(world, role);
      for (const auto& ns : object->root()["complete"][name].items()) {
        if (!ns.text().empty()) world.set_known(role, ns.text() == "*" ? "" : ns.text(), true);
      }
    }
    first = false;
    for (const auto& [ns, value, span] : object->root()["argocdVersions"].members()) {
      if (const auto version = model::version_from(value))
        world.put(version_record(model::Evidence::recording, *version, ns));
    }
    for (const auto& gap : object->root()["gaps"].items()) gaps.emplace_back(gap.text());
  }
  return gaps;
}

}  // namespace appset::dump
