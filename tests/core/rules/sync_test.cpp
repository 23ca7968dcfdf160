#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/rules/helpers.hpp"
#include "tests/core/rules/sync_helpers.hpp"

namespace appset::rules {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string found(const std::string& fragments, const policy::Policy& policy = {}) {
  return summary_of(sync_findings_on(fragments, policy));
}

/// `metadata` holds further members of that map, and `rest` of the object.
std::string object(const std::string& kind, const std::string& name, const std::string& metadata = "",
                   const std::string& rest = "") {
  return "---\n{kind: " + kind + ", metadata: {name: " + name + ", " + metadata + "}, " + rest + "}\n";
}

std::string application(const std::string& name = "shop", const std::string& spec = "",
                        const std::string& metadata = "") {
  return object("Application", name, "namespace: argocd, " + metadata, "spec: {" + spec + "}");
}

std::string annotated(const std::string& key, const std::string& value) {
  return "annotations: {" + key + ": '" + value + "'}";
}

std::string in_wave(int wave) {
  return annotated("argocd.argoproj.io/sync-wave", std::to_string(wave));
}

std::string with_options(const std::string& options) {
  return "syncPolicy: {automated: {prune: true}, syncOptions: [" + options + "]}";
}

std::string settings(const std::string& data) {
  return object("ConfigMap", "argocd-cm", "", "data: {" + data + "}");
}

std::string change(const std::string& before, const std::string& after) {
  return before + "# After the change:\n" + after;
}

std::string crd(const std::string& scope, const std::string& metadata = "") {
  return object(
      "CustomResourceDefinition", "widgets", metadata,
      "apiVersion: apiextensions.k8s.io/v1, spec: {group: example.com, names: {kind: Widget}, scope: " +
          scope + "}");
}

std::string widget() {
  return object("Widget", "one", "", "apiVersion: example.com/v1");
}

TEST(Syncs, FollowThePolicyAndTheIgnoreAnnotation) {
  const auto twice = object("Service", "a") + object("Service", "a");
  const auto ignore = annotated("appset-guard.io/ignore", "repeated-resource");
  EXPECT_THAT(found(application() + twice), StartsWith("warning[repeated-resource] metadata.name"));
  EXPECT_THAT(found(application() + twice, policy_from("rules: {repeated-resource: error}")),
              StartsWith("error"));
  EXPECT_EQ(found(application() + twice, policy_from("rules: {repeated-resource: 'off'}")), "");
  EXPECT_EQ(found(application("shop", "", ignore) + twice), "");
  EXPECT_EQ(found(application() + object("Service", "a", ignore) + object("Service", "a")), "");
}

TEST(Syncs, GiveNoErrorOnAPartialBuild) {
  EXPECT_THAT(
      found(application("shop", "destination: {namespace: ''}", annotated("test/outcome", "unknown")) +
            object("Service", "a")),
      StartsWith("warning[missing-namespace]"));
}

std::string pod(const std::string& spec, const std::string& metadata = "") {
  return object("Pod", "web", metadata, "spec: {" + spec + "}");
}

TEST(LateDependency, FindsEachKindOfReference) {
  const auto later = object("Secret", "a", in_wave(1)) + object("ConfigMap", "a", in_wave(1));
  for (const std::string spec :
       {"volumes: [{secret: {secretName: a}}]", "volumes: [{projected: {sources: [{configMap: {name: a}}]}}]",
        "initContainers: [{envFrom: [{secretRef: {name: a}}]}]",
        "containers: [{env: [{valueFrom: {configMapKeyRef: {name: a}}}]}]"}) {
    EXPECT_THAT(found(application() + later + pod(spec)), StartsWith("warning[late-dependency]")) << spec;
  }
  EXPECT_THAT(found(application() + pod("volumes: [{secret: {secretName: a}}]") +
                    object("ExternalSecret", "b", in_wave(1),
                           "apiVersion: external-secrets.io/v1, spec: {target: {name: a}}")),
              HasSubstr(R"(needs Secret "a", which ExternalSecret "b" creates only in Sync wave 1)"));
}

TEST(LateDependency, LeavesWhatDoesNotHoldTheSync) {
  const std::string uses = "volumes: [{secret: {secretName: a}}]";
  const auto later = application() + object("Secret", "a", in_wave(1));
  EXPECT_EQ(found(later + pod(uses, in_wave(1))), "");
  EXPECT_EQ(found(later + pod(uses, "namespace: other")), "");
  EXPECT_EQ(found(later + pod("volumes: [{secret: {secretName: absent}}]")), "");
  EXPECT_EQ(found(later + pod("volumes: [{secret: {secretName: a, optional: true}}]")), "");
  EXPECT_EQ(found(later + pod(uses, annotated("helm.sh/hook", "test"))), "");
  EXPECT_EQ(
      found(later + object("Deployment", "web", "", "spec: {replicas: 0, template: {spec: {" + uses + "}}}")),
      "");
  EXPECT_EQ(found(later + object("CronJob", "web", "",
                                 "spec: {jobTemplate: {spec: {template: {spec: {" + uses + "}}}}}")),
            "");
  EXPECT_EQ(found(application() + object("Namespace", "shop", in_wave(1)) + crd("Namespaced", in_wave(1)) +
                  widget()),
            "");
}

TEST(UnboundClaim, DependsOnTheStorageClass) {
  const auto judged = [](const std::string& claim, const std::string& storage_class,
                         const std::string& argo = "") {
    return found(argo + application() + object("PersistentVolumeClaim", "data", "", "spec: {" + claim + "}") +
                 pod("volumes: [{persistentVolumeClaim: {claimName: data}}]", in_wave(1)) +
                 application("storage") + storage_class);
  };
  const auto waits =
      object("StorageClass", "zonal", annotated("storageclass.kubernetes.io/is-default-class", "true"),
             "volumeBindingMode: WaitForFirstConsumer");
  EXPECT_THAT(judged("", waits), StartsWith("warning[unbound-claim]"));
  EXPECT_THAT(judged("storageClassName: other", waits), StartsWith("note[unbound-claim]"));
  EXPECT_EQ(judged("storageClassName: zonal", object("StorageClass", "zonal")), "");
  EXPECT_EQ(judged("volumeName: disk", waits), "");
  EXPECT_EQ(judged("", waits, settings("resource.customizations.health.PersistentVolumeClaim: 'return {}'")),
            "");
}

TEST(ApplicationWaves, AreANoteWithoutTheSettings) {
  const auto family = application("root") + application("a") + application("b", "", in_wave(1)) +
                      application("c", "", in_wave(2));
  const auto findings = sync_findings_on(family);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::note);
  EXPECT_EQ(found(settings("resource.customizations: '{argoproj.io/*: {health.lua: return}}'") + family), "");
  EXPECT_EQ(
      found(settings("") + application("root") + object("AppProject", "p", in_wave(-1)) + application("a")),
      "");
}

TEST(ApplicationOrder, FindsACrdOfALaterSibling) {
  const auto health = settings("resource.customizations.health.argoproj.io_Application: 'return {}'");
  const auto user = application("user") + widget();
  const auto provider = [](int wave, const std::string& spec = "") {
    return application("operator", spec, in_wave(wave)) + crd("Namespaced");
  };
  const auto root = health + application("root");
  EXPECT_THAT(found(root + user + provider(1)),
              HasSubstr(R"(CustomResourceDefinition of Widget "one", which Application "operator" deploys)"));
  EXPECT_EQ(found(root + user + provider(-1)), "");
  EXPECT_EQ(found(root + user + provider(1, "destination: {server: 'https://far'}")), "");
  EXPECT_EQ(
      found(root + application("unseen", "", annotated("test/outcome", "unknown")) + user + provider(1)), "");
}

std::string job(const std::string& image, const std::string& metadata = "") {
  return object("Job", "run", metadata, "spec: {template: {spec: {containers: [{image: " + image + "}]}}}");
}

TEST(ImmutableField, DependsOnHowTheObjectIsApplied) {
  const auto judged = [](const std::string& metadata, const std::string& options = "") {
    return found(change(application() + job("a", metadata),
                        application("shop", with_options(options)) + job("b", metadata)));
  };
  const auto hook = [](const std::string& policy) {
    return "annotations: {argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: '" +
           policy + "'}";
  };
  const auto options = [](const std::string& list) {
    return annotated("argocd.argoproj.io/sync-options", list);
  };
  const auto fails = StartsWith("error[immutable-field] spec.template.spec.containers[0].image");
  EXPECT_THAT(judged(""), fails);
  EXPECT_THAT(judged(options("Replace=true")), fails);
  EXPECT_THAT(judged("", "Force=true, Replace=true"), HasSubstr("error[immutable-field]"));
  EXPECT_THAT(judged(options("Force=true"), "ServerSideApply=true"), fails);
  EXPECT_THAT(judged(hook("HookFailed")), fails);
  EXPECT_EQ(judged(options("Force=true")), "");
  EXPECT_EQ(judged(options("Force=true,Replace=true"), "ServerSideApply=true"), "");
  EXPECT_EQ(judged(hook("")), "");
  EXPECT_EQ(judged(hook("HookSucceeded")), "");
}

TEST(ImmutableField, NeedsTheSameObjectOnTheSameCluster) {
  for (const std::string spec : {"destination: {namespace: other}", "destination: {server: 'https://far'}"})
    EXPECT_EQ(found(change(application() + job("a"), application("shop", spec) + job("b"))), "") << spec;
}

TEST(ImmutableField, CountsARoleReferenceOnlyWhereArgoCdDoesNotReplaceIt) {
  const auto binding = [](const std::string& role) {
    return object("RoleBinding", "read", "",
                  "apiVersion: rbac.authorization.k8s.io/v1, roleRef: {name: " + role + "}");
  };
  const auto judged = [&](const std::string& options) {
    return found(
        change(application() + binding("a"), application("shop", with_options(options)) + binding("b")));
  };
  EXPECT_EQ(judged(""), "");
  EXPECT_THAT(judged("ServerSideApply=true"), StartsWith("error[immutable-field] roleRef.name"));
}

TEST(TooLargeToApply, CountsWhatGoWouldWrite) {
  const auto judged = [](char letter, std::size_t kibibytes, const std::string& spec) {
    return found(
        application("shop", spec) +
        object("ConfigMap", "big", "", "data: {a: '" + std::string(kibibytes << 10U, letter) + "'}"));
  };
  EXPECT_EQ(judged('x', 255, with_options("")), "");
  EXPECT_THAT(judged('x', 256, with_options("")), StartsWith("error[too-large-to-apply]"));
  EXPECT_THAT(judged('<', 43, ""), StartsWith("warning[too-large-to-apply]"));
  EXPECT_EQ(judged('<', 43, with_options("Replace=true")), "");
}

TEST(MissingNamespace, NeedsAKnownScope) {
  const auto nowhere = application("shop", "destination: {namespace: ''}");
  EXPECT_EQ(
      found(nowhere + widget() + object("ClusterRole", "a") + object("Service", "a", "namespace: shop")), "");
  EXPECT_THAT(
      found(nowhere + widget() + object("Service", "a") + application("operator") + crd("Namespaced")),
      AllOf(StartsWith("error[missing-namespace]"), HasSubstr("(and 1 more resource)")));
}

TEST(SharedResource, IsOneFindingForTwoApplications) {
  const auto resources = object("ConfigMap", "a") + object("Namespace", "shop") + object("Service", "a");
  const auto findings = sync_findings_on(application("cart") + resources + application("search") + resources);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0].message,
              AllOf(StartsWith("Namespace"), HasSubstr(R"("search" shares it with "cart")")));
  EXPECT_THAT(findings[0].cause, Not(HasSubstr("search")));
}

TEST(SharedResource, NeedsOneObjectOnOneCluster) {
  const auto judged = [](const std::string& resource, const std::string& spec = "") {
    return found(application("cart") + resource + application("search", spec) + resource);
  };
  const auto service = object("Service", "a");
  EXPECT_THAT(judged(service, "destination: {server: null, name: in-cluster}"), StartsWith("warning"));
  EXPECT_EQ(judged(service, "destination: {server: null, name: far}"), "");
  EXPECT_EQ(judged(service, "destination: {namespace: other}"), "");
  EXPECT_EQ(judged(object("Service", "a", annotated("argocd.argoproj.io/hook", "Sync"))), "");
  EXPECT_EQ(judged(object("Service", "a", annotated("argocd.argoproj.io/hook", "Skip"))), "");
  EXPECT_EQ(judged(crd("Cluster")), "");
}

TEST(RepeatedResource, IsANoteWhereALaterSourceOverrides) {
  EXPECT_THAT(
      found(application() + object("Service", "a") + object("Service", "a", annotated("test/source", "1"))),
      StartsWith("note[repeated-resource]"));
}

TEST(SelfPrune, FindsARootThatLeavesItsOwnFolder) {
  const auto root = application("shop", with_options(""));
  const auto rest = object("Service", "a");
  EXPECT_EQ(found(root + root + rest), "");
  EXPECT_THAT(found(change(root + root + rest, root + rest)), HasSubstr("no longer deploys itself"));
  EXPECT_THAT(found(change(root + object("Namespace", "argocd") + rest, root + rest)),
              HasSubstr("the Namespace"));
  EXPECT_EQ(found(change(root + root + rest, application() + rest)), "");
}

TEST(SelfPrune, FindsTheTrackingLabel) {
  const auto labelled = application("shop", with_options(""), "labels: {app.kubernetes.io/instance: shop}") +
                        object("Service", "a");
  EXPECT_EQ(found(settings("") + labelled), "");
  EXPECT_THAT(found(settings("application.resourceTrackingMethod: label") + labelled),
              StartsWith("warning[self-prune] metadata.labels"));
}

std::string project(const std::string& spec, const std::string& metadata = "") {
  return object("AppProject", "default", metadata, "spec: {" + spec + "}");
}

TEST(ProjectForbidsResource, ReadsTheListsOfKinds) {
  const auto judged = [](const std::string& spec, const std::string& resource) {
    return found(project(spec) + application() + resource);
  };
  const auto refused = StartsWith("error[project-forbids-resource] kind");
  const std::string team = "clusterResourceWhitelist: [{group: '', kind: Namespace, name: 'team-*'}]";
  EXPECT_EQ(judged(team, object("Namespace", "team-a")), "");
  EXPECT_THAT(judged(team, object("Namespace", "other")), refused);
  EXPECT_THAT(judged("namespaceResourceBlacklist: [{group: '', kind: 'Se*'}]", object("Secret", "a")),
              refused);
  EXPECT_THAT(judged("namespaceResourceWhitelist: [{group: apps, kind: '*'}]", object("Secret", "a")),
              refused);
  EXPECT_EQ(judged("", object("ClusterRole", "a", annotated("helm.sh/hook", "test"))), "");
  EXPECT_EQ(judged("", widget()), "");
  EXPECT_THAT(judged("namespaceResourceWhitelist: [{group: apps, kind: '*'}]", widget()), refused);
  EXPECT_EQ(found(application() + object("ClusterRole", "a")), "");
}

TEST(ProjectForbidsResource, AllowsForGrantsThatAreNotShown) {
  const auto role = application() + object("ClusterRole", "a");
  EXPECT_THAT(found(project("", "labels: {tier: a}") + role),
              AllOf(StartsWith("warning"), HasSubstr("global")));
  EXPECT_EQ(
      found(settings("globalProjects: '[{projectName: all, labelSelector: {matchLabels: {tier: a}}}]'") +
            object("AppProject", "all", "", "spec: {clusterResourceWhitelist: [{group: '*', kind: '*'}]}") +
            project("", "labels: {tier: a}") + role),
      "");
  const auto narrow = project("destinations: [{server: '*', namespace: shop}]");
  const auto elsewhere = object("Service", "a", "namespace: other");
  EXPECT_THAT(found(narrow + application() + elsewhere),
              StartsWith("error[project-forbids-resource] metadata.namespace"));
  EXPECT_THAT(found(narrow + application("shop", "destination: {server: 'https://far'}") + elsewhere),
              AllOf(StartsWith("warning"), HasSubstr("scoped")));
  EXPECT_THAT(
      found(narrow + application("shop", with_options("CreateNamespace=true")) + object("Service", "a")),
      AllOf(StartsWith("warning"), HasSubstr("unless it exists already")));
}

}  // namespace
}  // namespace appset::rules
