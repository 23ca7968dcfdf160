#include "dump/dump.hpp"

#include <map>
#include <set>
#include <utility>

#include "dump/record.hpp"
#include "health/health.hpp"
#include "model/installation.hpp"
#include "model/version_records.hpp"
#include "redact/scrubber.hpp"
#include "redact/sweeper.hpp"

namespace appset::dump {
namespace {

using document::Value;
using model::Role;

redact::HealthCheck check_of(const model::Object& object, const health::HealthChecks& scripts) {
  using enum redact::HealthCheck;
  if (!scripts.script_origin(object).empty()) return script;
  if (health::has_native_check(object.group(), object.kind())) return native;
  // Argo CD may bundle a script that we do not have.
  return health::is_custom_group(object.group()) ? script : none;
}

void note_if_complete(DumpRecord& record, const model::World& world, Role role, const std::string& ns) {
  if (world.knows(role, ns)) {
    record.complete.emplace(role, ns);
  } else if (ns.empty()) {
    for (const auto& each : world.namespaces_with(role)) {
      if (world.knows(role, each)) record.complete.emplace(role, each);
    }
  }
}

}  // namespace

Value make_dump(const model::World& world, health::InstanceChecks& checks, const DumpRequest& request) {
  DumpRecord record{.captured = request.now, .argocd_versions = versions_in(world)};
  for (const auto& gap : request.gaps) record.gaps.push_back(redact::swept(gap));
  std::map<std::pair<Role, model::ObjectKey>, model::ObjectPtr> objects;
  std::set<std::string> homes{request.ns};
  const auto add = [&](const model::ObjectPtr& object) {
    if (!is_dump_record(*object)) objects[{object->role(), object->key()}] = object;
    if (object->role() == Role::application_set || object->role() == Role::application)
      homes.insert(object->ns());
  };
  const auto add_all = [&](Role role, const std::string& ns) {
    for (const auto& object : world.all(role, ns)) add(object);
    note_if_complete(record, world, role, ns);
  };

  for (const auto& object : request.extras) add(object);
  for (const auto role : {Role::application_set, Role::application}) add_all(role, request.ns);
  // A user may be allowed to list some namespaces, though not all.
  for (const auto& ns : request.ns.empty() ? homes : std::set<std::string>{}) {
    for (const auto role : {Role::application_set, Role::application}) {
      if (!world.knows(role) && world.knows(role, ns)) record.complete.emplace(role, ns);
    }
  }
  std::set<std::string> instances;
  for (const auto& ns : homes) instances.insert(ns.empty() ? ns : installation_for(world, ns).ns);
  for (const auto& ns : instances) {
    for (const auto role : {Role::project, Role::cluster_secret, Role::other_secret, Role::settings})
      add_all(role, ns);
  }

  const redact::Scrubber scrubber(world.all(Role::application_set), world.all(Role::application));
  const auto scripts = checks.of(world, request.ns);
  auto items = Value::list({record.to_value()});
  for (const auto& [key, object] : objects) items.append(scrubber.scrub(*object, check_of(*object, scripts)));
  auto list = Value::map({{"apiVersion", "v1"}, {"kind", "List"}});
  list.set("items", std::move(items));
  return list;
}

}  // namespace appset::dump
