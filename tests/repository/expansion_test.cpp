#include <atomic>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/render.hpp"
#include "repository/expansion/expander.hpp"
#include "repository/expansion/grouping.hpp"
#include "tests/support/git.hpp"
#include "tests/support/objects.hpp"

namespace appset::repository {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

const std::string url = "https://git.example.com/deploy.git";
const std::string local = "server: 'https://kubernetes.default.svc', namespace: argocd";
const std::string config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n";

std::string application(const std::string& name, const std::string& path, const std::string& more = "",
                        const std::string& destination = local) {
  return fmt::format(
      "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: '{}'}}\n"
      "spec:\n  project: default\n  source: {{repoURL: '{}', path: '{}', {}}}\n  destination: {{{}}}\n",
      name, url, path, more, destination);
}

std::string set(const std::string& name, const std::string& generator) {
  return fmt::format(
      "---\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: {0}}}\n"
      "spec:\n  generators: [{1}]\n  template:\n    metadata: {{name: '{0}-{{{{name}}}}'}}\n"
      "    spec: {{project: default, source: {{repoURL: '{2}', path: web}}, destination: {{{3}}}}}\n",
      name, generator, url, local);
}

class Expanding : public testing::Test {
 protected:
  Expanding() {
    checkout.git({"remote", "add", "origin", url});
    checkout.write("web/settings.yaml", config_map);
  }

  void write_chart(const std::string& folder, const std::string& values, const std::string& manifest) const {
    checkout.write(folder + "/Chart.yaml", "{apiVersion: v2, name: fleet, version: 1.0.0}");
    checkout.write(folder + "/values.yaml", values);
    checkout.write(folder + "/templates/all.yaml", manifest);
  }

  void expand(const std::string& input = "") {
    const std::vector paths{checkout.path() + input};
    Repositories repositories({.near = {checkout.path()}});
    Charts charts({});
    Builder builder(repositories, charts, {.runs_tools = runs_tools, .cache = cache.path()});
    const Expander expander(repositories, builder, configuration, [&](const auto& each, const auto& world) {
      ++renderings;
      return render::render(each, world, {.git = &repositories});
    });
    expansion = expander.expand({files::load_leniently(paths, "argocd"), paths, "argocd", nullptr, true},
                                Builds::parents);
  }

  /// For each installation, the chains of its Applications.
  std::vector<std::string> chains(const std::string& input = "") {
    expand(input);
    std::vector<std::string> all;
    for (const auto& installation : expansion.installations) {
      std::set<std::string> own;
      for (const auto& each : installation.applications) {
        std::vector<std::string> names;
        for (const auto* link : each.chain()) names.push_back(link->object->name());
        own.insert(fmt::format("{}", fmt::join(names, ">")));
      }
      all.push_back(fmt::format("{}", fmt::join(own, " ")));
    }
    return all;
  }

  const Installation& only() const { return expansion.installations.at(0); }

  support::GitScratch checkout;
  support::Scratch cache;
  Configuration configuration;
  bool runs_tools = true;
  std::atomic<int> renderings = 0;
  Expansion expansion;
};

TEST_F(Expanding, WhatARootDeploysIsNoEntryPoint) {
  checkout.write("bootstrap/root.yaml", application("root", "apps"));
  checkout.write("apps/shop.yaml", set("shop", "{list: {elements: [{name: eu}]}}"));
  EXPECT_THAT(chains(), ElementsAre("root root>shop>shop-eu"));
  EXPECT_THAT(only().entry_points, SizeIs(1));
  EXPECT_EQ(only().applications.back().manifests, nullptr) << "it deploys no Argo CD object";
}

TEST_F(Expanding, ARootMayDeployItself) {
  checkout.write("apps/all.yaml", application("web", "web") + application("root", "apps"));
  EXPECT_THAT(chains(), ElementsAre("root root>web"));
}

TEST_F(Expanding, OneOfACycleIsKept) {
  checkout.write("a/a.yaml", application("a", "b"));
  checkout.write("b/b.yaml", application("b", "a"));
  EXPECT_THAT(chains(), ElementsAre("a a>b"));
}

TEST_F(Expanding, AChainWithoutEndStops) {
  write_chart("chart", "{}", application("{{ .Release.Name }}x", "chart"));
  checkout.write("root.yaml", application("r", "chart"));
  expand("/root.yaml");
  EXPECT_THAT(expansion.limits_reached, ElementsAre(HasSubstr("deeper than 32")));
}

TEST_F(Expanding, EntryPointsThatClashAreSeparateAndTheNearestJoins) {
  checkout.write("apps/prod/web.yaml", application("web", "web"));
  checkout.write("apps/staging/web.yaml", application("web", "web"));
  checkout.write("infra/staging/dns.yaml", application("dns", "web"));
  EXPECT_THAT(chains(), ElementsAre("web", "dns web"));
}

TEST_F(Expanding, FoldersClashOverTheNamesThatTheirSetsGenerateToo) {
  checkout.write("east/set.yaml", set("shop", "{list: {elements: [{name: eu}]}}"));
  checkout.write("west/web.yaml", application("shop-us", "web"));
  EXPECT_THAT(chains(), ElementsAre("shop-us shop>shop-eu"));
  checkout.write("west/web.yaml", application("shop-eu", "web"));
  EXPECT_THAT(chains(), ElementsAre("shop>shop-eu", "shop-eu"));
}

TEST_F(Expanding, OneFolderMayHoldTheRootsOfSeveralInstallations) {
  for (const std::string name : {"prod", "staging"}) {
    checkout.write("roots/" + name + ".yaml", application(name, name));
    checkout.write(name + "/web.yaml", application("web", "web", "targetRevision: " + name));
  }
  EXPECT_THAT(chains(), ElementsAre("prod prod>web", "staging staging>web"));
}

TEST_F(Expanding, ASetGetsTheClustersThatAnotherParentBringsLater) {
  checkout.write("root/all.yaml", set("shop", "{clusters: {selector: {matchLabels: {env: prod}}}}") +
                                      application("clusters", "clusters"));
  checkout.write("clusters/eu.yaml", support::cluster_secret("eu", "env: prod"));
  EXPECT_THAT(chains(), ElementsAre("clusters shop>shop-eu"));
  EXPECT_TRUE(only().sets.front().may_select_more_clusters);
  EXPECT_FALSE(only().clusters_are_complete);
}

TEST_F(Expanding, ASecretOfPlaceholdersIsNoCluster) {
  checkout.write("root/all.yaml", set("shop", "{clusters: {}}") + support::cluster_secret("<name>"));
  EXPECT_THAT(chains(), ElementsAre(""));
  EXPECT_EQ(only().sets.front().rendered.outcome(), render::Outcome::unknown);
}

TEST_F(Expanding, AChartCountsOnceForEachEnvironment) {
  write_chart("fleet", "apps: []",
              "{{ range .Values.apps }}\n" + application("{{ . }}", "web") + "{{ end }}");
  checkout.write("fleet/prod.yaml", "apps: [web]");
  checkout.write("fleet/envs/staging.yaml", "apps: [web, beta]");
  checkout.write("fleet/notes.yaml", "owner: platform");
  EXPECT_THAT(chains(), UnorderedElementsAre("web", "beta web"));
}

TEST_F(Expanding, OnlyOutermostKustomizationsAreEntryPoints) {
  checkout.write("base/kustomization.yaml", "resources: [web.yaml]");
  checkout.write("base/web.yaml", application("web", "web"));
  checkout.write("prod/kustomization.yaml", "{resources: [../base], namePrefix: prod-}");
  EXPECT_THAT(chains(), ElementsAre("prod-web"));
}

TEST_F(Expanding, WhatAKustomizationLeavesOutIsNotDeployedUnlessItIsTheRoot) {
  checkout.write("apps/kustomization.yaml", "resources: [web.yaml]");
  checkout.write("apps/web.yaml", application("web", "web"));
  checkout.write("apps/old.yaml", application("old", "web"));
  checkout.write("apps/draft/kustomization.yaml", "resources: [draft.yaml]");
  checkout.write("apps/draft/draft.yaml", application("draft", "web"));
  checkout.write("apps/root.yaml", application("root", "apps"));
  EXPECT_THAT(chains(), ElementsAre("root root>web"));
}

TEST_F(Expanding, AComponentThatTheRootDoesNotReachIsNotDeployed) {
  checkout.write("shop/kustomization.yaml", "resources: [all.yaml]");
  checkout.write("shop/all.yaml",
                 "{apiVersion: v1, kind: Service, metadata: {name: db, annotations: "
                 "{argocd.argoproj.io/sync-wave: '1'}}}\n" +
                     application("db", "", "chart: postgres, targetRevision: 1.0.0"));
  EXPECT_THAT(chains(), ElementsAre("db")) << "with no root, someone applies it";

  checkout.write("bootstrap/root.yaml", application("root", "apps"));
  checkout.write("apps/web.yaml", application("web", "web"));
  EXPECT_THAT(chains(), ElementsAre("root root>web"));

  checkout.write("apps/shop.yaml", application("shop", "shop"));
  EXPECT_THAT(chains(), ElementsAre("root root>shop root>shop>db root>web"));
}

TEST_F(Expanding, AnOverlayWithoutSyncAnnotationsIsAppliedBesideTheRoot) {
  checkout.write("bootstrap/root.yaml", application("root", "apps"));
  checkout.write("apps/web.yaml", application("web", "web"));
  checkout.write("dns/kustomization.yaml", "resources: [all.yaml]");
  checkout.write("dns/all.yaml", config_map + application("dns", "", "chart: dns, targetRevision: 1.0.0"));
  EXPECT_THAT(chains(), ElementsAre("dns root root>web"));
}

TEST_F(Expanding, ASetIsRenderedOnceHoweverOftenItIsTraversed) {
  checkout.write("east/set.yaml", set("east", "{list: {elements: [{name: web}]}}"));
  checkout.write("west/set.yaml", set("west", "{list: {elements: [{name: web}]}}"));
  EXPECT_THAT(chains(), ElementsAre("east>east-web west>west-web"));
  EXPECT_EQ(renderings, 2);
}

TEST_F(Expanding, ASetIsRenderedAgainWhereItHasOtherClusters) {
  checkout.write("sets/all.yaml", set("shop", "{clusters: {selector: {matchLabels: {env: prod}}}}"));
  checkout.write("clusters/eu.yaml", support::cluster_secret("eu", "env: prod"));
  EXPECT_THAT(chains(), ElementsAre("shop>shop-eu"));
}

TEST_F(Expanding, WhatOnlyRepeatsAKnownProjectNeedsNoBuild) {
  const auto project = [](const std::string& name) {
    return "---\n{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: " + name + "}}\n";
  };
  checkout.write("root.yaml", project("old") + application("old", "old") + application("new", "new"));
  checkout.write("old/project.yaml", project("old"));
  checkout.write("new/project.yaml", project("new"));
  expand("/root.yaml");
  EXPECT_EQ(only().applications.at(0).manifests, nullptr);
  EXPECT_NE(only().world.find(model::Role::project, "argocd", "new"), nullptr);
}

TEST_F(Expanding, WithoutToolsTheFilesOfAnOverlayAreTakenAsWritten) {
  runs_tools = false;
  checkout.write("base/kustomization.yaml", "resources: [web.yaml]");
  checkout.write("base/web.yaml", application("web", "web"));
  EXPECT_THAT(chains(), ElementsAre("web"));
  EXPECT_EQ(only().applications.front().completeness, model::Completeness::base);
}

TEST_F(Expanding, TheChildrenOfAFailedParentStillCount) {
  checkout.write("bootstrap/root.yaml", application("root", "apps"));
  checkout.write("apps/web.yaml", application("web", "web"));
  checkout.write("apps/broken.json", "{");
  EXPECT_THAT(chains(), ElementsAre("root web"));
}

TEST_F(Expanding, AParentOnAnotherClusterHasNoChildrenHere) {
  checkout.write("root.yaml", application("root", "apps", "", "server: 'https://far.example.com'"));
  checkout.write("apps/web.yaml", application("web", "web"));
  EXPECT_THAT(chains("/root.yaml"), ElementsAre("root"));
}

TEST_F(Expanding, TheValuesOfTheCommunityChartsGiveRootsAndSettings) {
  checkout.write("argo/Chart.yaml", R"(
apiVersion: v2
name: argo
version: 1.0.0
dependencies:
  - {name: argo-cd, version: 7.0.0, repository: 'https://charts.example.com'}
  - {name: argocd-apps, alias: roots, version: 2.0.0, repository: 'https://charts.example.com'}
)");
  checkout.write("argo/values.yaml", R"(
argo-cd: {configs: {cm: {installationID: blue}}}
roots:
  applications:
    web:
      project: default
      source: {repoURL: 'https://git.example.com/deploy.git', path: web}
      destination: {name: in-cluster}
)");
  EXPECT_THAT(chains(), ElementsAre("web"));
  EXPECT_EQ(model::installation_for(only().world, "argocd").setting("installationID"), "blue");
}

TEST_F(Expanding, TheConfigurationOverrulesTheGuess) {
  checkout.write("a/a.yaml", application("a", "web"));
  checkout.write("b/b.yaml", application("b", "web"));
  checkout.write("c/c.yaml", application("c", "web"));
  configuration.folder = checkout.path();
  configuration.excluded = {"c"};
  EXPECT_THAT(chains(), ElementsAre("a b"));
  EXPECT_THAT(expansion.limits_reached, IsEmpty());

  configuration.installations = {{"one", {{"a"}}}, {"two", {{"b/b.yaml"}}}};
  EXPECT_THAT(chains(), ElementsAre("a", "b"));
  EXPECT_EQ(only().name, "one");
}

TEST(Grouping, ProjectsServeEveryInstallationThatIsAsNearButClustersDoNot) {
  const model::ObjectKey web{.name = "web"};
  const std::vector<ExpandedKeys> entry_points{{"prod", {web}},
                                               {"staging", {web}},
                                               {"projects", {{.name = "shop"}}, true},
                                               {"dev", {{.name = "local"}}}};
  EXPECT_THAT(group_into_installations(entry_points),
              ElementsAre(ElementsAre(0, 2), ElementsAre(1, 2), ElementsAre(2, 3)));
}

}  // namespace
}  // namespace appset::repository
