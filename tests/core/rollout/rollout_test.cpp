#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/core/rollout/rollout_fixture.hpp"

namespace appset::rollout {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr auto* waiting = "{status: Waiting}";
constexpr auto* pending = "{status: Pending}";
constexpr auto* progressing = "{status: Progressing}";
constexpr auto* failing = "{status: {conditions: [{type: ErrorOccurred, status: 'True', message: broken}]}}";
constexpr auto* degraded = "{status: {health: {status: Degraded}}}";

std::string parameters(const std::string& data) {
  return "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cmd-params-cm}, data: {" + data + "}}";
}

std::string argo_cd(const std::string& version) {
  return "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: "
         "{app.kubernetes.io/version: " +
         version + "}}}";
}

TEST(Rollout, AnOlderControllerLooksAtTheApplicationsToo) {
  const auto blockers = [](const std::string& version, std::string_view change,
                           std::string_view entry = "{}") {
    return blockers_of(Shop().other(argo_cd(version)).app("dev", change, entry).assess());
  };
  constexpr auto* failed = "{status: {sync: {status: OutOfSync}, operationState: {phase: Failed}}}";
  EXPECT_EQ(blockers("v3.3.0", degraded), "");
  EXPECT_EQ(blockers("v3.2.0", degraded), "dev:unhealthy");
  EXPECT_EQ(blockers("v3.3.0", out_of_sync), "dev:never-synced");
  EXPECT_EQ(blockers("v3.2.0", out_of_sync), "dev:stale-entry");
  EXPECT_EQ(blockers("v3.3.0", failed, pending), "dev:stale-entry");
  EXPECT_EQ(blockers("v3.2.0", failed, pending), "dev:sync-failed");
  EXPECT_EQ(blockers("v3.3.0", degraded, waiting), "dev:stale-entry");
  EXPECT_EQ(blockers("v3.2.0", degraded, waiting), "dev:unhealthy");
  EXPECT_EQ(blockers("v3.2.0", "{}"), "");
}

TEST(Rollout, GivesEachApplicationTheFirstCauseThatMatches) {
  struct Case {
    std::string name;
    std::string_view change;
    std::string_view entry;
    std::string cause;
    bool at_once = false;
  };
  const std::vector<Case> cases{
      {"dev", "{metadata: {deletionTimestamp: '2026-01-01T10:00:00Z'}}", "{}", "deletion-stuck"},
      {"stray", out_of_sync, waiting, "no-step", true},
      {"vault", out_of_sync, waiting, "max-update-zero", true},
      {"dev", "{status: {sync: {status: Unknown}, conditions: [{type: ComparisonError}]}}", "{}",
       "application-error"},
      {"dev",
       "{status: {operationState: {phase: Running, message: 'Sync operation blocked by sync window'}}}",
       pending, "sync-window"},
      {"dev", "{operation: {sync: {}}, status: {operationState: {phase: Running}}}", pending, "sync-running"},
      {"dev", "{status: {operationState: {phase: Terminating}}}", progressing, "sync-running"},
      {"dev", "{operation: {sync: {}}}", pending, "sync-not-started"},
      {"dev", "{status: null}", waiting, "sync-not-started"},
      {"dev", "{}", "null", "stale-entry"},
      {"dev", out_of_sync, waiting, "stale-entry"},
      {"dev", out_of_sync, pending, "stale-entry"},
      {"vault", "{}", waiting, "stale-entry"},
      {"dev", "{}", progressing, "stale-entry"},
      {"dev", "{status: {sync: {status: OutOfSync, revision: r2}, operationState: {phase: Failed}}}",
       progressing, "stale-entry"},
      {"dev", "{status: {sync: {status: OutOfSync, revisions: [r1, r2]}}}", "{}", "stale-entry"},
      {"dev", out_of_sync, "{}", "never-synced"},
      {"dev", "{status: {sync: {status: OutOfSync}, operationState: {phase: Error}}}", progressing,
       "sync-failed", true},
      {"dev", "{status: {sync: {status: OutOfSync}, operationState: {phase: Succeeded}}}", progressing,
       "still-out-of-sync"},
      {"dev", degraded, progressing, "unhealthy"},
  };
  for (const auto& [name, change, entry, cause, at_once] : cases) {
    SCOPED_TRACE(std::string(change) + " " + std::string(entry));
    const auto shop = Shop().app(name, change, entry);
    const auto rollout = shop.assess();
    ASSERT_EQ(blockers_of(rollout), name + ":" += cause);
    EXPECT_EQ(rollout.state, State::stalled);
    EXPECT_THAT(rollout.blockers.front().remedy, Not(IsEmpty()));
    EXPECT_EQ(shop.assess({.patience = 3h}).state, at_once ? State::stalled : State::progressing);
  }
}

TEST(Rollout, IsCompleteWhateverHappensAfterAnEntryIsHealthy) {
  const auto rollout = Shop().app("dev", degraded).app("prod", "{status: {sync: {revision: r2}}}").assess();
  EXPECT_EQ(rollout.state, State::complete);
  EXPECT_EQ(rollout.step, std::nullopt);
}

TEST(Rollout, TheClockIsTheLatestMovement) {
  const auto recent =
      "{status: {health: {status: Degraded}, operationState: {startedAt: '" + std::string(just_now) + "'}}}";
  const auto shop = Shop().app("dev", recent, progressing);
  EXPECT_EQ(shop.assess({.patience = 61s}).state, State::progressing);
  EXPECT_EQ(shop.assess({.patience = 60s}).state, State::stalled);
}

TEST(Rollout, BlamesNeitherLaterStepsNorThoseThatWaitForASlot) {
  const auto rollout = Shop()
                           .app("dev-a", degraded, progressing)
                           .app("dev-b", out_of_sync, waiting)
                           .app("prod", out_of_sync)
                           .assess();
  EXPECT_EQ(blockers_of(rollout), "dev-a:unhealthy");
  EXPECT_EQ(rollout.step, 1);
}

TEST(Rollout, BlamesAnApplicationInNoStepOnlyForASlotThatIsNeeded) {
  const auto holder = Shop().app("stray", degraded, progressing);
  EXPECT_EQ(blockers_of(Shop(holder).app("dev", out_of_sync, waiting).assess()), "stray:no-step");
  EXPECT_EQ(blockers_of(Shop(holder).app("dev", degraded, progressing).assess()), "dev:unhealthy");
  EXPECT_EQ(holder.assess().step, -1);
}

TEST(Rollout, AMissingApplicationBlocksOnlyAFailingSet) {
  auto shop = Shop().app("dev").missing("prod");
  EXPECT_EQ(shop.assess().state, State::progressing);
  EXPECT_EQ(shop.assess().step, 2);
  EXPECT_EQ(blockers_of(shop.set(failing).assess()), "prod:application-missing");
}

TEST(Rollout, ACauseOfTheSetStandsAlone) {
  const auto behind = Shop().app("dev", out_of_sync, "null");
  const auto* frozen = "{status: {conditions: [{type: ParametersGenerated, status: 'False'}]}}";
  EXPECT_EQ(blockers_of(Shop(behind).set(frozen).assess()), ":generation-failed");
  EXPECT_EQ(blockers_of(Shop(behind).set("{spec: {strategy: {type: null}}}").assess()), ":rolling-sync-off");
  EXPECT_EQ(blockers_of(Shop(behind).set("{status: {conditions: []}}").assess()), ":rolling-sync-off");
  EXPECT_EQ(blockers_of(Shop(behind).other(parameters("")).assess()), ":rolling-sync-off");
  const auto enabled = parameters("applicationsetcontroller.enable.progressive.syncs: 'true'");
  EXPECT_EQ(blockers_of(Shop(behind).other(enabled).assess()), "dev:stale-entry");
}

TEST(Rollout, PendingNeverStartsUnderThePolicyInForceIfThatForbidsUpdates) {
  const auto shop = Shop().app("dev", out_of_sync, pending);
  const auto frozen = Shop(shop).set("{spec: {syncPolicy: {applicationsSync: create-only}}}");
  EXPECT_EQ(blockers_of(frozen.assess()), "dev:sync-not-started");
  EXPECT_EQ(blockers_of(Shop(frozen).other(parameters("applicationsetcontroller.policy: sync")).assess()),
            "dev:stale-entry");
  EXPECT_EQ(
      blockers_of(Shop(shop).other(parameters("applicationsetcontroller.policy: create-delete")).assess()),
      "dev:sync-not-started");
}

TEST(Rollout, ASetWithNoStepsIsOneStep) {
  const auto plain = Shop().set("{spec: {strategy: null}}").app("dev", "{}", "null");
  EXPECT_EQ(plain.assess().state, State::complete);
  const auto rollout = Shop(plain).app("prod", degraded, "null").app("stray", out_of_sync).assess();
  EXPECT_EQ(blockers_of(rollout), "prod:unhealthy stray:still-out-of-sync");
  EXPECT_EQ(rollout.step, 1);
}

TEST(Rollout, ADeclaredGateExcusesOnlyDeliberateWaiting) {
  const auto gated = Shop().set("{metadata: {annotations: {appset-guard.io/gate: '2, 3,-1'}}}").app("dev");
  for (const auto& shop :
       {Shop(gated).app("vault", out_of_sync, waiting), Shop(gated).app("stray", out_of_sync, waiting),
        Shop(gated).app("prod", "{status: {health: {status: Suspended}}}", progressing)}) {
    EXPECT_TRUE(shop.assess().at_gate);
    EXPECT_EQ(shop.assess().state, State::progressing);
  }
  const auto broken = Shop(gated).app("vault-a", degraded, progressing).app("vault-b", out_of_sync, waiting);
  EXPECT_EQ(blockers_of(broken.assess()), "vault-a:unhealthy");
  EXPECT_FALSE(broken.assess({.patience = 3h}).at_gate);
  EXPECT_THAT(Shop().set("{metadata: {annotations: {appset-guard.io/gate: '4'}}}").assess().warnings,
              Contains(HasSubstr("declares no gate")));
}

TEST(Rollout, WaitsForARevisionInTheRepositoryThatHasIt) {
  const Options options{.revision = "r2", .awaited_since = noon()};
  const auto* arrived = "{status: {sync: {revision: r2abc}}}";
  const auto* failed = "{status: {sync: {status: OutOfSync}, operationState: {phase: Failed}}}";
  EXPECT_EQ(Shop().app("dev").assess(options).state, State::progressing);
  EXPECT_EQ(Shop().app("dev", failed, progressing).assess(options).state, State::progressing);
  EXPECT_EQ(Shop().app("dev", arrived).app("prod").assess(options).step, 2);
  EXPECT_EQ(
      Shop().app("dev", arrived).app("prod", "{spec: {source: {repoURL: other}}}").assess(options).state,
      State::complete);
}

TEST(Rollout, WaitsForARevisionHoweverItsRepositoryIsSpelt) {
  const auto rollout =
      Shop()
          .app("dev",
               "{spec: {source: {repoURL: 'git@example.com:shop.git'}}, status: {sync: {revision: r2}}}")
          .app("prod", "{spec: {source: {repoURL: 'ssh://git@example.com/Shop/'}}}")
          .assess({.revision = "r2", .awaited_since = noon()});
  EXPECT_EQ(rollout.state, State::progressing);
  EXPECT_EQ(rollout.step, 2);
}

TEST(Rollout, WarnsOfAFalseCompletionAndOfAStepThatIsAhead) {
  const auto behind = Shop().app("dev", "{status: {sync: {status: OutOfSync, revision: r2}}}");
  const auto deployed = [](const std::string& revision) {
    return "{status: {sync: {revision: " + revision + "}, operationState: {syncResult: {revision: " +=
           revision + "}}}}";
  };
  EXPECT_THAT(behind.assess().warnings, Contains(HasSubstr("says that the rollout has completed")));
  EXPECT_THAT(Shop(behind).app("prod", deployed("r2")).assess().warnings,
              Contains(HasSubstr("step 2 is ahead of step 1: the set started prod too early")));
  EXPECT_THAT(Shop(behind).app("prod", deployed("r1")).assess().warnings, Not(Contains(HasSubstr("ahead"))));
}

TEST(Rollout, NeverTakesUnseenApplicationsForNone) {
  const auto rollout =
      Shop().set("{status: {applicationStatus: [{application: dev, step: '1'}]}}").set(failing).assess();
  EXPECT_EQ(rollout.state, State::progressing);
  EXPECT_THAT(rollout.unchecked, Not(IsEmpty()));
  EXPECT_EQ(Shop().set("{status: null}").assess().state, State::progressing);
  EXPECT_EQ(Shop().assess().state, State::complete);
}

TEST(Rollout, CommandsAreSafeToPaste) {
  const auto rollout = Shop()
                           .set("{metadata: {name: '-a;b'}}")
                           .missing("dev")
                           .set(failing)
                           .assess({.commands = Commands({"--context=my prod"})});
  ASSERT_EQ(rollout.blockers.size(), 1);
  EXPECT_EQ(rollout.blockers.front().command,
            "kubectl appset rollout requeue -n argocd '--context=my prod' -- '-a;b'");
}

}  // namespace
}  // namespace appset::rollout
