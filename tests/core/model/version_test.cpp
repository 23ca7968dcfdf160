#include <fmt/format.h>
#include <gtest/gtest.h>

#include "model/differences.hpp"
#include "model/installation.hpp"
#include "model/version_records.hpp"
#include "model/version_signs.hpp"
#include "tests/support/objects.hpp"

namespace appset::model {
namespace {

using appset::support::object_in;
using appset::support::objects_in;

VersionRange range(std::string_view text) {
  return parse_version_range(text, "the test").value();
}

std::string version_in_files(const std::string& yaml) {
  const auto version = installation_in(World::from_files(objects_in(yaml)), "argocd").version;
  return version.is_assumed() ? "assumed" : version.text();
}

std::string workload(std::string_view container, std::string_view image) {
  return fmt::format(
      "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: a}}, spec: {{template: {{spec: "
      "{{containers: [{{name: {}, image: '{}'}}]}}}}}}}}\n",
      container, image);
}

std::string definition(std::string_view kind, std::string_view plural, std::string_view properties) {
  return fmt::format(
      "---\n{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: "
      "{}.argoproj.io}}, spec: {{names: {{kind: {}}}, versions: [{{schema: {{openAPIV3Schema: "
      "{{properties: {{spec: {{properties: {{{}}}}}}}}}}}}}]}}}}\n",
      plural, kind, properties);
}

TEST(Version, IsReadAsPeopleWriteIt) {
  EXPECT_EQ(parse_version("v3.1.0-rc2", "")->text(), "3.1.0");
  EXPECT_EQ(parse_version("2.14", "")->text(), "2.14");
  for (const auto* other : {"", "latest", "3", "3.", "3.-1", "7.5.2", "3.1.x", "3.1.2.3", "3.1.99999999999"})
    EXPECT_FALSE(parse_version(other, "")) << other;
}

TEST(Version, ARangeIsReadAsItIsWritten) {
  for (const auto* text : {"3.1", "3.1.0", "2.14 to 3.1.4", "3.4.1 to 3.4.3", "3.2 or newer"})
    EXPECT_EQ(range(text).text(), text);
  EXPECT_FALSE(parse_version_range("3.1 to 3.0", ""));
}

TEST(Version, EachLineHasItsOwnFirstPatch) {
  constexpr Since since("3.0.21 3.1.10 3.2.2");
  EXPECT_EQ(support(range("2.14.30"), since), Support::no);
  EXPECT_EQ(support(range("3.0.21"), since), Support::yes);
  EXPECT_EQ(support(range("3.1.9"), since), Support::no);
  EXPECT_EQ(support(range("3.1"), since), Support::unknown);
  EXPECT_EQ(support(range("3.0.22 to 3.1.12"), since), Support::unknown);
  EXPECT_EQ(support(range("3.3 or newer"), since), Support::yes);
}

TEST(Version, TheUsersWordBeatsTheLabelWhichBeatsWhatIsFound) {
  World world;
  const auto followed = [&](std::string_view ns = "argocd") { return installation_in(world, ns).version; };
  EXPECT_TRUE(followed().is_assumed());
  world.put(version_record(Evidence::served_schema, range("3.2")));
  world.put(version_record(Evidence::controller, range("3.0.1"), "argocd"));
  EXPECT_EQ(followed().text(), "3.0.1");
  EXPECT_EQ(followed("other").text(), "3.2");
  world.put(
      object_in("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: "
                "{app.kubernetes.io/version: v3.1.4}}}"));
  EXPECT_EQ(followed().text(), "3.1.4");
  set_versions(world, Evidence::policy, {{"", range("2.14")}, {"other", range("3.3")}});
  EXPECT_EQ(followed().text(), "2.14");
  EXPECT_EQ(followed("other").text(), "3.3");
  set_versions(world, Evidence::policy, {});
  EXPECT_EQ(followed().text(), "3.1.4");
}

TEST(Version, IsShownOnlyByAControllerWithArgoCdsOwnImage) {
  constexpr auto controller = "argocd-applicationset-controller";
  EXPECT_EQ(version_in_files(workload(controller, "quay.io/argoproj/argocd:v3.0.6")), "3.0.6");
  EXPECT_EQ(version_in_files(workload(controller, "cache:5000/argoproj/argocd:v3.0.6@sha256:ab")), "3.0.6");
  for (const auto* image :
       {"quay.io/argoproj/argocd@sha256:ab", "quay.io/argoproj/argocd:latest", "vendor/gitops:v3.0.6"})
    EXPECT_EQ(version_in_files(workload(controller, image)), "assumed") << image;
  EXPECT_EQ(version_in_files(workload("login", "quay.io/argoproj/argocd:v2.6.0")), "assumed");
}

TEST(Version, SignsThatDisagreeGiveTheRangeBetweenThem) {
  EXPECT_EQ(version_in_files(workload("application-controller", "argoproj/argocd:v3.1.2") +
                             workload("application-controller", "argoproj/argocd:v2.14.3")),
            "2.14.3 to 3.1.2");
}

TEST(Version, CrdsShowTheMinorAsFarAsTheyAreThere) {
  const auto application = definition("Application", "applications",
                                      "syncPolicy: {properties: {retry: {properties: {refresh: {}}}}}");
  const auto set = definition("ApplicationSet", "applicationsets", "generators: {}");
  const auto project = [](std::string_view entry) {
    return definition(
        "AppProject", "appprojects",
        fmt::format("clusterResourceWhitelist: {{items: {{properties: {{{}: {{}}}}}}}}", entry));
  };
  EXPECT_EQ(version_in_files(application + set + project("kind")), "3.2");
  EXPECT_EQ(version_in_files(application + set + project("name")), "3.3");
  EXPECT_EQ(version_in_files(application), "3.2 to 3.4");
  EXPECT_EQ(version_in_files(set), "assumed");
}

TEST(Version, AStatusGivesAFloorOnAClusterButNotInFiles) {
  const std::string set =
      "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: a}, status: "
      "{resourcesCount: 1}}";
  EXPECT_EQ(version_of_statuses(World::from_files(objects_in(set)))->text(), "3.2 or newer");
  EXPECT_EQ(version_in_files(set), "assumed");
}

TEST(Version, TheChartHasNumbersOfItsOwn) {
  EXPECT_EQ(chart_release("7.9.1")->argo_cd, "2.14");
  EXPECT_EQ(chart_release("8.3.0")->argo_cd, "3.1");
  EXPECT_EQ(chart_release("11.0.0")->argo_cd, "3.4.4 or newer");
  for (const auto* other : {"", "7.*", "^8.0.0", "3.1.0"}) EXPECT_FALSE(chart_release(other)) << other;
}

}  // namespace
}  // namespace appset::model
