#include "webhook/live/kept_fields.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "model/keys.hpp"
#include "text/strings.hpp"

namespace appset::webhook {
namespace {

using document::Value;

struct Kept {
  std::string_view kind;  ///< Empty for every kind.
  std::string_view path;  ///< Dotted. It passes through lists, and all below its end is kept.
};

// To read another field of a watched object anywhere in the webhook, add it here.
constexpr Kept kept_fields[] = {
    {"", "apiVersion"},
    {"", "kind"},
    {"", "metadata.name"},
    {"", "metadata.namespace"},
    {"", "metadata.uid"},
    {"", "metadata.creationTimestamp"},
    {"", "metadata.deletionTimestamp"},
    {"", "metadata.labels"},
    {"", "metadata.annotations"},
    {"", "metadata.finalizers"},
    {"", "metadata.ownerReferences.kind"},
    {"", "metadata.ownerReferences.name"},
    {"", "metadata.ownerReferences.uid"},
    {"", "metadata.ownerReferences.controller"},

    {"ApplicationSet", "metadata.resourceVersion"},
    {"ApplicationSet", "spec"},
    {"ApplicationSet", "status.conditions"},
    {"ApplicationSet", "status.applicationStatus"},

    {"Application", "spec.project"},
    {"Application", "spec.destination"},
    {"Application", "status.health.status"},
    {"Application", "status.sync.status"},
    {"Application", "status.operationState.phase"},
    {"Application", "status.operationState.startedAt"},
    {"Application", "status.operationState.finishedAt"},
    {"Application", "status.reconciledAt"},
    {"Application", "operation.initiatedBy"},
    {"Application", "status.conditions.type"},
    {"Application", "status.conditions.message"},
    {"Application", "status.controllerNamespace"},
    {"Application", "status.operationState.message"},
    {"Application", "status.operationState.operation.initiatedBy.username"},
    {"Application", "status.sync.revision"},
    {"Application", "status.sync.revisions"},

    {"AppProject", "spec"},
    {"ConfigMap", "data"},
    // The World drops the credentials.
    {"Secret", "data"},
};

/// A field, and those below it that are kept. With none, all are.
struct Field {
  std::string_view name;
  std::vector<Field> below;

  Field& add(std::string_view child) {
    const auto found = std::ranges::find(below, child, &Field::name);
    return found == below.end() ? below.emplace_back(Field{child}) : *found;
  }

  const Field* find(std::string_view child) const {
    const auto found = std::ranges::find(below, child, &Field::name);
    return found == below.end() ? nullptr : &*found;
  }
};

Field fields_by_kind() {
  Field kinds;
  for (const auto& kept : kept_fields) {
    if (!kept.kind.empty()) kinds.add(kept.kind);
  }
  for (auto& root : kinds.below) {
    for (const auto& [kind, path] : kept_fields) {
      if (!kind.empty() && kind != root.name) continue;
      auto* field = &root;
      for (const auto step : text::split(path, '.')) field = &field->add(step);
    }
  }
  return kinds;
}

void keep(Value& value, const Field& field) {
  if (field.below.empty()) return;
  if (value.is_list()) {
    for (auto& item : value.edit_items()) keep(item, field);
  } else if (value.is_map()) {
    auto& members = value.edit_members();
    std::erase_if(members, [&](const document::Member& member) { return !field.find(member.key); });
    members.shrink_to_fit();
    for (auto& member : members) keep(member.value, *field.find(member.key));
  }
}

}  // namespace

void keep_needed_fields(Value& object) {
  static const auto kinds = fields_by_kind();
  const auto* fields = kinds.find(object["kind"].text());
  if (!fields) return;
  keep(object, *fields);
  // It repeats the whole object. On a cluster Secret it is a parameter of the clusters generator.
  auto* annotations = object.edit("metadata").find("annotations");
  if (annotations && fields->name != "Secret") annotations->erase(model::keys::last_applied);
}

}  // namespace appset::webhook
