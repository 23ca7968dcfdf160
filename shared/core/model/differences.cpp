#include "model/differences.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include <re2/re2.h>

namespace appset::model {
namespace {

using enum Novelty::Place;

constexpr Since v2_12{"2.12"};
constexpr Since v2_13{"2.13"};
constexpr Since v2_14{"2.14"};
constexpr Since v3_0{"3.0"};
constexpr Since v3_1{"3.1"};
constexpr Since v3_2{"3.2"};
constexpr Since v3_3{"3.3"};
constexpr Since v3_3_3{"3.3.3"};
constexpr Since v3_4{"3.4"};
constexpr Since v3_5{"3.5"};
constexpr Since v3_6{"3.6"};

constexpr std::string_view deletes_anyway = "its resources are deleted with it all the same";
constexpr std::string_view prunes_anyway = "its resources are pruned all the same";

constexpr std::string_view never_runs = "the hook never runs";
constexpr std::string_view must_stand_alone = "the hook does not run when the Application is deleted";

constexpr auto novelty_table = std::to_array<Novelty>({
    {application, "syncPolicy.automated.enabled", since::reads_automated_enabled,
     "automated syncing, with any pruning that it asks for, is on"},
    {application, "syncPolicy.retry.refresh", since::refreshes_on_retry, "a retry stays at its commit"},
    {application, "sourceHydrator", v2_14},
    {application, "sourceHydrator.drySource.directory", v3_3},
    {application, "sourceHydrator.drySource.helm", v3_3},
    {application, "sourceHydrator.drySource.kustomize", v3_3},
    {application, "sourceHydrator.drySource.plugin", v3_3},
    {application, "sourceHydrator.syncSource.repoURL", v3_5, "the dry source's repository is synced"},
    {source, "helm.apiVersions", v2_13},
    {source, "helm.kubeVersion", v2_13},
    {source, "helm.namespace", v2_13},
    {source, "helm.skipTests", v2_14},
    {source, "helm.skipSchemaValidation", v2_14},
    {source, "kustomize.apiVersions", v2_13},
    {source, "kustomize.kubeVersion", v2_13},
    {source, "kustomize.ignoreMissingComponents", v3_0, "a missing component fails the build"},
    {source, "kustomize.labelIncludeTemplates", v3_0},
    {source, "tagPrefix", v3_5},
    {source, "directory.disableExtensionFilter", v3_6, "only .yaml, .yml, .json and .jsonnet files are read"},
    {set, "strategy.deletionOrder", since::orders_deletion, "the Applications go all at once"},
    {generator, "clusters.flatList", v2_14, "each cluster is a row"},
    {generator, "git.files[].exclude", since::excludes_git_files, "the pattern is one more to include"},
    {generator, "pullRequest.values", since::gives_pull_request_values},
    {generator, "pullRequest.gitea.labels", v3_1, "every pull request is taken"},
    {generator, "pullRequest.continueOnRepoNotFoundError", v3_2, "a missing repository fails the set"},
    {generator, "pullRequest.filters[].titleMatch", v3_2, "every title passes"},
    {generator, "scmProvider.github.excludeArchivedRepos", v3_5},
    {generator, "scmProvider.gitea.excludeArchivedRepos", v3_5},
    {generator, "scmProvider.gitlab.includeArchivedRepos", v3_5},
    {project, "destinationServiceAccounts", v2_13, "syncs run with the controller's own rights"},
    {project, "syncWindows[].andOperator", since::intersects_window_lists,
     "the window covers whatever any one of its lists matches"},
    {project, "syncWindows[].syncOverrun", v3_5},
    {project, "clusterResourceWhitelist[].name", since::names_cluster_resources,
     "the entry permits the whole kind"},
    {project, "clusterResourceBlacklist[].name", since::names_cluster_resources,
     "the entry forbids the whole kind"},
    {project, "sourceIntegrity", v3_5, "no signature is checked by it"},
    {annotation, "argocd.argoproj.io/ignore-resource-updates", v2_13},
    {annotation, "argocd.argoproj.io/ignore-healthcheck", v2_14, "the resource's health counts"},
    {annotation, "argocd.argoproj.io/deletion-approved", since::waits_for_confirmation},
    {annotation, "argocd.argoproj.io/client-side-apply-migration-manager", v3_1},
    {annotation, "argocd.argoproj.io/managed-by-url", v3_3},
    {annotation, "argocd.argoproj.io/ignore-default-links", v3_3},
    {annotation, "argocd.argoproj.io/hydrate=hard", v3_5},
    {annotation, "notice.argocd.argoproj.io/", v3_5},
    {annotation, "argocd.argoproj.io/ignore-restart-policy", since::reads_ignore_restart_policy,
     "a Pod that never restarts stays Progressing"},
    {cluster_annotation, "argocd.argoproj.io/skip-reconcile", v3_4, "the cluster's Applications still sync"},
    {application_option, "SkipDryRunOnMissingResource=true", v3_1, "a kind that is missing fails the sync"},
    {application_option, "ClientSideApplyMigration=false", v3_1},
    {application_option, "Delete=false", since::reads_prune_options_of_applications, deletes_anyway},
    {application_option, "Delete=confirm", since::reads_prune_options_of_applications, deletes_anyway},
    {application_option, "Prune=false", since::reads_prune_options_of_applications, prunes_anyway},
    {application_option, "Prune=confirm", since::reads_prune_options_of_applications, prunes_anyway},
    {listed, "argocd.argoproj.io/sync-options=Prune=confirm", since::waits_for_confirmation,
     "it is pruned without asking"},
    {listed, "argocd.argoproj.io/sync-options=Delete=confirm", since::waits_for_confirmation,
     "it is deleted without asking"},
    {listed, "argocd.argoproj.io/sync-options=ServerSideApply=false", v2_14},
    {listed, "argocd.argoproj.io/hook=PreDelete", v3_3, never_runs},
    {listed, "helm.sh/hook=pre-delete", v3_3, never_runs},
    {listed_with_others, "argocd.argoproj.io/hook=PreDelete", v3_3_3, must_stand_alone},
    {listed_with_others, "argocd.argoproj.io/hook=PostDelete", v3_3_3, must_stand_alone},
    {listed_with_others, "helm.sh/hook=pre-delete", v3_3_3, must_stand_alone},
    {listed_with_others, "helm.sh/hook=post-delete", v3_3_3, must_stand_alone},
    {finalizer, "pre-delete-finalizer.argocd.argoproj.io", v3_3,
     "nothing takes it off, and the Application's deletion never ends"},
    {secret_type, "repository-write", v2_14},
    {secret_type, "scm-creds", v2_14},
    {secret_type, "repo-write-creds", v3_2},
});

constexpr std::string_view move_to_secrets =
    "move each entry to a Secret with the label argocd.argoproj.io/secret-type";

constexpr auto setting_table = std::to_array<SettingHistory>({
    {"configManagementPlugins", Since("2.8"), "run each plugin as a sidecar of the repo server"},
    {"repositories", v3_0, move_to_secrets},
    {"repository.credentials", v3_0, move_to_secrets},
    {"helm.repositories", v3_0, move_to_secrets},
    {"server.rbac.log.enforce.enable", v3_0, "remove it, and grant `logs, get` to each role that reads logs"},
    {"application.allowedNodeLabels", v3_1},
    {"sourceHydrator.commitMessageTemplate", v3_2},
    {"application.sync.requireOverridePrivilegeForRevisionSync", v3_3},
    {"commit.author.email", v3_4},
    {"commit.author.name", v3_4},
    {"application.sync.impersonation.enforced", v3_5},
    {"sourceHydrator.readmeMessageTemplate", v3_5},
    {"webhook.refresh.jitter", v3_5},
    {"webhook.refresh.jitter.threshold", v3_5},
    {"dex.auth.connectorId", v3_6},
    {"ui.loginButtonText", v3_6},
    {"ui.view.resources.disabled", v3_6},
});

constexpr auto default_table = std::to_array<ChangedDefault>({
    {"application.resourceTrackingMethod", since::tracks_by_annotation,
     "resources are tracked by annotation and not by label, so one that is dropped before its Application's "
     "next sync is never pruned"},
    {"server.rbac.disableApplicationFineGrainedRBACInheritance", v3_0,
     "the right to update or delete an Application no longer covers its resources"},
    {"", since::ships_helm_4, "charts are built with Helm 4, while both sides were built here with one helm"},
});

constexpr auto schema_marker_table = std::to_array<Marker>({
    {"Application", "spec.source.directory.disableExtensionFilter", v3_6},
    {"Application", "spec.source.tagPrefix", v3_5},
    {"ApplicationSet", "status.health", v3_4},
    {"AppProject", "spec.clusterResourceWhitelist[].name", v3_3},
    {"Application", "spec.syncPolicy.retry.refresh", v3_2},
    {"Application", "spec.syncPolicy.automated.enabled", v3_1},
    {"AppProject", "spec.syncWindows[].andOperator", v3_0},
    {"Application", "spec.sourceHydrator", v2_14},
    {"AppProject", "spec.destinationServiceAccounts", v2_13},
    {"ApplicationSet", "status.resources", v2_12},
});

constexpr auto status_marker_table = std::to_array<Marker>({
    {"Application", "status.summary.isAppOfApps", v3_5},
    {"ApplicationSet", "status.health", v3_4},
    {"ApplicationSet", "status.resourcesCount", v3_2},
    {"Application", "status.health.lastTransitionTime", v2_14},
});

struct ChartLine {
  Version first;  ///< The chart's own version.
  std::string_view argo_cd;
};

constexpr auto chart_table = std::to_array<ChartLine>({
    {{5, 20, 0}, "2.6"},
    {{5, 30, 0}, "2.7"},
    {{5, 43, 0}, "2.8"},
    {{5, 51, 0}, "2.9"},
    {{5, 55, 0}, "2.10"},
    {{6, 8, 0}, "2.11"},
    {{7, 4, 0}, "2.12"},
    {{7, 7, 0}, "2.13"},
    {{7, 8, 0}, "2.14"},
    {{8, 0, 0}, "3.0"},
    {{8, 3, 0}, "3.1"},
    {{9, 1, 0}, "3.2"},
    {{9, 4, 0}, "3.3"},
    {{9, 5, 12}, "3.4.1 to 3.4.3"},
    {{9, 5, 22}, "3.4.4"},
    {{10, 1, 2}, "3.4.4 or newer"},
});

constexpr Version first_chart_without_policy{9, 0, 0};

bool has(Version version, const Since& since) {
  const auto releases = since.releases();
  const auto own_line = std::ranges::find_if(
      releases, [&](Version first) { return first.major == version.major && first.minor == version.minor; });
  return version >= (own_line == releases.end() ? releases.back() : *own_line);
}

}  // namespace

VersionRange assumed_version() {
  constexpr Version followed{3, 5, 1};
  return {followed, followed};
}

Support support(const VersionRange& version, const Since& since) {
  const bool at_first = has(version.oldest, since);
  const auto differs = [&](Version each) {
    return each >= version.oldest && each <= version.newest && has(each, since) != at_first;
  };
  // The answer changes only at a first release, or at the start of a line.
  for (const auto& first : since.releases()) {
    if (differs(first) || differs({first.major, first.minor, 0})) return Support::unknown;
  }
  return at_first ? Support::yes : Support::no;
}

Version last_without(const Since& since) {
  const auto [major, minor, patch] = since.releases().back();
  if (patch > 0) return {major, minor, patch - 1};
  return minor > 0 ? Version{major, minor - 1, Version::last}
                   : Version{major - 1, Version::last, Version::last};
}

bool generators_differ(const VersionRange& one, const VersionRange& other) {
  using namespace since;
  const auto differs = [&](const Since& since) { return support(one, since) != support(other, since); };
  return std::ranges::any_of(
             std::array{selects_in_string_maps, applies_nested_selectors, labels_full_kubernetes_version,
                        fills_values_from_own_row, fills_values_from_both_rows, gives_no_row_for_empty_list,
                        keeps_types_in_merge, gives_repository_id},
             differs) ||
         std::ranges::any_of(novelty_table, [&](const Novelty& each) {
           return each.place == generator && differs(each.since);
         });
}

std::span<const Novelty> novelties() {
  return novelty_table;
}

const SettingHistory* history_of_setting(std::string_view key) {
  const auto* found = std::ranges::find(setting_table, key, &SettingHistory::key);
  return found == setting_table.end() ? nullptr : found;
}

std::span<const ChangedDefault> changed_defaults() {
  return default_table;
}

std::span<const Marker> schema_markers() {
  return schema_marker_table;
}

std::span<const Marker> status_markers() {
  return status_marker_table;
}

std::optional<ChartRelease> chart_release(std::string_view chart_version) {
  static const RE2 form(R"(v?(\d{1,3})\.(\d{1,3})\.(\d{1,3}))");
  Version chart;
  if (!RE2::FullMatch(chart_version, form, &chart.major, &chart.minor, &chart.patch)) return std::nullopt;
  const auto* next = std::ranges::upper_bound(chart_table, chart, {}, &ChartLine::first);
  if (next == chart_table.begin()) return std::nullopt;
  return ChartRelease{std::prev(next)->argo_cd, chart < first_chart_without_policy};
}

}  // namespace appset::model
