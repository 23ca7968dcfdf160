#include "impact/drain.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/impact/helpers.hpp"
#include "tests/support/objects.hpp"

namespace appset::impact {
namespace {

using support::cluster_secret;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string server = "https://east.example.com";
const std::string on_east = "{spec: {destination: {server: '" + server + "'}}}";

DrainPlan plan_among(const std::string& yaml) {
  const auto world = cluster_with(cluster_secret("east") + cluster_secret("west") + yaml);
  return plan_drain(*world.clusters("argocd").named("east").front(), {world});
}

TEST(Drain, NarrowsTheSetsThatReadTheSecret) {
  const auto plan = plan_among(cluster_set() + live("east", on_east) + live("in-cluster"));
  EXPECT_THAT(names_of(plan.dependents), ElementsAre("shop-east"));
  EXPECT_THAT(names_of(plan.sets_to_narrow), ElementsAre("shop"));
  EXPECT_THAT(plan.obstacles_to_deleting, IsEmpty());
  EXPECT_THAT(plan.obstacles_to_keeping, IsEmpty());
}

TEST(Drain, ReadsFilesAsIfTheyWereApplied) {
  const auto world = files_with(cluster_secret("east") + cluster_set());
  const auto plan = plan_drain(*world.clusters("argocd").all().front(), {world});
  ASSERT_THAT(names_of(plan.dependents), ElementsAre("shop-east"));
  EXPECT_TRUE(plan.dependents[0].on_cluster);
}

TEST(Drain, WillNotDeleteWhatASetWouldMakeAgain) {
  const auto plan =
      plan_among(set_with(list_of("a"), "{spec: {template: " + on_east + "}}") + live("a", on_east));
  EXPECT_THAT(plan.obstacles_to_deleting, ElementsAre(HasSubstr("names the cluster itself, for shop-a")));
  EXPECT_THAT(plan.obstacles_to_keeping, IsEmpty());
  EXPECT_THAT(plan_among(set_with("{scmProvider: {github: {organization: a}}}") + live("a", on_east))
                  .obstacles_to_deleting,
              ElementsAre(HasSubstr("may make shop-a again")));
}

TEST(Drain, NeverGoesAgainstTheChoiceOfWorkloads) {
  const auto without_finalizer =
      live("east", "{metadata: {finalizers: null}, spec: {destination: {server: '" + server + "'}}}");
  EXPECT_THAT(plan_among(cluster_set() + without_finalizer).obstacles_to_deleting,
              ElementsAre(HasSubstr("would stay")));

  const auto on_the_hub = plan_among(set_with("{clusters: {}}") + live("east") + live("west"));
  EXPECT_THAT(names_of(on_the_hub.dependents), ElementsAre("shop-east"));
  EXPECT_THAT(on_the_hub.obstacles_to_keeping, ElementsAre(HasSubstr("workloads on other clusters")));
}

TEST(Drain, RefusesAClusterThatStaysReachable) {
  const auto twin =
      "---\n{apiVersion: v1, kind: Secret, metadata: {name: twin, labels: {argocd.argoproj.io/secret-type: "
      "cluster}}, "
      "stringData: {name: twin, server: '" +
      server + "'}}\n";
  EXPECT_THAT(plan_among(twin).obstacles_to_keeping, ElementsAre(HasSubstr(R"(through "twin")")));
}

TEST(Drain, PutsTheGeneratorsBackAsTheyWere) {
  const auto set = support::object_in(cluster_set(
      "{clusters: {}}, {clusters: {}, selector: {matchExpressions: [{key: a, operator: Exists}]}}, " +
      list_of("a")));
  EXPECT_FALSE(generators_restored(*set, server));
  auto root = set->root();
  root.edit("spec").set("generators", generators_without(*set, server));
  const model::Object narrowed(root);
  EXPECT_NE(narrowed.spec(), set->spec());
  EXPECT_EQ(generators_without(narrowed, server), narrowed.spec()["generators"]);
  EXPECT_EQ(generators_restored(narrowed, server), set->spec()["generators"]);
}

}  // namespace
}  // namespace appset::impact
