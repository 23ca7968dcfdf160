#include "repository/configuration/configuration.hpp"

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/write.hpp"
#include "files/io.hpp"
#include "model/installation.hpp"
#include "repository/configuration/chart_values.hpp"
#include "tests/support/scratch.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using document::Value;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* heading = "apiVersion: appset-guard.io/v1\nkind: Configuration\n";

constexpr const char* every_field = R"(
repositoryURLs: [https://git.example.com/deploy.git]
exclude: [docs/]
policy: policy.yaml
baseline: baseline.yaml
argocd:
  version: "3.1"
  namespace: gitops
  settings: {kustomize.buildOptions: --enable-helm, helm.enable: true}
  parameters: {application.namespaces: team-*}
clusters:
  complete: true
  dump: dump.yaml
  standIns:
    - {name: "arn:aws:eks/Prod", server: "https://prod", project: shop, labels: {env: prod}, annotations: {a: b}}
projects: {complete: true}
installations:
  - name: edge
    entryPoints:
      - {path: ./chart/, valueFiles: [chart/edge.yaml]}
    argocd: {version: v2.10.1, namespace: edge, settings: {helm.enable: false}, parameters: {a: 1}}
    clusters:
      complete: false
      dump: dump.yaml
      standIns:
        - {name: edge, server: "https://edge", project: shop, labels: {env: edge}, annotations: {a: b}}
    projects: {complete: false}
)";

constexpr const char* dump = R"(
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata: {name: dumped, labels: {argocd.argoproj.io/secret-type: cluster}}
    stringData: {name: dumped, server: "https://dumped"}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}, data: {url: dumped, helm.enable: dumped}}
  - {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: live}}
)";

std::vector<std::string> cluster_names(const model::World& world, std::string_view ns) {
  std::vector<std::string> names;
  for (const auto& cluster : world.clusters(ns).all()) names.push_back(cluster->name);
  return names;
}

class ConfigurationFile : public testing::Test {
 protected:
  ConfigurationFile() {
    for (const auto* name :
         {".git/config", "policy.yaml", "chart/Chart.yaml", "chart/edge.yaml", "apps/a.yaml"})
      scratch.write(fs::path("repo") / name, "");
    scratch.write("repo/dump.yaml", dump);
    scratch.write("outside.yaml", dump);
  }

  Configuration load(const std::string& body) const {
    return load_configuration(scratch.write("repo/.appset-guard.yaml", heading + body), "argocd");
  }

  /// Empty if there is none.
  std::string mistake_in_file(const std::string& content) const {
    try {
      load_configuration(scratch.write("repo/.appset-guard.yaml", content), "argocd");
      return "";
    } catch (const files::InputError& error) {
      return error.what();
    }
  }

  std::string mistake_in(const std::string& body) const { return mistake_in_file(heading + body); }

  support::Scratch scratch;
  fs::path root = fs::canonical(scratch.path()) / "repo";
};

TEST_F(ConfigurationFile, GivesObjectsForSettingsAndClusters) {
  const auto configuration = load(every_field);
  EXPECT_EQ(configuration.policy, root / "policy.yaml");
  EXPECT_EQ(configuration.baseline, root / "baseline.yaml");
  EXPECT_TRUE(configuration.common.clusters_are_complete);
  const auto world = model::World::from_files(configuration.common.objects);
  EXPECT_THAT(cluster_names(world, "gitops"), ElementsAre("dumped", "arn:aws:eks/Prod"));
  EXPECT_EQ(world.clusters("gitops").scoped_to("shop").at(0)->secret->labels()["env"], "prod");
  EXPECT_TRUE(world.all(model::Role::application).empty());
  const auto argo = model::installation_in(world, "gitops");
  EXPECT_EQ(argo.setting("url"), "dumped");
  EXPECT_EQ(argo.setting("helm.enable"), "true");
  EXPECT_EQ(argo.parameter("application.namespaces"), "team-*");
}

TEST_F(ConfigurationFile, AnInstallationAddsToWhatIsCommonAndOverrulesIt) {
  const auto edge = load(every_field).installations.at(0);
  EXPECT_EQ(edge.entry_points.at(0).path, "chart");
  EXPECT_THAT(edge.entry_points.at(0).value_files, ElementsAre("chart/edge.yaml"));
  EXPECT_EQ(model::installation_in(model::World::from_files(edge.versions), "edge").version.text(), "2.10.1");
  EXPECT_FALSE(edge.clusters_are_complete);
  const auto world = model::World::from_files(edge.objects);
  EXPECT_THAT(cluster_names(world, "edge"), ElementsAre("dumped", "arn:aws:eks/Prod", "edge"));
  EXPECT_EQ(model::installation_in(world, "edge").setting("helm.enable"), "false");
  EXPECT_EQ(model::installation_in(world, "edge").setting("kustomize.buildOptions"), "--enable-helm");
}

TEST_F(ConfigurationFile, AMistakeNamesItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"exclude: []\nclusters: {standins: []}",
       R"(:4:12: unknown field "standins"; did you mean "standIns"?)"},
      {"argocd: {version: 2.10}", ":3:19: put the version in quotes"},
      {"argocd: {version: latest}", R"(:3:19: expected a version such as "3.1" or "3.1.4")"},
      {"policy: polcy.yaml", R"(:3:9: "polcy.yaml" does not exist; did you mean "policy.yaml"?)"},
      {"policy: chart", R"(:3:9: "chart" is not a file)"},
      {"exclude: ['[a']", R"(:3:11: "[a" is not a valid pattern)"},
      {"clusters: {standIns: [{name: a}]}", R"(:3:23: the field "server" is missing)"},
      {"clusters: {standIns: [{name: a, server: a},\n {name: a, server: b}]}",
       R"(:4:9: the name "a" is used twice)"},
      {"installations: [{name: a, entryPoints: [{path: apps,\n valueFiles: [policy.yaml]}]}]",
       R"(:4:15: only a chart has value files, and "apps" is none)"},
  };
  for (const auto& [body, message] : cases) EXPECT_THAT(mistake_in(body), EndsWith(message));
  EXPECT_THAT(mistake_in_file("apiVersion: appset-guard.io/v2\nkind: Configuration"),
              EndsWith(":1:13: expected apiVersion: appset-guard.io/v1"));
}

TEST_F(ConfigurationFile, ReadsAFileAsWindowsSavesIt) {
  EXPECT_EQ(
      mistake_in_file("\xEF\xBB\xBF" + text::replace_all(std::string(heading) + every_field, "\n", "\r\n")),
      "");
}

TEST_F(ConfigurationFile, NoPathLeadsOutOfTheRepository) {
  fs::create_symlink("../outside.yaml", root / "link.yaml");
  fs::create_symlink("..", root / "up");
  fs::create_symlink("../absent.yaml", root / "dangling.yaml");
  fs::create_symlink(".git/config", root / "token.yaml");
  for (const std::string path : {"../outside.yaml", "apps/../../outside.yaml", "link.yaml", "up/outside.yaml",
                                 "up/absent.yaml", "dangling.yaml", ".git/config", "token.yaml"}) {
    for (const auto* form :
         {"policy: PATH", "baseline: PATH", "clusters: {dump: PATH}",
          "installations: [{name: a, entryPoints: [{path: PATH}]}]",
          "installations: [{name: a, entryPoints: [{path: chart, valueFiles: [PATH]}]}]"}) {
      EXPECT_THAT(mistake_in(text::replace_all(form, "PATH", path)), EndsWith("leads out of the repository"))
          << form << ' ' << path;
    }
  }
  EXPECT_THAT(mistake_in("policy: " + (root / "policy.yaml").string()),
              HasSubstr("expected a path that starts"));
}

TEST_F(ConfigurationFile, APathMayClimbWithinTheCheckout) {
  const auto file =
      scratch.write("repo/apps/.appset-guard.yaml", std::string(heading) + "policy: ../policy.yaml");
  EXPECT_TRUE(fs::equivalent(load_configuration(file, "argocd").policy, root / "policy.yaml"));
}

TEST_F(ConfigurationFile, TheNearestIsFoundWithinTheCheckout) {
  scratch.write(".appset-guard.yaml", heading);
  EXPECT_EQ(find_configuration(root / "apps"), std::nullopt);
  scratch.write("repo/.appset-guard.yaml", heading);
  EXPECT_EQ(find_configuration(root / "apps/a.yaml"), root / configuration_name);
  EXPECT_EQ(find_configuration(root / "apps/deleted/b.yaml"), root / configuration_name);
  scratch.write("repo/apps/.appset-guard.yaml", heading);
  EXPECT_EQ(find_configuration(root / "apps/"), root / "apps" / configuration_name);
  fs::create_symlink("../../outside.yaml", root / "chart" / configuration_name);
  EXPECT_THROW(find_configuration(root / "chart"), files::InputError);
}

TEST_F(ConfigurationFile, APatternExcludesAllBelowWhatItMatches) {
  const auto configuration = load("exclude: [./docs/, '**/testdata', 'apps/*.bak.yaml']");
  for (const auto* path : {"docs", "docs/a/b.yaml", "testdata/a.yaml", "a/b/testdata/c", "./apps/x.bak.yaml"})
    EXPECT_TRUE(configuration.excludes(path)) << path;
  for (const auto* path : {"", ".", "docs2", "a/docs/b", "apps/a/x.bak.yaml", "mytestdata/a"})
    EXPECT_FALSE(configuration.excludes(path)) << path;
}

/// Changes each part of a file that has every field, and holds the parser's verdict against the schema's.
class ConfigurationSchema : public ConfigurationFile {
 protected:
  void check(const Value& described, Value& part) {
    const auto reference = described["$ref"].text();
    if (!reference.empty())
      return check(schema["definitions"][reference.substr(reference.rfind('/') + 1)], part);
    SCOPED_TRACE(to_json(part));
    const auto original = part;
    const std::pair<const char*, Value> samples[] = {
        {"null", nullptr},  {"boolean", true},           {"integer", 1},
        {"string", "text"}, {"array", Value::list({1})}, {"object", Value::map({{"a", 1.5}})}};
    for (const auto& [type, sample] : samples) {
      const bool is_allowed = text::contains(to_json(described["type"]), type);
      part = sample;
      if (!is_allowed || sample.is_null() || sample.is_bool()) {
        EXPECT_EQ(mistake().empty(), is_allowed) << type;
      }
    }
    part = original;
    if (described.find("properties")) return check_fields(described, part);
    if (part.is_list()) check(described["items"], part.edit_items().front());
    if (part.is_map()) check(described["additionalProperties"], part.edit_members().front().value);
  }

  void check_fields(const Value& described, Value& part) {
    std::vector<std::string> names;
    for (const auto& [name, field, span] : described["properties"].members()) {
      names.push_back(name);
      ASSERT_TRUE(part.find(name)) << name;
      check(field, part.edit(name));
      const auto value = part[name];
      part.erase(name);
      EXPECT_EQ(!mistake().empty(), text::contains(to_json(described["required"]), '"' + name + '"')) << name;
      part.set(name, value);
    }
    part.set("zzzzzzzzzzzz", 1);
    EXPECT_THAT(mistake(), EndsWith("expected " + text::listed(names, "or")));
    part.erase("zzzzzzzzzzzz");
  }

  std::string mistake() const { return mistake_in_file(to_yaml(file)); }

  Value schema = document::read_json(files::read_bytes("schemas/configuration.schema.json"));
  Value file = document::read_yaml(std::string(heading) + every_field);
};

TEST_F(ConfigurationSchema, AgreesWithTheParser) {
  ASSERT_EQ(mistake(), "");
  check(schema, file);
}

TEST(ChartValues, GiveSettingsAndClustersWithoutCredentials) {
  const auto objects = settings_in_chart_values(document::read_yaml(R"(
namespaceOverride: gitops
configs:
  cm: {annotations: {a: b}, kustomize.buildOptions: --enable-helm, helm.enable: false, url: ""}
  params: {create: true, applicationsetcontroller.enable.progressive.syncs: true}
  clusterCredentials:
    prod: {server: "https://prod", labels: {env: prod}, config: {bearerToken: hunter2}}
)"),
                                                "argocd", "");
  const auto world = model::World::from_files(objects);
  const auto argo = model::installation_in(world, "gitops");
  EXPECT_EQ(argo.settings->root()["data"],
            Value::map({{"application.instanceLabelKey", "argocd.argoproj.io/instance"},
                        {"kustomize.buildOptions", "--enable-helm"},
                        {"helm.enable", "false"}}));
  EXPECT_EQ(argo.parameters->root()["data"],
            Value::map({{"applicationsetcontroller.enable.progressive.syncs", "true"}}));
  EXPECT_EQ(objects.back()->name(), "argocd-cluster-prod");
  EXPECT_THAT(cluster_names(world, "gitops"), ElementsAre("prod"));
  EXPECT_FALSE(text::contains(to_json(objects.back()->root()), "hunter2"));
}

TEST(ChartValues, MayLeaveTheConfigMapsToSomethingElse) {
  const auto values = document::read_yaml("configs: {cm: {create: false}, params: {create: false}}");
  EXPECT_TRUE(settings_in_chart_values(values, "argocd", "").empty());
}

}  // namespace
}  // namespace appset::repository
