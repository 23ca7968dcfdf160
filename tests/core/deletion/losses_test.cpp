#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "deletion/resources.hpp"
#include "deletion/syncs.hpp"
#include "model/version_records.hpp"
#include "tests/core/deletion/objects.hpp"

namespace appset::deletion {
namespace {

using namespace objects;
using namespace std::chrono_literals;
using document::read_yaml;
using support::object_in;
using testing::AllOf;
using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string no_finalizer = "{metadata: {finalizers: null}}";
const std::string terminating = "{metadata: {deletionTimestamp: '2026-01-31T12:00:00Z'}}";

std::set<std::string> children(const std::string& parent, int count) {
  return numbered("Application/" + parent, 1, count);
}

using Writes = std::vector<Cluster::Write>;

std::vector<std::string> sync(Cluster& cluster, const Writes& writes) {
  return cluster.send_together(writes, Cluster::application_controller);
}

/// A sync that a person has started: it has no retry, and the status may be of another revision.
void start_by_hand(Cluster& cluster, const std::string& name, const std::set<std::string>& marked = {}) {
  cluster.start_pruning(name, marked);
  cluster.patch(cluster.application(name), read_yaml("{operation: {retry: null}}"));
}

std::string created_at(const std::string& time) {
  return fmt::format("{{metadata: {{creationTimestamp: '2026-01-31T{}Z'}}}}", time);
}

TEST(Prune, IsJudgedWithAllThatTheParentMarks) {
  Cluster few(family("root", 12));
  few.start_pruning("root", children("root", 2));
  EXPECT_EQ(few.prune("root-1") + few.prune("root-2"), "");

  Cluster many(family("root", 4));
  many.start_pruning("root", children("root", 3));
  EXPECT_THAT(
      many.prune("root-1"),
      AllOf(
          StartsWith("this sync of Application argocd/root would delete 3 Applications (over 50% of 4 under"),
          HasSubstr("application/root -n argocd appset-guard.io/allow-delete=root-1,root-2,root-3 "),
          EndsWith("or later")));
  many.approve(many.application("root"), "root-1,root-2,root-3");
  EXPECT_EQ(many.prune("root-1"), "");
}

TEST(Prune, RecommendsRetryRefreshOnlyWhereArgoCdHasIt) {
  for (const auto& [version, has_it] : {std::pair{"3.1", false}, {"3.2", true}}) {
    Cluster cluster(family("root", 4));
    cluster.world.put(model::version_record(model::Evidence::flag, *model::parse_version(version, "a test")));
    cluster.start_pruning("root", children("root", 4));
    EXPECT_EQ(text::contains(cluster.prune("root-1"), "retry.refresh"), has_it);
  }
}

TEST(Prune, OfManyGivesEachABriefDenial) {
  Cluster cluster(family("root", 26), 1);
  cluster.start_pruning("root", children("root", 26));
  const auto denial = cluster.prune("root-1");
  EXPECT_THAT(denial,
              AllOf(HasSubstr("would delete 26"), HasSubstr("kubectl appset approve application/root")));
  EXPECT_LT(denial.size(), 500U);
}

TEST(Prune, CanBeApprovedOnWhatIsRemoved) {
  Cluster cluster(family("root", 4, approving("root-*")));
  cluster.start_pruning("root", children("root", 4));
  EXPECT_EQ(cluster.prune("root-1"), "");
}

TEST(Prune, ThatOutrunsTheParentsStatusWaitsForIt) {
  for (const int count : {1, 7}) {
    Cluster cluster(family("root", 12));
    cluster.start_pruning("root", {});
    cluster.while_waiting = [&] { cluster.start_pruning("root", children("root", count)); };
    EXPECT_EQ(cluster.prune("root-1").empty(), count == 1);
  }
}

TEST(Prune, ThatTheStatusNeverShowsIsLeftToTheRetry) {
  Cluster cluster(family("root", 12));
  cluster.start_pruning("root", {});
  EXPECT_THAT(cluster.prune("root-1"), StartsWith("checking"));
  cluster.retry("root");
  EXPECT_EQ(cluster.prune("root-1"), "");
}

TEST(Prune, ByHandIsCountedOverAllReplicasThoughTheStatusIsStale) {
  for (const int count : {1, 6, 7}) {
    Cluster cluster(family("root", 12), 3);
    start_by_hand(cluster, "root");
    Writes writes;
    for (const auto& name : numbered("root", 1, count)) writes.push_back({cluster.application(name)});
    sync(cluster, writes);
    EXPECT_EQ(cluster.applications(), count < 7 ? 13U - writes.size() : 13U);
  }
}

TEST(Prune, IsNotTheLastBecauseTheOthersCameLater) {
  Cluster cluster(family("root", 12, created_at("11:59:00")));
  cluster.patch(cluster.application("root-1"), read_yaml(created_at("11:58:00")));
  cluster.patch(cluster.application("root-1"), read_yaml(deploying({"PersistentVolumeClaim/data"})));
  cluster.start_pruning("root", children("root", 1));
  EXPECT_EQ(cluster.prune("root-1"), "");
}

TEST(Prune, IsNotDilutedByWhatAnEarlierWaveHasCreated) {
  Cluster cluster(family("root", 8));
  cluster.start_pruning("root", children("root", 4));
  for (const auto& name : numbered("root", 5, 8))
    cluster.patch(cluster.application(name), read_yaml(created_at("12:00:01")));
  cluster.now += 5min;
  EXPECT_THAT(cluster.prune("root-1"), HasSubstr("over 50% of 4"));
}

TEST(Prune, LosesNothingWithoutAFinalizerOrWhereItIsSwitchedOff) {
  Cluster harmless(family("root", 12, no_finalizer));
  harmless.start_pruning("root", children("root", 12));
  EXPECT_EQ(harmless.prune("root-1"), "");

  Cluster spared(
      family("root", 12, "{metadata: {annotations: {argocd.argoproj.io/sync-options: Prune=false}}}"));
  spared.start_pruning("root", children("root", 12));
  EXPECT_EQ(spared.prune("root-1"), "");

  Cluster unguarded(family("root", 12));
  unguarded.policy = policy_with("deletion: {counts: {prunes: false}}");
  unguarded.start_pruning("root", children("root", 12));
  EXPECT_EQ(unguarded.prune("root-1"), "");
}

TEST(Prune, FindsItsParentByTheTrackingLabel) {
  Cluster cluster(
      family("root", 4, "{metadata: {annotations: null, labels: {app.kubernetes.io/instance: root}}}"));
  cluster.start_pruning("root", children("root", 4));
  EXPECT_THAT(cluster.prune("root-1"), StartsWith("this sync of Application argocd/root would delete 4"));
}

TEST(Prune, OfANestedParentWaitsForTheOthersOfItsCommit) {
  auto yaml = set_with(git, "{metadata: {name: teams}}");
  for (const auto& name : numbered("team", 1, 11)) yaml += family(name, 3, "{}", owned_by("teams"));
  for (const int count : {1, 11}) {
    Cluster cluster(yaml);
    cluster.start_pruning("team-1", children("team-1", 1));
    int started = 1;
    cluster.while_waiting = [&] {
      if (started == count) return;
      const auto name = fmt::format("team-{}", ++started);
      cluster.start_pruning(name, children(name, 1));
    };
    const auto denial = cluster.prune("team-1-1");
    EXPECT_TRUE(count == 1 ? denial.empty() : text::contains(denial, "more than 10")) << denial;
  }
}

TEST(Parent, IsRefusedAtItsOwnDeletionWithItsDescendants) {
  const auto root = plain("root", deploying({"Application/team", "ApplicationSet/shop", "Application/root"}));
  Cluster cluster(root + family("team", 2) + git_set("shop", 8));
  EXPECT_THAT(cluster.remove(cluster.application("root")), HasSubstr("would delete 12 Applications"));
  cluster.approve(cluster.application("root"), "root");
  EXPECT_EQ(cluster.ask(cluster.application("root"), nullptr, "kim"), "");

  cluster.patch(cluster.application("team"), read_yaml(terminating));
  EXPECT_EQ(cluster.prune("team-1") + cluster.prune("team-2"), "");
}

TEST(Parent, WithoutAFinalizerTakesNothingAlong) {
  Cluster cluster(family("root", 12, "{}", no_finalizer));
  EXPECT_EQ(cluster.remove(cluster.application("root")), "");
}

TEST(Parent, CannotBeJudgedBlindButALeafCan) {
  Cluster cluster(family("root", 2));
  cluster.world.set_known(model::Role::application, model::World::all_namespaces, false);
  EXPECT_THAT(cluster.remove(cluster.application("root")), StartsWith("cannot tell"));
  EXPECT_THAT(cluster.prune("root-1"), StartsWith("cannot tell"));
  EXPECT_EQ(cluster.remove(cluster.application("root-1")), "");
}

TEST(Parent, MovesOneChildAtItsFirstTryButNotMany) {
  for (const int count : {1, 3}) {
    Cluster cluster(family("root", 4));
    start_by_hand(cluster, "root");
    Writes writes;
    for (const auto& name : numbered("root", 1, count)) {
      writes.push_back({cluster.application(name),
                        object_in(child(name, "root", "{spec: {destination: {namespace: other}}}"))});
    }
    for (const auto& denial : sync(cluster, writes))
      EXPECT_TRUE(count == 1 ? denial.empty() : text::contains(denial, "over 50% of 4")) << denial;
  }
}

TEST(ByHand, TheFourthInAMinuteIsRefusedOnAnyReplica) {
  Cluster cluster(git_set("shop", 30));
  for (const auto& name : numbered("shop", 1, 3)) EXPECT_EQ(cluster.remove(cluster.application(name)), "");
  EXPECT_THAT(cluster.remove(cluster.application("shop-4")),
              AllOf(HasSubstr("more than 3 deletions by hand"),
                    HasSubstr("annotate --overwrite applicationset/shop ")));
  EXPECT_EQ(cluster.remove(cluster.application("shop-4"), "system:serviceaccount:argocd:argocd-server"), "");
  cluster.now += 61s;
  EXPECT_EQ(cluster.remove(cluster.application("shop-5")), "");
}

TEST(ByHand, PeopleAreCountedApartAndApprovedDeletionsNotAtAll) {
  Cluster cluster(git_set("shop", 30), 1);
  cluster.approve(cluster.set("shop"), "shop-1*");
  for (const auto& name : numbered("shop", 10, 19)) EXPECT_EQ(cluster.remove(cluster.application(name)), "");
  for (const auto& name : numbered("shop", 2, 7))
    EXPECT_EQ(cluster.remove(cluster.application(name), name), "");
}

TEST(ByHand, AProtectedApplicationIsRefusedEvenWithoutAFinalizer) {
  Cluster cluster(plain("ledger", no_finalizer));
  cluster.policy = policy_with("deletion: {protected: [{name: ledger}]}");
  EXPECT_THAT(cluster.remove(cluster.application("ledger")), HasSubstr("1 protected"));
  EXPECT_EQ(cluster.remove(cluster.application("ledger"),
                           "system:serviceaccount:kube-system:generic-garbage-collector"),
            "");
}

TEST(Claims, OneIsPrunedAtTheFirstTryButThoseOfManyApplicationsAreNot) {
  for (const int count : {1, 7}) {
    Cluster cluster(git_set("shop", 12, true));
    cluster.start_pruning("shop-1", {"PersistentVolumeClaim/shop-1"});
    cluster.while_waiting = [&] {
      for (const auto& name : numbered("shop", 1, count))
        cluster.start_pruning(name, {"PersistentVolumeClaim/" + name});
    };
    const auto denial = cluster.remove(claim("shop-1", "shop-1"), Cluster::application_controller);
    EXPECT_EQ(text::contains(denial, "would destroy workloads of 7 Applications"), count == 7) << denial;
    EXPECT_EQ(denial.empty(), count == 1);
  }
}

TEST(Claims, ThatAStaleStatusDoesNotShowPassOnlyAlone) {
  const auto pruning = [](const Writes& writes) {
    Cluster cluster(plain("ledger", deploying(numbered("PersistentVolumeClaim/data", 1, 4))), 1);
    start_by_hand(cluster, "ledger");
    return sync(cluster, writes);
  };
  EXPECT_THAT(pruning({{claim("data-1", "ledger")}}), Each(""));
  EXPECT_THAT(pruning({{claim("data-1", "ledger")}, {claim("data-2", "ledger")}}),
              Each(HasSubstr("refresh it and sync again")));
}

TEST(Claims, NewNamesDoNotDiluteTheShare) {
  auto claims = numbered("PersistentVolumeClaim/data", 1, 4);
  claims.merge(numbered("PersistentVolumeClaim/new", 1, 4));
  auto root = object_in(plain("ledger", deploying(claims)))->root();
  for (auto& each : root.edit("status").edit("resources").edit_items()) each.set("status", "OutOfSync");
  Cluster cluster("---\n" + to_json(root));
  cluster.start_pruning("ledger", numbered("PersistentVolumeClaim/data", 1, 4));
  EXPECT_THAT(cluster.remove(claim("data-1", "ledger"), Cluster::application_controller),
              HasSubstr("over 50% of 4 claims"));
}

TEST(Claims, ATrickleFromOneApplicationAddsUp) {
  Cluster cluster(plain("ledger"));
  std::string denials;
  for (const int left : {8, 6, 4}) {
    EXPECT_EQ(denials, "");
    cluster.patch(cluster.application("ledger"),
                  read_yaml(deploying(numbered("PersistentVolumeClaim/data", 1, left))));
    cluster.start_pruning("ledger", numbered("PersistentVolumeClaim/data", left - 1, left));
    denials = cluster.remove(claim(fmt::format("data-{}", left), "ledger"), Cluster::application_controller);
    cluster.now += 1min;
  }
  EXPECT_THAT(denials, HasSubstr("over 50% of 8 claims"));
}

TEST(Claims, MostOfOneApplicationsAreRefusedUnlessItIsBeingDeleted) {
  const auto claims = numbered("PersistentVolumeClaim/data", 1, 4);
  Cluster cluster(plain("ledger", deploying(claims)));
  cluster.start_pruning("ledger", claims);
  const auto first = claim("data-1", "ledger");
  EXPECT_THAT(cluster.remove(first, Cluster::application_controller), HasSubstr("over 50% of 4 claims"));
  EXPECT_EQ(cluster.remove(first), "");
  cluster.patch(cluster.application("ledger"), read_yaml(terminating));
  EXPECT_EQ(cluster.remove(first, Cluster::application_controller), "");
}

TEST(Destination, CountsOnlyUnderAutomatedPruningAndIfItIsAnotherPlace) {
  const auto editing = [](const std::string& patch, const std::string& policy = "{}") {
    const auto set =
        set_with(list_of("1 2 3"), "{spec: {template: {spec: {syncPolicy: {automated: {prune: true}}}}}}");
    Cluster cluster(support::cluster_secret("east") + set + fleet(3));
    cluster.policy = policy_with("deletion: " + policy);
    return cluster.write(object_in(merged(set, "{spec: {template: {spec: " + patch + "}}}")));
  };
  EXPECT_THAT(editing("{destination: {namespace: other}}"), HasSubstr("would destroy workloads of 3"));
  EXPECT_THAT(editing("{destination: {server: null, name: east}}"), HasSubstr("would strand 3"));
  EXPECT_EQ(editing("{destination: {server: null, name: in-cluster}}"), "");
  EXPECT_EQ(editing("{destination: {namespace: other}, syncPolicy: null}"), "");
  EXPECT_EQ(editing("{destination: {namespace: other}}", "{counts: {destinations: false}}"), "");
}

TEST(NewSource, WarnsOnlyOfClaimsOnOtherClusters) {
  const auto warning = [](const std::string& cluster) {
    const auto before = merged(plain("ledger", deploying({"PersistentVolumeClaim/data"})),
                               "{spec: {source: {path: old}, destination: {name: " + cluster + "}}}");
    const auto world = cluster_with(support::cluster_secret("east") + before);
    const auto found =
        assess({object_in(before), object_in(merged(before, "{spec: {source: {path: new}}}"))}, {world}, {});
    return found ? found->warning : "";
  };
  EXPECT_THAT(warning("east"),
              AllOf(HasSubstr("1 claim on other clusters"), HasSubstr("kubectl appset diff")));
  EXPECT_EQ(warning("in-cluster"), "");
}

TEST(Namespace, CountsTheApplicationsThatDeployToIt) {
  const auto named = [](const std::string& name) {
    return object_in(merged("{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}",
                            tracked("root", "/Namespace", "argocd/" + name)));
  };
  Cluster cluster(git_set("shop", 4) + family("root", 0, "{}", deploying({"Namespace/apps"})));
  EXPECT_THAT(cluster.remove(named("apps")),
              HasSubstr("deleting Namespace apps would destroy workloads of 4"));
  EXPECT_THAT(cluster.remove(cluster.application("root")),
              HasSubstr("delete 1 Application and destroy workloads of 4"));
  cluster.start_pruning("root", {"Namespace/apps"});
  EXPECT_THAT(cluster.remove(named("apps"), Cluster::application_controller),
              StartsWith("this sync of Application argocd/root"));
  EXPECT_EQ(cluster.remove(named("empty")), "");
}

TEST(Namespace, CountsTheApplicationsThatKeepDataInIt) {
  std::string yaml;
  for (const auto& name : numbered("shop", 1, 3)) {
    yaml += merged(plain(name, deploying({"PersistentVolumeClaim/" + name})),
                   "{spec: {destination: {namespace: elsewhere}}}");
  }
  Cluster cluster(yaml +
                  merged(plain("other", deploying({"Secret/a"})), "{spec: {destination: {namespace: b}}}"));
  EXPECT_THAT(cluster.remove(object_in("{apiVersion: v1, kind: Namespace, metadata: {name: apps}}")),
              HasSubstr("would destroy workloads of 3 Applications"));
}

TEST(Project, InUseIsRefusedUnlessItsFinalizerMakesItWait) {
  const std::string project =
      "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default}}";
  Cluster cluster(git_set("shop", 3));
  EXPECT_THAT(cluster.ask(object_in(project), nullptr, "kim"), HasSubstr("would strand 3"));
  for (const auto* patch :
       {"{metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}}", "{metadata: {name: idle}}"})
    EXPECT_EQ(cluster.ask(object_in(merged(project, patch)), nullptr, "kim"), "") << patch;
}

TEST(ClusterLabel, ReachesAMatrixWithGitThroughItsLiveApplications) {
  const auto matrix = cluster_set("{matrix: {generators: [" + git +
                                  ", {clusters: {selector: {matchLabels: {env: prod}}}}]}}");
  auto yaml =
      support::cluster_secret("east", "env: prod") + support::cluster_secret("west", "env: prod") + matrix;
  for (const auto* name : {"east", "west"}) {
    for (const auto& each : numbered(name, 1, 3))
      yaml +=
          merged(plain(each, owned_by("shop")), fmt::format("{{spec: {{destination: {{name: {}}}}}}}", name));
  }
  Cluster cluster(yaml);
  EXPECT_THAT(cluster.write(object_in(support::cluster_secret("east", "env: prdo"))),
              HasSubstr("allow-delete=east-1,east-2,east-3 "));
  EXPECT_EQ(cluster.write(object_in(support::cluster_secret("east", "env: prod, zone: a"))), "");
}

TEST(FirstSecret, IsRefusedIfItRenamesTheLocalCluster) {
  const auto set = cluster_set(
      "{matrix: {generators: [{clusters: {}}, {list: {elements: [{part: a}, {part: b}, {part: c}]}}]}}",
      "{spec: {template: {metadata: {name: 'shop-{{name}}-{{part}}'}}}}");
  const auto creating = [&](const std::string& name) {
    Cluster cluster(set + live("in-cluster-a") + live("in-cluster-b") + live("in-cluster-c"));
    return cluster.write(object_in(
        merged(support::cluster_secret(name), "{stringData: {server: 'https://kubernetes.default.svc'}}")));
  };
  EXPECT_THAT(creating("home"), AllOf(StartsWith("creating Secret"), HasSubstr("would delete 3"),
                                      HasSubstr("in its manifest")));
  EXPECT_EQ(creating("in-cluster"), "");
}

TEST(Resources, SayTheSameWhenCondensed) {
  auto root = object_in(plain("root", R"({status: {controllerNamespace: argocd, resources: [
      {group: argoproj.io, kind: Application, namespace: argocd, name: a, requiresPruning: true},
      {group: app.k8s.io, kind: Application, namespace: argocd, name: foreign},
      {kind: Secret, namespace: apps, name: password},
      {group: apps, kind: StatefulSet, namespace: apps, name: db, status: OutOfSync}]}})"))
                  ->root();
  model::condense_resources(root);
  const model::Object condensed(root);
  const auto resources = resources_of(condensed);
  ASSERT_EQ(resources.size(), 2U);
  EXPECT_TRUE(resources[0].name == "a" && resources[0].requires_pruning && !resources[0].out_of_sync);
  EXPECT_TRUE(resources[1].ns == "apps" && resources[1].out_of_sync && holds_data(condensed));
}

TEST(Sync, OffersTheNamesOfItsRefusalsButNotOfACheck) {
  const auto syncing = [](const std::string& denial) {
    auto root = object_in(plain("root"))->root();
    root.edit("status").set(
        "operationState",
        document::Value::map(
            {{"phase", "Running"},
             {"message",
              "admission webhook \"prune.validate.appset-guard.io\" denied the request: " + denial}}));
    return model::Object(root);
  };
  Cluster cluster(family("root", 3));
  cluster.start_pruning("root", children("root", 3));
  EXPECT_EQ(names_to_approve(syncing(cluster.prune("root-1"))), "root-1,root-2,root-3");
  EXPECT_EQ(refusal_of_sync(syncing(checking(Trigger::prune).message())), "");
}

}  // namespace
}  // namespace appset::deletion
