#include "rules/engine/known_keys.hpp"

#include <algorithm>

#include "defaults/defaults.hpp"
#include "model/keys.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

using enum KnownKey::ReadOn;
using enum KnownKey::Grammar;
using enum KnownKey::Section;

// Those of every version that we know, and of the Argo CD agent.
constexpr KnownKey table[] = {
    {keys::sync_options, deployed},
    {keys::compare_options, deployed_or_any_application},
    {keys::sync_wave, deployed},
    {keys::hook, deployed},
    {keys::hook_delete_policy, deployed},
    {"argocd.argoproj.io/ignore-healthcheck", deployed, exactly_true},
    {model::keys::ignore_resource_updates, anything, boolean},
    {"argocd.argoproj.io/ignore-default-links", ingress_or_gateway, boolean},
    {"argocd.argoproj.io/ignore-restart-policy", anything},
    {"link.argocd.argoproj.io/", anything, link},
    {"argocd.argoproj.io/tracking-id", anything, tracking_id},
    {"argocd.argoproj.io/installation-id", anything},

    {model::keys::refresh, application_or_cluster, refresh},
    {keys::hydrate, application, choice, "normal hard"},
    {"argocd.argoproj.io/refresh-timestamp", application},
    {"argocd.argoproj.io/hydrate-timestamp", application},
    {"argocd.argoproj.io/source-uid", anything},
    {"argocd.argoproj.io/source-uid-mismatch-policy", anything},
    {"argocd.argoproj.io/principal-uid", anything},
    {"argocd.argoproj.io/adoption-policy", anything},
    {"argocd.argoproj.io/namespace-remapped", anything},
    {model::keys::set_refresh, set},
    {model::keys::skip_reconcile, application_or_cluster, boolean},
    {keys::manifest_generate_paths, application},
    {"argocd.argoproj.io/deletion-approved", application, time},
    {"argocd.argoproj.io/managed-by-url", application, url},
    {"argocd.argoproj.io/client-side-apply-migration-manager", application},
    {"pref.argocd.argoproj.io/default-view", application, choice, "tree network list pods"},
    {"pref.argocd.argoproj.io/default-pod-sort", application, choice, "node parentResource topLevelResource"},
    {"notice.argocd.argoproj.io/content", application},
    {"notice.argocd.argoproj.io/severity", application, loose_choice, "info warning critical"},
    {"notice.argocd.argoproj.io/scope", application, loose_choice, "both banner icon"},
    {"notice.argocd.argoproj.io/permanent", application, loose_choice, "true false"},
    {"notice.argocd.argoproj.io/url", application, url},
    {"notice.argocd.argoproj.io/icon", application, choice,
     "fa-info-circle fa-exclamation-triangle fa-exclamation-circle fa-bell fa-wrench fa-clock fa-bullhorn "
     "fa-life-ring fa-shield-alt"},

    {model::keys::secret_type, secret, choice,
     "cluster repository repo-creds repository-write repo-write-creds scm-creds", labels},
    {"argocd.argoproj.io/auto-label-cluster-info", cluster_secret, exactly_true, "", labels},
    {"argocd.argoproj.io/kubernetes-version", cluster_secret, own_rule, "", labels},
    {"argocd.argoproj.io/instance", anything, own_rule, "", labels},

    {model::keys::ignore, anything},
    {model::keys::allow_delete, anything},
    {model::keys::allow_delete_at, anything},
    {model::keys::pending_loss, anything},
    {model::keys::gate, anything},
    {defaults::quiet_jobs_label, anything, exactly_true, "", labels},
};

bool is_named(std::string_view key, std::initializer_list<std::string_view> names) {
  constexpr auto prefix = model::keys::argo_prefix;
  return key.starts_with(prefix) && text::is_one_of(key.substr(prefix.size()), names);
}

}  // namespace

std::span<const KnownKey> known_keys() {
  return table;
}

const KnownKey* find_known_key(std::string_view key) {
  const auto* found = std::ranges::find_if(table, [&](const KnownKey& known) {
    return known.key.ends_with('/') ? key.starts_with(known.key) : key == known.key;
  });
  return found == std::end(table) ? nullptr : found;
}

bool never_shipped(std::string_view key) {
  return is_named(key, {"ignore-resources-tracking", "apply-resources-update", "ignore-resources-update"});
}

bool belongs_to_operator(std::string_view key) {
  return key.starts_with("argocds.argoproj.io/") ||
         is_named(key, {"managed-by", "managed-by-cluster-argocd", "applicationset-managed-by-cluster-argocd",
                        "notifications-managed-by-cluster-argocd", "ca-trust-checksum",
                        "image-updater-managed-namespace"});
}

}  // namespace appset::rules
