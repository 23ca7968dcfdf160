#include "plugin/commands/status/named_objects.hpp"

#include <memory>
#include <set>

#include <fmt/format.h>

#include "kube/discovery.hpp"
#include "kube/feeds.hpp"
#include "kube/versions.hpp"
#include "model/version_records.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using model::ObjectPtr;
using model::Role;

struct Wanted {
  std::string_view type;
  std::string_view name;  ///< Empty for all.
};

std::vector<Wanted> parse_words(std::span<const std::string> words) {
  std::vector<Wanted> wanted;
  const bool typed_once = !words.empty() && !text::contains(words.front(), "/");
  if (typed_once && words.size() == 1) return {{words.front(), {}}};
  for (const std::string_view word : words.subspan(typed_once ? 1 : 0)) {
    const auto parts = text::split(word, '/');
    if (parts.size() != (typed_once ? 1U : 2U) || parts.back().empty()) {
      throw UsageError(fmt::format("{}: write TYPE NAME... or TYPE/NAME...", text::quote(word)));
    }
    wanted.push_back({typed_once ? words.front() : parts.front(), parts.back()});
  }
  return wanted;
}

[[noreturn]] void not_found(const Wanted& wanted, std::string_view where) {
  throw UsageError(fmt::format("there is no {}{} in {}", text::printable(wanted.type),
                               wanted.name.empty() ? "" : " " + text::quote(wanted.name), where));
}

/// Files come with no list of plurals and short names, so only the regular plurals are known.
bool has_type(const model::Object& object, std::string_view type) {
  if (const auto dot = type.find('.'); dot != std::string_view::npos) {
    if (type.substr(dot + 1) != object.group()) return false;
    type = type.substr(0, dot);
  }
  const auto kind = text::ascii_lower(object.kind());
  return text::is_one_of(text::ascii_lower(type),
                         {kind, kind + "s", kind + "es", kind.substr(0, kind.size() - 1) + "ies"});
}

NamedObjects from_manifests(const std::vector<Wanted>& wanted, Loaded loaded, const std::string& ns) {
  NamedObjects named{{}, std::move(loaded.world)};
  for (const auto& each : wanted.empty() ? std::vector<Wanted>(1) : wanted) {
    const auto before = named.objects.size();
    for (const auto& [object, completeness] : loaded.manifests) {
      if (!ns.empty() && !object->ns().empty() && object->ns() != ns) continue;
      if (!each.type.empty() && !has_type(*object, each.type)) continue;
      if (each.name.empty() || object->name() == each.name) named.objects.push_back(object);
    }
    if (!each.type.empty() && named.objects.size() == before) not_found(each, "the input");
  }
  return named;
}

/// Reads only Argo CD's settings, for their health checks. Argo CD need not run on this cluster at all.
model::World read_settings(kube::Client& client, const std::string& ns, const Console& console) {
  model::World world(model::World::Origin::cluster);
  for (const auto& scope : std::set<std::string>{"", ns, std::string(model::default_namespace)}) {
    try {
      for (auto& item : client.list(kube::settings_feeds(scope).front().query)) {
        world.put(std::make_shared<model::Object>(std::move(item)));
      }
      if (scope.empty()) return world;
    } catch (const kube::Error& error) {
      if (error.cause() != kube::Error::Cause::forbidden) throw;
    }
  }
  if (world.all(Role::settings).empty())
    console.print_note("the health checks in argocd-cm are unknown: you may not read it");
  return world;
}

NamedObjects from_cluster(const std::vector<Wanted>& wanted, kube::Client& client, const std::string& ns,
                          const Console& console) {
  NamedObjects named{{}, read_settings(client, ns, console)};
  kube::find_versions(client, named.world, argo_namespaces(named.world));
  kube::Discovery discovery(client);
  for (const auto& each : wanted) {
    const auto resource = discovery.resolve(each.type);
    if (!resource)
      throw UsageError(fmt::format("the cluster has no resource type {}", text::quote(each.type)));
    std::vector<document::Value> items;
    if (each.name.empty()) {
      items = client.list({*resource, ns});
    } else if (ns.empty() && resource->namespaced) {
      throw UsageError("an object is named within one namespace: use -n, not -A");
    } else if (auto item = client.get(*resource, ns, each.name)) {
      items.push_back(std::move(*item));
    } else {
      not_found(each, resource->namespaced ? "namespace " + text::quote(ns) : "the cluster");
    }
    for (auto& item : items) named.objects.push_back(std::make_shared<model::Object>(std::move(item)));
  }
  return named;
}

}  // namespace

NamedObjects select_objects(std::span<const std::string> words, const Input& input, Console& console) {
  const auto wanted = parse_words(words);
  if (input.from_files())
    return from_manifests(wanted, input.load(console), input.uses_cluster() ? "" : input.scope());
  if (!wanted.empty()) {
    auto named = from_cluster(wanted, input.client(), input.scope(), console);
    input.overrule_version(named.world);
    return named;
  }
  auto loaded = input.load(console);
  auto objects = loaded.world.all(Role::application_set, input.scope());
  for (auto& application : loaded.world.all(Role::application, input.scope()))
    objects.push_back(std::move(application));
  return {std::move(objects), std::move(loaded.world)};
}

}  // namespace appset::plugin
