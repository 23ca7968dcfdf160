#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/checkout.hpp"
#include "tests/plugin/manifests.hpp"
#include "tests/plugin/run.hpp"
#include "tests/support/objects.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Names = std::vector<std::string>;

std::string set_of(const std::string& generator, const std::string& more = "") {
  return "---\n{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: shop}, spec: "
         "{goTemplate: true, " +
         more + "generators: [" + generator +
         "], template: {metadata: {name: 'shop-{{.name}}'}, spec: {project: default, "
         "source: {repoURL: 'https://git.example.com/a.git', path: a}, destination: {name: in-cluster}, "
         "syncPolicy: {automated: {}}}}}}\n";
}

class Versions : public testing::Test {
 protected:
  Versions() { folder.write("repository/README.md", ""); }

  Outcome upgrade(const std::string& objects, const std::string& from, const std::string& to) const {
    return appset({"diff", "-f", folder.write("all.yaml", objects), "--argocd-version", from,
                   "--to-argocd-version", to});
  }

  /// The names of the Applications, and "unknown" if there may be more.
  Names rendered(const std::string& objects, const std::string& version) const {
    const auto outcome = appset({"render", "-f", folder.write("all.yaml", objects), "--argocd-version",
                                 version, "--repo", "*=" + folder.path() + "/repository", "-o", "json"});
    const auto list = outcome.json();
    Names names;
    for (const auto& item : list["items"].items()) names.emplace_back(item["metadata"]["name"].text());
    if (outcome.status == 3) names.emplace_back("unknown");
    return names;
  }

  Workplace folder;
};

TEST_F(Versions, AnUpgradeMayApplyASelectorThatWasDropped) {
  const auto set = set_of(
      "{matrix: {generators: [{list: {elements: [{a: b}]}}, {matrix: {generators: [{list: {elements: "
      "[{c: d}]}}, {list: {elements: [{name: eu}, {name: us}]}, selector: {matchLabels: {name: eu}}}]}}]}}");
  const auto outcome = upgrade(set, "2.14", "3.0");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("shop-us is deleted"));
  EXPECT_EQ(upgrade(set, "3.0", "3.5").status, 0);
}

TEST_F(Versions, AnUpgradeRewritesTheKubernetesVersionOfAClusterAndSoEmptiesASelector) {
  const std::string label = "argocd.argoproj.io/kubernetes-version: '1.30'";
  const auto objects =
      set_of("{clusters: {selector: {matchLabels: {" + label + "}}}}") +
      support::cluster_secret("eu", label + ", argocd.argoproj.io/auto-label-cluster-info: 'true'");
  EXPECT_THAT(upgrade(objects, "3.3.2", "3.3.3").out, HasSubstr("shop-eu is deleted"));
}

TEST_F(Versions, AnUpgradeNamesTheSettingsThatStopWorking) {
  const auto outcome = upgrade(
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {repositories: '[{url: a}]'}}",
      "2.14", "3.0");
  EXPECT_THAT(outcome.out, HasSubstr("no longer reads repositories"));
}

TEST_F(Versions, AnUpgradeNamesTheDefaultsThatChangeUnlessTheyAreSet) {
  const auto output = [&](const std::string& data) {
    const auto outcome =
        upgrade("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {" + data + "}}",
                "2.14", "3.0");
    return outcome.out + outcome.err;
  };
  EXPECT_THAT(output(""), HasSubstr("tracked by annotation"));
  EXPECT_THAT(output("application.resourceTrackingMethod: label"), Not(HasSubstr("tracked by annotation")));
}

TEST_F(Versions, AnUpgradeThatChangesGeneratorsLeavesAnUnknownSetUnknown) {
  const auto set = set_of("{pullRequest: {github: {owner: a, repo: b}}}");
  EXPECT_EQ(upgrade(set, "3.3.9", "3.4.4").status, 1);
  EXPECT_EQ(upgrade(set, "3.4.4", "3.4.7").status, 0);
}

TEST_F(Versions, AnUpgradeStopsTakingAutomatedOffARollout) {
  const auto set = set_of("{list: {elements: [{name: eu}]}}",
                          "strategy: {type: RollingSync, rollingSync: {steps: [{}]}}, ");
  EXPECT_THAT(upgrade(set, "3.2", "3.3").out, HasSubstr("automated.enabled: (absent) -> false"));
  EXPECT_EQ(upgrade(set, "3.1", "3.2").status, 0);
}

TEST_F(Versions, APostSelectorIsBlindToLabelsOnOlderVersions) {
  const auto objects = support::cluster_secret("eu", "env: prod") +
                       set_of("{clusters: {}, selector: {matchLabels: {metadata.labels.env: prod}}}");
  EXPECT_THAT(rendered(objects, "3.3"), IsEmpty());
  EXPECT_THAT(rendered(objects, "3.4"), ElementsAre("shop-eu"));
}

TEST_F(Versions, AnExcludedFileIsIncludedWhereTheFieldIsPruned) {
  folder.write("repository/envs/eu.json", R"({"name": "eu"})");
  folder.write("repository/old/us.json", R"({"name": "us"})");
  const auto set = set_of(
      "{git: {repoURL: 'https://git.example.com/a.git', revision: HEAD, "
      "files: [{path: 'envs/*.json'}, {path: 'old/*.json', exclude: true}]}}");
  EXPECT_THAT(rendered(set, "3.0"), ElementsAre("shop-eu", "shop-us"));
  EXPECT_THAT(rendered(set, "3.1"), ElementsAre("shop-eu"));
}

TEST_F(Versions, OnlyWhatDiffersWithinARangeIsUnknown) {
  const auto objects = [](const std::string& value) {
    return support::cluster_secret("eu", "env: prod") +
           text::replace_all(set_of("{matrix: {generators: [{list: {elements: [{a: b}]}}, {clusters: "
                                    "{selector: {matchLabels: {env: prod}}, values: {v: '" +
                                    value + "'}}}]}}"),
                             "shop-{{.name}}", "shop-{{.values.v}}");
  };
  EXPECT_THAT(rendered(objects("{{.a}}"), "3.3"), ElementsAre("shop-b"));
  EXPECT_THAT(rendered(objects("{{.a}}"), "3.4.3"), ElementsAre("shop-<no value>"));
  EXPECT_THAT(rendered(objects("{{.a}}"), "3.4.4"), ElementsAre("shop-b"));
  EXPECT_THAT(rendered(objects("{{.a}}"), "3.4"), ElementsAre("unknown"));
  EXPECT_THAT(rendered(objects("{{.name}}"), "3.3"), ElementsAre("shop-<no value>"));
  EXPECT_THAT(rendered(objects("{{.name}}"), "3.4"), ElementsAre("shop-eu"));
}

TEST_F(Versions, AMalformedVersionIsWrongUsage) {
  const auto outcome = appset({"render", "-f", folder.write("all.yaml", set_of("{list: {elements: []}}")),
                               "--argocd-version", "latest"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is not a version like"));
}

TEST_F(Versions, HealthFollowsTheVersion) {
  const auto file = folder.write("all.yaml", R"(
{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {suspend: false}, status: {}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: b}
status:
  conditions:
    - {type: AbleToScale, status: 'True'}
    - {type: ScalingActive, status: 'False', reason: FailedGetResourceMetric}
)");
  const auto statuses = [&](const std::string& version) {
    const auto report = appset({"health", "-f", file, "--argocd-version", version, "-o", "json"}).json();
    Names found;
    for (const auto& item : report["items"].items()) found.emplace_back(item["status"].text());
    return found;
  };
  EXPECT_THAT(statuses("3.1"), ElementsAre("", "Healthy"));
  EXPECT_THAT(statuses("3.4"), ElementsAre("Healthy", "Healthy"));
  EXPECT_THAT(statuses("3.5"), ElementsAre("Healthy", "Degraded"));
}

/// A checkout in which the Application shop deploys two ConfigMaps.
class VersionedCheckout : public testing::Test {
 protected:
  VersionedCheckout() {
    write_application("");
    for (const std::string name : {"a", "b"})
      checkout.write("shop/" + name + ".yaml",
                     "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}");
  }

  void write_application(const std::string& sync_policy) const {
    checkout.write("apps/shop.yaml", application_on("shop") + "  syncPolicy: {" + sync_policy + "}\n");
  }

  void commit() const {
    checkout.git({"add", "--all"});
    checkout.git({"commit", "--message=more"});
  }

  /// What becomes of the one resource that the working tree changes.
  static std::string fate_on(const std::string& version) {
    const auto report =
        appset({"diff", "--from-rev", "HEAD", "-f", ".", "--argocd-version", version, "-o", "json"}).json();
    return std::string(report["applications"].item(0)["resources"].item(0)["change"].text());
  }

  /// "VERSION from SOURCE" for each Argo CD.
  static Names found(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"version", "-f", ".", "--no-build", "-o", "json"});
    const auto report = appset(std::move(flags)).json();
    Names lines;
    for (const auto& each : report["argocd"].items())
      lines.push_back(fmt::format("{} from {}", each["version"].text(), each["source"].text()));
    return lines;
  }

  void write_wrapper_chart(const std::string& version) const {
    checkout.write(
        "argocd/Chart.yaml",
        "{apiVersion: v2, name: argo-cd, version: 1.0.0, appVersion: 2.1.0, dependencies: [{name: argo-cd, "
        "repository: 'https://charts.example.com', version: " +
            version + "}]}");
  }

  Checkout checkout;
};

TEST_F(VersionedCheckout, SwitchingAutomationOffSwitchesPruningOnWhereTheFieldIsPruned) {
  write_application("automated: {enabled: false, prune: true}");
  commit();
  std::filesystem::remove("shop/b.yaml");
  EXPECT_EQ(fate_on("3.0"), "pruned");
  EXPECT_EQ(fate_on("3.1"), "left");
}

TEST_F(VersionedCheckout, AnApplicationsPruneOptionProtectsNothingOnOlderVersions) {
  write_application("automated: {prune: true}, syncOptions: [Prune=false]");
  commit();
  std::filesystem::remove("shop/b.yaml");
  EXPECT_EQ(fate_on("3.3"), "pruned");
  EXPECT_EQ(fate_on("3.4"), "left");
}

TEST_F(VersionedCheckout, AProjectsEntryWithANameCoversTheWholeKindOnOlderVersions) {
  checkout.write("shop/namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
  checkout.write(
      "apps/project.yaml",
      "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}, spec: "
      "{sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}], clusterResourceWhitelist: "
      "[{group: '*', kind: '*'}], clusterResourceBlacklist: [{group: '', kind: Namespace, name: kube-*}]}}");
  EXPECT_THAT(validate_checkout({"--argocd-version", "3.2"}).out, HasSubstr("[project-forbids-resource]"));
  EXPECT_THAT(validate_checkout({"--argocd-version", "3.3"}).out,
              Not(HasSubstr("[project-forbids-resource]")));
}

TEST_F(VersionedCheckout, AnUpgradeThatChangesTrackingChangesEveryApplication) {
  const auto outcome = appset({"diff", "-f", ".", "--argocd-version", "2.14", "--to-argocd-version", "3.0"});
  EXPECT_THAT(outcome.out, HasSubstr("app.kubernetes.io/instance"));
}

TEST_F(VersionedCheckout, EachSourceOfTheVersionOverrulesTheOneBefore) {
  EXPECT_THAT(found(), ElementsAre("3.5.1 from "));
  std::string kustomization =
      "resources: ['https://raw.githubusercontent.com/argoproj/argo-cd/v3.0.6/manifests/install.yaml']\n";
  checkout.write("argocd/kustomization.yaml", kustomization);
  EXPECT_THAT(found(), ElementsAre("3.0.6 from the remote base in argocd/kustomization.yaml"));
  checkout.write("argocd/kustomization.yaml",
                 kustomization + "images: [{name: quay.io/argoproj/argocd, newTag: v3.0.9}]");
  EXPECT_THAT(found(), ElementsAre("3.0.9 from the image in argocd/kustomization.yaml"));
  checkout.write("policy.yaml", "{apiVersion: appset-guard.io/v1, kind: Policy, argocd: {version: '3.1'}}");
  const std::string configuration =
      "apiVersion: appset-guard.io/v1\nkind: Configuration\npolicy: policy.yaml\n";
  checkout.write(".appset-guard.yaml", configuration);
  EXPECT_THAT(found(), ElementsAre("3.1 from the policy"));
  checkout.write(".appset-guard.yaml", configuration + "argocd: {version: '3.2'}");
  EXPECT_THAT(found(), ElementsAre("3.2 from the repository's configuration"));
  EXPECT_THAT(found({"--argocd-version", "3.3"}), ElementsAre("3.3 from --argocd-version"));
}

TEST_F(VersionedCheckout, OnlyARemoteBaseThatInstallsATagShowsTheVersion) {
  const auto with_base = [&](const std::string& url) {
    checkout.write("argocd/kustomization.yaml", "resources: ['" + url + "']");
    return found().at(0);
  };
  EXPECT_THAT(with_base("github.com/argoproj/argo-cd//manifests/ha/cluster-install?ref=v2.14.3"),
              HasSubstr("2.14.3"));
  for (const auto* other : {"argo-cd/stable/manifests/install.yaml", "argo-cd/v2.9.0/examples/dashboard.json",
                            "argo-rollouts/v2.9.0/manifests/install.yaml"})
    EXPECT_EQ(with_base(std::string("https://raw.githubusercontent.com/argoproj/") + other), "3.5.1 from ");
}

TEST_F(VersionedCheckout, TheChartShowsTheVersionByItsOwnOrByItsValues) {
  write_wrapper_chart("8.1.0");
  EXPECT_THAT(found(), ElementsAre("3.0 from version 8.1.0 of the chart argo-cd"));
  checkout.write("argocd/values.yaml", "argo-cd: {global: {image: {tag: v3.1.2}}}");
  EXPECT_THAT(found(), ElementsAre(HasSubstr("3.1.2 from global.image.tag")));
}

TEST_F(VersionedCheckout, OlderChartsSetAPolicyThatOverrulesEachSets) {
  checkout.write("apps/set.yaml", set_of("{list: {elements: [{name: eu}]}}",
                                         "syncPolicy: {applicationsSync: create-update}, "));
  checkout.write("argocd/values.yaml", "argo-cd: {configs: {}}");
  write_wrapper_chart("8.6.4");
  EXPECT_THAT(validate_checkout({"--no-build"}).out, HasSubstr("create-update is ignored"));
  write_wrapper_chart("9.0.0");
  EXPECT_THAT(validate_checkout({"--no-build"}).out, Not(HasSubstr("create-update is ignored")));
}

TEST_F(VersionedCheckout, ACommitThatUpgradesArgoCdShowsWhatThatDeletes) {
  checkout.write("apps/set.yaml", support::cluster_secret("eu", "env: prod") + support::cluster_secret("us") +
                                      set_of("{clusters: {}, selector: {matchExpressions: [{key: "
                                             "metadata.labels.env, operator: DoesNotExist}]}}"));
  write_wrapper_chart("9.4.0");
  commit();
  write_wrapper_chart("9.5.22");
  EXPECT_THAT(appset({"diff", "--from-rev", "HEAD", "-f", ".", "--no-build"}).out,
              HasSubstr("shop-eu is deleted"));
}

TEST_F(VersionedCheckout, EachInstallationIsBuiltForItsOwnVersion) {
  checkout.write("edge/shop.yaml", application_on("shop", "edge"));
  checkout.write(".appset-guard.yaml", R"(
apiVersion: appset-guard.io/v1
kind: Configuration
installations:
  - {name: hub, entryPoints: [{path: apps}]}
  - {name: edge, entryPoints: [{path: edge}], argocd: {version: '2.14'}}
)");
  const auto output = appset({"manifests", "-f", "."}).out;
  EXPECT_THAT(output, HasSubstr("app.kubernetes.io/instance: edge"));
  EXPECT_THAT(output, Not(HasSubstr("app.kubernetes.io/instance: shop")));
}

}  // namespace
}  // namespace appset::plugin
