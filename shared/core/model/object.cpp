#include "model/object.hpp"

#include <algorithm>
#include <iterator>

#include "model/api_version.hpp"
#include "model/keys.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

using document::Document;
using document::Value;

bool is_cluster_scoped(std::string_view kind) {
  return text::is_one_of(
      kind, {"APIService", "ClusterRole", "ClusterRoleBinding", "CSIDriver", "CustomResourceDefinition",
             "IngressClass", "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume",
             "PriorityClass", "RuntimeClass", "StorageClass", "ValidatingAdmissionPolicy",
             "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration"});
}

ObjectKey key_of(const Value& root, std::string_view fallback_namespace) {
  const auto kind = root["kind"].text();
  const auto& metadata = root["metadata"];
  auto ns = metadata["namespace"].text();
  if (ns.empty() && !is_cluster_scoped(kind)) ns = fallback_namespace;
  return {std::string(ApiVersion(root["apiVersion"].text()).group), std::string(kind), std::string(ns),
          std::string(metadata["name"].text())};
}

Role role_of(const ObjectKey& key, const Value& root) {
  const std::string_view group = key.group;
  const std::string_view kind = key.kind;
  if (group == "argoproj.io") {
    if (kind == "ApplicationSet") return Role::application_set;
    if (kind == "Application") return Role::application;
    if (kind == "AppProject") return Role::project;
  }
  if (group.empty() && kind == "Secret") {
    const bool cluster = root["metadata"]["labels"][keys::secret_type].text() == "cluster";
    return cluster ? Role::cluster_secret : Role::other_secret;
  }
  if (group.empty() && kind == "ConfigMap") {
    const bool settings = text::is_one_of(key.name, {"argocd-cm", "argocd-cmd-params-cm"});
    return settings ? Role::settings : Role::other_config_map;
  }
  return Role::other;
}

bool is_list(const Value& root) {
  const auto* items = root.find("items");
  return items && (items->is_list() || items->is_null()) && root["kind"].text().ends_with("List");
}

std::vector<document::DuplicateKey> duplicates_in_item(const Document& list, std::size_t index) {
  std::vector<document::DuplicateKey> inside;
  for (const auto& duplicate : list.duplicate_keys) {
    if (!duplicate.path.starts_with(document::Path{"items"} / index)) continue;
    const auto& steps = duplicate.path.steps();
    inside.push_back(
        {document::Path(std::vector(steps.begin() + 2, steps.end())), duplicate.earlier, duplicate.later});
  }
  return inside;
}

}  // namespace

Object::Object(Value root, std::string_view fallback_namespace)
    : Object(Document{std::move(root), {}}, fallback_namespace, nullptr) {}

Object::Object(Document document, std::string_view fallback_namespace,
               std::shared_ptr<const document::Source> source)
    : document_(std::move(document)),
      source_(std::move(source)),
      key_(key_of(root(), fallback_namespace)),
      role_(role_of(key_, root())) {}

Object::Object(const Value* borrowed)
    : borrowed_(borrowed), key_(key_of(root(), {})), role_(role_of(key_, root())) {}

bool Object::has_finalizer(std::string_view finalizer) const {
  return std::ranges::count(metadata()["finalizers"].items(), finalizer, &Value::text) > 0;
}

const Value& Object::controller() const {
  const auto& owners = metadata()["ownerReferences"];
  const auto found =
      std::ranges::find_if(owners.items(), [](const Value& owner) { return owner["controller"].is_true(); });
  return owners.item(static_cast<std::size_t>(found - owners.items().begin()));
}

std::string_view Object::owning_set() const {
  const auto& owner = controller();
  return role_ == Role::application && owner["kind"].text() == "ApplicationSet" ? owner["name"].text() : "";
}

bool is_object(const Value& value) {
  return !value["apiVersion"].text().empty() && !value["kind"].text().empty();
}

std::vector<Document> unwrap_lists(Document document) {
  std::vector<Document> objects;
  if (!is_list(document.root)) {
    objects.push_back(std::move(document));
    return objects;
  }
  auto item_kind = document.root["kind"].text();
  item_kind.remove_suffix(std::string_view("List").size());
  auto& items = document.root.edit("items").edit_items();
  for (std::size_t index = 0; index < items.size(); ++index) {
    auto& item = items[index];
    // The API server leaves these out of the items of a typed list.
    if (item.is_map() && !item.find("kind") && !item_kind.empty()) {
      item.set("apiVersion", document.root["apiVersion"]);
      item.set("kind", item_kind);
    }
    std::ranges::move(unwrap_lists({std::move(item), duplicates_in_item(document, index)}),
                      std::back_inserter(objects));
  }
  return objects;
}

}  // namespace appset::model
