#include "webhook/cluster/kept_fields.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "document/write.hpp"
#include "model/keys.hpp"
#include "model/status_resources.hpp"

namespace appset::webhook {
namespace {

using document::FieldMask;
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
    {"", "metadata.resourceVersion"},
    {"", "metadata.creationTimestamp"},
    {"", "metadata.deletionTimestamp"},
    {"", "metadata.labels"},
    {"", "metadata.annotations"},
    {"", "metadata.finalizers"},
    {"", "metadata.ownerReferences.kind"},
    {"", "metadata.ownerReferences.name"},
    {"", "metadata.ownerReferences.uid"},
    {"", "metadata.ownerReferences.controller"},

    {"ApplicationSet", "spec"},
    {"ApplicationSet", "status.conditions"},
    {"ApplicationSet", "status.health.status"},
    {"ApplicationSet", "status.resourcesCount"},
    {"ApplicationSet", "status.applicationStatus.application"},
    {"ApplicationSet", "status.applicationStatus.status"},
    {"ApplicationSet", "status.applicationStatus.step"},
    {"ApplicationSet", "status.applicationStatus.lastTransitionTime"},
    {"ApplicationSet", "status.applicationStatus.targetRevisions"},

    {"Application", "spec.project"},
    {"Application", "spec.destination"},
    {"Application", "status.health.status"},
    {"Application", "status.sync.status"},
    {"Application", "status.operationState.phase"},
    {"Application", "status.operationState.startedAt"},
    {"Application", "status.operationState.finishedAt"},
    {"Application", "status.operationState.retryCount"},
    {"Application", "operation.initiatedBy"},
    {"Application", "operation.retry.limit"},
    {"Application", "operation.sync.prune"},
    {"Application", "operation.sync.resources"},
    {"Application", "status.resources.group"},
    {"Application", "status.resources.kind"},
    {"Application", "status.resources.namespace"},
    {"Application", "status.resources.name"},
    {"Application", "status.resources.status"},
    {"Application", "status.resources.requiresPruning"},
    {"Application", "status.resources.hook"},
    {"Application", "status.conditions.type"},
    {"Application", "status.conditions.message"},
    {"Application", "status.controllerNamespace"},
    {"Application", "status.operationState.message"},
    {"Application", "status.operationState.operation.initiatedBy.username"},
    {"Application", "status.sync.revision"},
    {"Application", "status.sync.revisions"},

    {"AppProject", "spec"},
    {"ConfigMap", "data"},
    // model::World drops the credentials when it stores a Secret.
    {"Secret", "data"},
};

std::map<std::string_view, FieldMask> field_masks_by_kind() {
  std::map<std::string_view, FieldMask> field_masks;
  for (const auto& kept : kept_fields) {
    if (!kept.kind.empty()) field_masks[kept.kind].add(kept.path);
  }
  for (auto& field_mask : field_masks | std::views::values) {
    for (const auto& kept : kept_fields) {
      if (kept.kind.empty()) field_mask.add(kept.path);
    }
  }
  return field_masks;
}

/// Lets a small list or map share its memory with an equal one that came lately.
void share_with_recent(Value* value) {
  constexpr std::size_t most_bytes = 512;
  thread_local std::vector<Value> recent(1024);
  if (!value) return;
  const auto json = document::to_json(*value);
  if (json.size() > most_bytes) return;
  auto& slot = recent[std::hash<std::string>()(json) % recent.size()];
  if (slot == *value) {
    *value = slot;
  } else {
    value->share();
    slot = *value;
  }
}

}  // namespace

const FieldMask* needed_fields(std::string_view kind) {
  static const auto field_masks = field_masks_by_kind();
  const auto found = field_masks.find(kind);
  return found == field_masks.end() ? nullptr : &found->second;
}

void drop_unneeded(Value& object) {
  const std::string kind(object["kind"].text());
  auto& metadata = object.edit("metadata");
  // The last-applied annotation repeats the whole object. A Secret keeps it, because the clusters generator
  // passes its annotations to templates.
  auto* annotations = metadata.find("annotations");
  if (annotations && kind != "Secret") annotations->erase(model::keys::last_applied);
  if (kind != "Application") return;
  // Only the watch needed the resourceVersion, and it has read it by now.
  if (metadata.erase("resourceVersion")) metadata.edit_members().shrink_to_fit();
  // All Applications of a set have the same.
  for (const auto* field : {"ownerReferences", "finalizers"}) share_with_recent(metadata.find(field));
  model::condense_resources(object);
  auto* status = object.find("status");
  if (!status) return;
  status->edit_members().shrink_to_fit();
  share_with_recent(status->find("health"));
  // Of a sync that went well, neither its message nor its end is ever read.
  if (auto* sync = status->find("operationState"); sync && (*sync)["phase"].text() == "Succeeded") {
    for (const auto* field : {"message", "finishedAt", "retryCount"}) sync->erase(field);
    sync->edit_members().shrink_to_fit();
  }
}

}  // namespace appset::webhook
