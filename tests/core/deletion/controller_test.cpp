#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "deletion/mark.hpp"
#include "deletion/surplus.hpp"
#include "tests/core/deletion/objects.hpp"

namespace appset::deletion {
namespace {

using namespace objects;
using namespace std::chrono_literals;
using support::object_in;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

Names held(Cluster& cluster, const std::string& set = "shop") {
  return names_of(held_in(*cluster.set(set), cluster.world, whole_seconds(cluster.now)));
}

/// The parameter is whether the controller retries, as it does from Argo CD 3.5.
struct EitherController : testing::TestWithParam<bool> {
  static Cluster with(const std::string& yaml) {
    Cluster cluster(yaml);
    cluster.retries = GetParam();
    return cluster;
  }
};

INSTANTIATE_TEST_SUITE_P(Retrying, EitherController, testing::Bool());

TEST_P(EitherController, ASmallDeletionGoesThroughInSeconds) {
  auto cluster = with(git_set("shop", 12, true));
  cluster.drop("shop", numbered("shop", 1, 3));
  cluster.run_for(2s);
  EXPECT_THAT(cluster.denial_of("shop"), StartsWith("checking"));
  cluster.run_for(8s);
  EXPECT_EQ(cluster.applications(), 9U);
}

TEST_P(EitherController, ASmallDeletionOutlivesARestart) {
  auto cluster = with(git_set("shop", 12));
  cluster.drop("shop", {"shop-1"});
  cluster.run_for(1s);
  cluster.restart_replicas();
  cluster.run_for(15s);
  EXPECT_EQ(cluster.applications(), 11U);
}

TEST_P(EitherController, AMassDeletionIsHeldAcrossRestartsUntilItIsApproved) {
  auto cluster = with(git_set("shop", 12));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(30s);
  cluster.restart_replicas();
  cluster.run_for(30s);
  EXPECT_THAT(cluster.denial_of("shop"), StartsWith("deletion held"));
  EXPECT_EQ(held(cluster).size(), 12U);
  EXPECT_LT(cluster.passes, 25U) << "a hold must not keep its set awake";
  cluster.approve(cluster.set("shop"), "*");
  cluster.run_for(1s);
  EXPECT_EQ(cluster.applications(), 0U);
}

TEST_P(EitherController, AfterAPartialReturnOnlyTheSurplusIsNamed) {
  auto cluster = with(git_set("shop", 12));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(5s);
  cluster.drop("shop", {"shop-7"});
  cluster.run_for(20s);
  EXPECT_THAT(held(cluster), ElementsAre("shop-7"));
  EXPECT_THAT(cluster.denial_of("shop"), HasSubstr("annotate --overwrite application/shop-7 -n argocd"));
  EXPECT_THAT(cluster.denial_of("shop"), Not(HasSubstr("shop-1")));
}

TEST_P(EitherController, AnApprovalDoesNotOutlastTheReturnOfTheSource) {
  auto cluster = with(git_set("shop", 12));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(5s);
  cluster.drop("shop", {});
  cluster.run_for(5s);
  cluster.patch(cluster.set("shop"), document::read_yaml(approving("*", noon + 2s)));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(20s);
  EXPECT_EQ(cluster.applications(), 12U);
}

TEST_P(EitherController, WorkIsRoutineAgainOnceTheSourceHasReturned) {
  auto cluster = with(git_set("shop", 12));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(5s);
  cluster.drop("shop", {});
  cluster.run_for(1s);
  EXPECT_THAT(held(cluster), IsEmpty());
  cluster.drop("shop", {"shop-1"});
  cluster.run_for(15s);
  EXPECT_EQ(cluster.applications(), 11U);
}

TEST_P(EitherController, ALittleFromManySetsIsHeld) {
  std::string yaml;
  for (const auto& name : numbered("team", 1, 11)) yaml += git_set(name, 3);
  auto cluster = with(yaml);
  for (const auto& name : numbered("team", 1, 11)) {
    cluster.drop(name, {name + "-1"});
    cluster.run_for(1s);
  }
  cluster.run_for(20s);
  EXPECT_EQ(cluster.applications(), 33U);
  EXPECT_THAT(cluster.denial_of("team-1"), HasSubstr("more than 10 in the installation"));
}

TEST_P(EitherController, OneSetsHoldDoesNotStopAnother) {
  auto cluster = with(git_set("shop", 12) + git_set("bank", 4));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.drop("bank", {"bank-1"});
  cluster.run_for(15s);
  EXPECT_EQ(cluster.applications(), 15U);
}

TEST_P(EitherController, ATrickleIsHeldForGoodButSlowWorkPasses) {
  for (const auto& [pause, left] : {std::pair{1min, 6U}, {11min, 3U}}) {
    auto cluster = with(git_set("shop", 12));
    cluster.drop("shop", numbered("shop", 1, 6));
    cluster.run_for(10s);
    cluster.now += pause;
    cluster.drop("shop", numbered("shop", 1, 9));
    cluster.run_for(10s);
    cluster.now += 1h;
    cluster.drop("shop", numbered("shop", 1, 9));
    cluster.run_for(10s);
    EXPECT_EQ(cluster.applications(), left);
  }
}

TEST_P(EitherController, ReplacementsDoNotDiluteTheShare) {
  auto cluster = with(git_set("shop", 6));
  for (const auto& name : numbered("new", 1, 6))
    cluster.put(object_in(
        merged(plain(name, owned_by("shop")), "{metadata: {creationTimestamp: '2026-01-31T11:59:59Z'}}")));
  cluster.drop("shop", numbered("shop", 1, 6));
  cluster.run_for(15s);
  EXPECT_THAT(cluster.denial_of("shop"), HasSubstr("over 50% of 6"));
}

TEST_P(EitherController, WhatAnEarlierChangeHasAddedIsNoReplacement) {
  auto cluster = with(git_set("shop", 3, true));
  for (const auto& name : numbered("new", 1, 9))
    cluster.put(object_in(
        merged(plain(name, owned_by("shop")), "{metadata: {creationTimestamp: '2026-01-31T11:59:00Z'}}")));
  cluster.drop("shop", numbered("shop", 1, 3));
  cluster.run_for(15s);
  EXPECT_EQ(cluster.applications(), 9U);
}

TEST_P(EitherController, AReplacementInSmallStepsAddsUp) {
  auto cluster = with(git_set("shop", 10));
  for (const int first : {1, 4}) {
    const auto created = fmt::format("{{metadata: {{creationTimestamp: '{}'}}}}",
                                     text::format_time(whole_seconds(cluster.now)));
    for (const auto& name : numbered("new", first, first + 2))
      cluster.put(object_in(merged(plain(name, owned_by("shop")), created)));
    cluster.drop("shop", numbered("shop", 1, first + 2));
    cluster.run_for(1min);
  }
  EXPECT_THAT(cluster.denial_of("shop"), HasSubstr("over 50% of 10"));
}

TEST_P(EitherController, TheLastOfASetAreHeldOnlyWithData) {
  for (const bool with_data : {true, false}) {
    auto cluster = with(git_set("shop", 2, with_data));
    cluster.drop("shop", numbered("shop", 1, 2));
    cluster.run_for(15s);
    EXPECT_EQ(cluster.applications(), with_data ? 2U : 0U);
  }
}

TEST_P(EitherController, AnApprovalThatStartsNoPassStillReleasesTheHold) {
  auto cluster = with(git_set("shop", 12) + plain("root", deploying({"ApplicationSet/shop"})));
  cluster.patch(cluster.set("shop"),
                document::read_yaml(tracked("root", "argoproj.io/ApplicationSet", "argocd/shop")));
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.run_for(45s);
  cluster.approve(cluster.application("root"), "shop-*");
  cluster.run_for(2s);
  EXPECT_EQ(cluster.applications(), 1U);
}

TEST(WithoutMarks, ASmallDeletionPassesAndAMassDeletionLosesNothing) {
  Cluster cluster(git_set("shop", 12) + git_set("bank", 4));
  cluster.writes_marks = false;
  cluster.drop("shop", numbered("shop", 1, 12));
  cluster.drop("bank", {"bank-1"});
  cluster.run_for(45s);
  EXPECT_EQ(cluster.applications(), 15U);
  cluster.restart_replicas();
  for (int attempt = 0; attempt < 10; ++attempt, cluster.now += 1s)
    EXPECT_THAT(cluster.remove(cluster.application("shop-1"), Cluster::set_controller),
                StartsWith("deletion held"));
}

TEST(Controller, AProtectedApplicationIsHeld) {
  Cluster cluster(git_set("shop", 5));
  cluster.policy = policy_with("deletion: {protected: [{name: shop-1}]}");
  EXPECT_THAT(cluster.remove(cluster.application("shop-1"), Cluster::set_controller),
              HasSubstr("1 protected"));
}

TEST(Controller, ADryRunIsNotRemembered) {
  Cluster cluster(git_set("shop", 4), 1);
  for (int round = 0; round < 5; ++round, cluster.now += 1s) {
    for (const auto& target : cluster.world.all(model::Role::application))
      EXPECT_THAT(cluster.ask(target, nullptr, Cluster::set_controller, /*dry_run=*/true),
                  StartsWith("checking"));
  }
  EXPECT_THAT(cluster.replicas[0].attempts.all(), IsEmpty());
}

TEST(Controller, AnAttemptOnAnEarlierApplicationOfTheNameDoesNotCount) {
  Cluster cluster(git_set("shop", 12), 1);
  const auto ask = [&] {
    return cluster.ask(cluster.application("shop-1"), nullptr, Cluster::set_controller);
  };
  for (int attempt = 0; attempt < 3; ++attempt, cluster.now += 1s) ask();
  cluster.patch(cluster.application("shop-1"), document::read_yaml("{metadata: {uid: anew}}"));
  EXPECT_THAT(ask(), StartsWith("checking"));
}

TEST(Controller, ASecretsApprovalCoversItsOwnClusterAloneAndOutlivesIt) {
  const auto secret = object_in(merged(support::cluster_secret("east"), approving("*")));
  Cluster cluster(git_set("shop", 12));
  cluster.put(secret);
  cluster.patch(cluster.application("shop-1"), document::read_yaml("{spec: {destination: {name: east}}}"));
  const auto ask = [&](const char* name) {
    return cluster.ask(cluster.application(name), nullptr, Cluster::set_controller);
  };
  EXPECT_EQ(ask("shop-1"), "");
  EXPECT_NE(ask("shop-2"), "");
  cluster.erase(secret);
  EXPECT_EQ(ask("shop-1"), "");
  EXPECT_NE(ask("shop-2"), "");
  cluster.now += 24h;
  EXPECT_NE(ask("shop-1"), "");
}

TEST(Controller, AnOldApprovalFromGitDoesNotDefeatANewOne) {
  Cluster cluster(set_with(list_of("1 2 3 4")) + fleet(4));
  cluster.approve(cluster.set("shop"), "shop-2,shop-3,shop-4");
  EXPECT_EQ(cluster.write(object_in(set_with(list_of("1"), approving("other", noon - 48h)))), "");
  cluster.drop("shop", numbered("shop", 2, 4));
  cluster.run_for(1s);
  EXPECT_EQ(cluster.applications(), 1U);
}

TEST(Controller, TakingAnApprovalOffWithdrawsIt) {
  Cluster cluster(git_set("shop", 12));
  cluster.approve(cluster.set("shop"), "*");
  cluster.patch(cluster.set("shop"), document::read_yaml("{metadata: {annotations: null}}"));
  EXPECT_NE(cluster.remove(cluster.application("shop-1"), Cluster::set_controller), "");
}

TEST(Controller, FollowsTheSetsOwnDeletion) {
  const auto answer = [](const std::string& set, const std::string& patch = "{}") {
    Cluster cluster(set + live("1", patch));
    return cluster.remove(cluster.application("shop-1"), Cluster::set_controller);
  };
  const std::string terminating = "{metadata: {deletionTimestamp: '2026-01-31T11:00:00Z'";
  EXPECT_EQ(answer(set_with(git, terminating + "}}")), "");
  EXPECT_THAT(answer(set_with(git, terminating + ", finalizers: [orphan]}}")), HasSubstr("orphaning"));
  EXPECT_THAT(answer(set_with(git), "{metadata: {ownerReferences: null}}"), HasSubstr("no set owns it"));
  EXPECT_EQ(answer("", terminating + "}}"), "");
}

TEST(Controller, WaitsWhileTheWorldIsStale) {
  Cluster cluster(git_set("shop", 20));
  cluster.world.set_known(model::Role::application, model::World::all_namespaces, false);
  EXPECT_THAT(cluster.remove(cluster.application("shop-1"), Cluster::set_controller),
              StartsWith("cannot tell"));
}

TEST(Controller, ReportsEachHoldOnceWithEveryName) {
  Cluster cluster(git_set("shop", 102), 1);
  cluster.writes_marks = false;
  cluster.drop("shop", numbered("shop", 1, 102));
  cluster.run_for(250ms);
  EXPECT_THAT(cluster.remove(cluster.application("shop-1"), Cluster::set_controller),
              HasSubstr("at least 102 Applications"));
  auto& memory = cluster.replicas[0];
  Approvals approvals(cluster.world, memory.approvals, noon);
  const auto holds = memory.attempts.take_holds(cluster.world, approvals, cluster.now);
  ASSERT_EQ(holds.size(), 1U);
  EXPECT_EQ(holds[0].applications.size(), 102U);
  EXPECT_THAT(memory.attempts.take_holds(cluster.world, approvals, cluster.now), IsEmpty());
  const auto message = hold_event_message({holds[0].set, {"a", "b.c"}});
  EXPECT_THAT(names_in_hold_event(message), ElementsAre("a", "b.c"));
}

TEST(Controller, NewDestinationsAreCheckedLikeDeletions) {
  for (const auto& [count, answer] : {std::pair{1, ""}, {3, "deletion held"}}) {
    Cluster cluster(git_set("shop", 4));
    std::string denial;
    for (int pass = 0; pass < 2; ++pass, cluster.run_for(4s)) {
      for (const auto& name : numbered("shop", 1, count)) {
        const auto moved = merged(plain(name, owned_by("shop")), "{spec: {destination: {namespace: other}}}");
        denial = cluster.write(object_in(moved), Cluster::set_controller);
        EXPECT_TRUE(pass > 0 || !denial.empty());
      }
    }
    EXPECT_EQ(denial.substr(0, denial.find(':')), answer);
  }
}

TEST(ForgottenSurplus, IsWhatASetNoLongerGeneratesAndMayDelete) {
  const auto found = [](const std::string& set) {
    const auto world = cluster_with(set + fleet(2));
    const auto surplus = forgotten_surplus(*object_in(set), {world});
    return surplus ? surplus->name() : "";
  };
  EXPECT_EQ(found(set_with(list_of("1"))), "shop-2");
  EXPECT_EQ(found(set_with(list_of("1 2"))), "");
  EXPECT_EQ(found(set_with(git)), "");
  EXPECT_EQ(found(set_with(list_of("1"), "{spec: {syncPolicy: {applicationsSync: create-update}}}")), "");
}

}  // namespace
}  // namespace appset::deletion
