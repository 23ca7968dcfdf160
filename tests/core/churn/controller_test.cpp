#include <array>

#include <gtest/gtest.h>

#include "tests/core/churn/helpers.hpp"

namespace appset::churn {
namespace {

/// What becomes of the one update in `yaml`.
std::string fate(const Lab& lab, const std::string& yaml) {
  const auto total = count(lab.setup, {lab.setup.argo, {}, {}}, lab.playback(yaml)).total;
  EXPECT_EQ(total.updates, 1U) << yaml;
  if (total.ignored > 0) return "ignored";
  if (total.comparisons > 0) return "comparison";
  return total.rebuilds > 0 ? "rebuild" : "nothing";
}

std::string update(const std::string& type, const std::string& metadata, const std::string& section = "data",
                   const std::string& name = "it") {
  return object(type, name, metadata, section + ": {a: x, list: [{b: x}]}") +
         object(type, name, metadata, section + ": {list: [{b: z}], a: z}");
}

const std::string map = "v1 ConfigMap";
const std::string rules = "resource.customizations.ignoreResourceUpdates.";

TEST(Controller, FollowsTheDefaultsOfItsVersion) {
  const auto on = [](std::string_view version, const std::string& metadata) {
    Lab lab;
    lab.setup.argo.version = model::parse_version(version, "the test").value();
    return fate(lab, update(map, metadata, "status"));
  };
  const std::string labelled = "labels: {app.kubernetes.io/instance: web}";
  EXPECT_EQ(on("3.0", tracked), "ignored");
  EXPECT_EQ(on("2.14", labelled), "comparison");
  EXPECT_EQ(on("2.14", tracked), "nothing");
}

TEST(Controller, FollowsTheSettings) {
  const auto of_data = update(map, tracked);
  const auto of_status = update(map, tracked, "status");
  const std::string differences =
      "resource.customizations.ignoreDifferences.ConfigMap: 'jsonPointers: [/data]'";
  const std::vector<std::array<std::string, 3>> cases{
      {"", of_data, "comparison"},
      {"", of_status, "ignored"},
      {"resource.ignoreResourceUpdatesEnabled: 'false'", of_status, "comparison"},
      {"resource.compareoptions: 'ignoreResourceStatusField: off'", of_status, "comparison"},
      {"resource.compareoptions: 'ignoreResourceStatusField: crd'", of_status, "comparison"},
      {rules + "ConfigMap: 'jsonPointers: [/data/a]'", of_data, "comparison"},
      {rules + "ConfigMap: 'jsonPointers: [/data/a, /data/list/0/b]'", of_data, "ignored"},
      {rules + R"(all: 'jqPathExpressions: [.data.a, ".data.list[]?.b"]')", of_data, "ignored"},
      {rules + "apps_ConfigMap: 'jsonPointers: [/data]'", of_data, "comparison"},
      {rules + "ConfigMap: 'jsonPointers: [/kind]'", of_status, "comparison"},
      {rules + "Secret: 'jqPathExpressions: [.a.b/c-d]'", of_status, "comparison"},
      {differences, of_data, "ignored"},
      {differences + ", resource.compareoptions: 'ignoreDifferencesOnResourceUpdates: false'", of_data,
       "comparison"},
      {R"(resource.customizations: 'Config*: {ignoreResourceUpdates: "jsonPointers: [/data]"}')", of_data,
       "ignored"},
      {"resource.exclusions: '[{kinds: [ConfigMap]}]'", of_data, "nothing"},
      {"resource.exclusions: '[{kinds: [ConfigMap], clusters: [other]}]'", of_data, "comparison"},
      {"resource.inclusions: '[{kinds: [Secret]}]'", of_data, "nothing"},
      {"installationID: another", of_data, "nothing"},
      {"application.resourceTrackingMethod: label", of_data, "nothing"},
      {"application.resourceTrackingMethod: label",
       update(map, "labels: {app.kubernetes.io/instance: argocd_web}"), "comparison"},
  };
  for (const auto& [settings, yaml, wanted] : cases) EXPECT_EQ(fate(Lab(settings), yaml), wanted) << settings;
}

TEST(Controller, RefusesSettingsThatArgoCdWouldNotLoad) {
  for (const auto* settings : {"resource.ignoreResourceUpdatesEnabled: maybe", "resource.exclusions: '{'",
                               "resource.customizations.healt.Pod: x"}) {
    EXPECT_THROW(Controller(Lab(settings).setup), std::runtime_error) << settings;
  }
}

TEST(Controller, FollowsOwners) {
  const Lab lab;
  const auto root = object(map, "root", tracked);
  const auto child = owned_by(map, "root");
  EXPECT_EQ(fate(lab, root + update(map, child, "status")), "rebuild");
  EXPECT_EQ(fate(lab, root + update(map, child + ", " + opted_in, "status")), "ignored");
  EXPECT_EQ(fate(lab, update(map, child + ", " + tracked)), "nothing");
  EXPECT_EQ(fate(lab, object(map, "root", owned_by(map, "it")) + update(map, child)), "nothing");
  const auto set = object("apps/v1 StatefulSet", "db", tracked,
                          "spec: {volumeClaimTemplates: [{metadata: {name: disk}}]}");
  EXPECT_EQ(fate(lab, set + update("v1 PersistentVolumeClaim", "", "data", "disk-db-0")), "rebuild");
  EXPECT_EQ(fate(lab, set + update("v1 PersistentVolumeClaim", "", "data", "disk-db-x")), "nothing");
}

TEST(Controller, NeverHidesAChangeOfHealth) {
  const auto claim = [](const std::string& phase) {
    return object("v1 PersistentVolumeClaim", "it", tracked, "status: {phase: " + phase + "}");
  };
  EXPECT_EQ(fate(Lab(), claim("Pending") + claim("Bound")), "comparison");
}

TEST(Controller, RefreshesForOrphansOnlyWhereTheyAreMonitored) {
  const Lab monitoring("", "orphanedResources: {}");
  EXPECT_EQ(fate(Lab(), update(map, "")), "nothing");
  EXPECT_EQ(fate(monitoring, update(map, "")), "comparison");
  EXPECT_EQ(fate(monitoring, update(map, text::replace_all(tracked, "web", "gone"))), "nothing");
}

TEST(Controller, HeedsTheClusterSecret) {
  const auto with = [](const std::string& metadata, const std::string& data) {
    return "---\n{apiVersion: v1, kind: Secret, metadata: {name: c, labels: {argocd.argoproj.io/secret-type: "
           "cluster}, " +
           metadata + "}, stringData: {name: in-cluster, server: 'https://kubernetes.default.svc', " + data +
           "}}";
  };
  const auto yaml = update(map, tracked);
  EXPECT_EQ(fate(Lab("", "", with("", "namespaces: 'a,shop'")), yaml), "comparison");
  EXPECT_EQ(fate(Lab("", "", with("", "namespaces: a")), yaml), "nothing");
  EXPECT_EQ(fate(Lab("", "", with("annotations: {argocd.argoproj.io/skip-reconcile: 'true'}", "")), yaml),
            "nothing");
}

}  // namespace
}  // namespace appset::churn
