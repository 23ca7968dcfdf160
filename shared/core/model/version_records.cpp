#include "model/version_records.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "document/expect.hpp"
#include "model/installation.hpp"

namespace appset::model {
namespace {

using document::Value;

/// No real namespace can have this name, so one lookup finds the records and nothing else.
constexpr std::string_view record_namespace = "argocd.versions";

Evidence evidence_of(const Object& record) {
  return static_cast<Evidence>(record.root()["evidence"].integer().value_or(0));
}

std::vector<ObjectPtr> records_in(const World& world) {
  return world.all(Role::other, record_namespace);
}

/// Keeps the strongest of the versions that it is offered.
class Choice {
 public:
  void offer(Evidence evidence, bool is_for_all, std::optional<VersionRange> version) {
    const std::pair rank(evidence, is_for_all);
    if (!version || (chosen_ && rank > rank_)) return;
    if (chosen_ && rank == rank_) return widen(*version);
    chosen_ = std::move(version);
    rank_ = rank;
  }

  VersionRange take() && { return chosen_ ? *std::move(chosen_) : assumed_version(); }

 private:
  void widen(const VersionRange& other) {
    chosen_->oldest = std::min(chosen_->oldest, other.oldest);
    chosen_->newest = std::max(chosen_->newest, other.newest);
    chosen_->source += " and " + other.source;
  }

  std::optional<VersionRange> chosen_;
  std::pair<Evidence, bool> rank_{};
};

}  // namespace

ObjectPtr version_record(Evidence evidence, const VersionRange& version, std::string_view argo_namespace) {
  const auto number = static_cast<int>(evidence);
  const auto name = fmt::format("{}/{}/{}", number, argo_namespace, version.text());
  return std::make_shared<Object>(
      Value::map({{"apiVersion", document::format_version},
                  {"kind", "ArgoCDVersion"},
                  {"metadata", Value::map({{"name", name}, {"namespace", record_namespace}})},
                  {"evidence", number},
                  {"instance", argo_namespace},
                  {"version", version.text()},
                  {"source", version.source}}));
}

bool is_version_record(const Object& object) {
  return object.ns() == record_namespace;
}

void set_versions(World& world, Evidence evidence, const VersionsByNamespace& versions) {
  // The new ones come first, so that a reader never finds none.
  std::set<ObjectKey> current;
  for (const auto& [ns, version] : versions) {
    auto record = version_record(evidence, version, ns);
    current.insert(record->key());
    world.put(std::move(record));
  }
  for (const auto& record : records_in(world)) {
    if (evidence_of(*record) == evidence && !current.contains(record->key())) world.erase(record->key());
  }
}

void copy_versions(const World& from, World& to) {
  for (const auto& record : records_in(from)) {
    if (evidence_of(*record) != Evidence::upgrade) to.put(record);
  }
}

std::optional<VersionRange> labelled_version(const ObjectPtr& settings) {
  if (!settings) return std::nullopt;
  return parse_version(settings->labels()["app.kubernetes.io/version"].text(),
                       "the label app.kubernetes.io/version of argocd-cm");
}

VersionRange version_in(const World& world, std::string_view argo_namespace, const ObjectPtr& settings) {
  Choice choice;
  choice.offer(Evidence::label, false, labelled_version(settings));
  for (const auto& record : records_in(world)) {
    const auto instance = record->root()["instance"].text();
    if (instance.empty() || instance == argo_namespace)
      choice.offer(evidence_of(*record), instance.empty(), version_from(record->root()));
  }
  return std::move(choice).take();
}

VersionsByNamespace versions_in(const World& world) {
  VersionsByNamespace versions;
  for (const auto& ns : argo_namespaces(world)) versions.emplace(ns, installation_in(world, ns).version);
  return versions;
}

Value to_value(const VersionRange& version) {
  return Value::map(
      {{"version", version.text()}, {"source", version.is_assumed() ? Value() : Value(version.source)}});
}

std::optional<VersionRange> version_from(const Value& value) {
  const auto source = value["source"].text();
  return source.empty() ? std::nullopt : parse_version_range(value["version"].text(), source);
}

std::vector<std::string> argo_namespaces(const World& world) {
  auto namespaces = world.instance_namespaces();
  if (namespaces.empty()) namespaces = world.namespaces_with(Role::project);
  if (namespaces.empty()) namespaces.emplace_back(default_namespace);
  return namespaces;
}

}  // namespace appset::model
