#include "sync/kinds.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace appset::sync {
namespace {

struct Group {
  std::string_view name;
  /// Kinds, separated by spaces.
  std::string_view namespaced;
  std::string_view cluster_scoped;
};

constexpr auto built_in_groups = std::to_array<Group>({
    {"",
     "Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate "
     "ReplicationController ResourceQuota Secret Service ServiceAccount",
     "ComponentStatus Namespace Node PersistentVolume"},
    {"admissionregistration.k8s.io", "",
     "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
     "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration"},
    {"apiextensions.k8s.io", "", "CustomResourceDefinition"},
    {"apiregistration.k8s.io", "", "APIService"},
    {"apps", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""},
    {"argoproj.io", "AppProject Application ApplicationSet", ""},
    {"autoscaling", "HorizontalPodAutoscaler", ""},
    {"batch", "CronJob Job", ""},
    {"certificates.k8s.io", "", "CertificateSigningRequest ClusterTrustBundle"},
    {"coordination.k8s.io", "Lease", ""},
    {"discovery.k8s.io", "EndpointSlice", ""},
    {"events.k8s.io", "Event", ""},
    {"extensions", "DaemonSet Deployment Ingress NetworkPolicy ReplicaSet", "PodSecurityPolicy"},
    {"flowcontrol.apiserver.k8s.io", "", "FlowSchema PriorityLevelConfiguration"},
    {"networking.k8s.io", "Ingress NetworkPolicy", "IPAddress IngressClass ServiceCIDR"},
    {"node.k8s.io", "", "RuntimeClass"},
    {"policy", "PodDisruptionBudget", "PodSecurityPolicy"},
    {"rbac.authorization.k8s.io", "Role RoleBinding", "ClusterRole ClusterRoleBinding"},
    {"resource.k8s.io", "ResourceClaim ResourceClaimTemplate", "DeviceClass ResourceSlice"},
    {"scheduling.k8s.io", "", "PriorityClass"},
    {"storage.k8s.io", "CSIStorageCapacity",
     "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"},
});

using ScopeTable = std::map<std::pair<std::string_view, std::string_view>, Scope>;

ScopeTable built_in_scopes() {
  ScopeTable scopes;
  for (const auto& group : built_in_groups) {
    for (const auto kind : text::split_items(group.namespaced, ' '))
      scopes[{group.name, kind}] = Scope::namespaced;
    for (const auto kind : text::split_items(group.cluster_scoped, ' '))
      scopes[{group.name, kind}] = Scope::cluster;
  }
  return scopes;
}

Scope scope_named(std::string_view name) {
  if (name == "Cluster") return Scope::cluster;
  return name == "Namespaced" ? Scope::namespaced : Scope::unknown;
}

}  // namespace

bool holds_data(const model::ObjectKey& key) {
  if (key.kind == "StatefulSet") return key.group == "apps";
  return key.group.empty() &&
         text::is_one_of(key.kind, {"PersistentVolumeClaim", "PersistentVolume", "Namespace"});
}

GroupKind defined_by(const model::Object& crd) {
  return {std::string(crd.spec()["group"].text()), std::string(crd.spec()["names"]["kind"].text())};
}

std::vector<std::string_view> built_in_groups_of(std::string_view kind) {
  std::vector<std::string_view> groups;
  for (const auto& group : built_in_groups) {
    const bool may_have =
        text::contains(group.namespaced, kind) || text::contains(group.cluster_scoped, kind);
    if (may_have && built_in_scope(group.name, kind) != Scope::unknown) groups.push_back(group.name);
  }
  std::ranges::stable_partition(groups, [](std::string_view name) { return name != "extensions"; });
  return groups;
}

Scope built_in_scope(std::string_view group, std::string_view kind) {
  static const auto scopes = built_in_scopes();
  const auto found = scopes.find({group, kind});
  return found == scopes.end() ? Scope::unknown : found->second;
}

void Kinds::learn(const manifests::Result& manifests) {
  for (const auto& resource : manifests.resources) {
    const auto& crd = *resource.object;
    if (!is_crd(crd)) continue;
    const auto scope = scope_named(crd.spec()["scope"].text());
    const auto [known, is_new] = defined_.try_emplace(defined_by(crd), scope);
    // Two clusters may define one kind differently.
    if (!is_new && known->second != scope) known->second = Scope::unknown;
  }
}

Scope Kinds::scope_of(const model::Object& object) const {
  if (const auto scope = built_in_scope(object.group(), object.kind()); scope != Scope::unknown) return scope;
  const auto found = defined_.find({object.group(), object.kind()});
  return found == defined_.end() ? Scope::unknown : found->second;
}

}  // namespace appset::sync
