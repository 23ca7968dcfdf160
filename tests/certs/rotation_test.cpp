#include "certs/rotation.hpp"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace appset::certs {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using testing::ElementsAre;
using testing::IsEmpty;
using State = Stored::State;

/// One replica under the default schedule. The CAs that it makes are called A, B, C...
class Rotation : public testing::Test {
 protected:
  Authority authority(const std::string& name) const {
    return {name, "key", {seen.now - 1h, seen.now + schedule.authority_lifetime}};
  }

  Plan look() {
    auto made = plan(schedule, memory, seen, [&] { return authority(std::string(1, next_name++)); });
    memory = made.memory;
    return made;
  }

  /// Lets time pass, and carries out plans until there is nothing to do. Returns the writes of the Secret.
  std::vector<Step> after(std::chrono::seconds time) {
    seen.now += time;
    seen.uptime += time;
    std::vector<Step> steps;
    while (steps.size() < 10) {
      const auto next = look();
      if (next.write) {
        steps.push_back(next.write->step);
        seen.stored = {State::sound, next.write->trust,
                       seen.stored.rotation_asked && steps.back() != Step::announce};
        continue;
      }
      if (next.serve) memory.serving = next.serve;
      if (next.wrong_entries.empty() || !may_patch) break;
      for (const auto index : next.wrong_entries) seen.bundles[index] = next.bundle;
    }
    return steps;
  }

  std::string trusted() const { return write_bundle(seen.bundles[1]); }
  std::string issuer() const { return memory.serving.value().issuer.certificate; }

  Schedule schedule;
  Memory memory;
  Seen seen{
      .bundles = {{}, {}}, .all_bundles = true, .stored = {State::absent}, .now = text::Time(days(20000))};
  char next_name = 'A';
  bool may_patch = true;
};

TEST_F(Rotation, ServesNothingThatIsNotStoredAndIsNotTrustedBeforeTheBundlesAreSet) {
  const auto first = look();
  EXPECT_EQ(first.write.value().step, Step::create);
  EXPECT_FALSE(first.serve);
  EXPECT_THAT(first.wrong_entries, IsEmpty());
  seen.stored = {State::sound, first.write->trust};
  EXPECT_FALSE(look().trusted);
  EXPECT_THAT(after(0s), IsEmpty());
  EXPECT_TRUE(look().trusted);
}

TEST_F(Rotation, TrustsThenSignsThenRetires) {
  after(0s);
  EXPECT_THAT(after(days(243)), IsEmpty());
  EXPECT_THAT(after(days(1)), ElementsAre(Step::announce));
  EXPECT_THAT(after(299s), IsEmpty());
  EXPECT_EQ(trusted() + " " + issuer(), "AB A");
  EXPECT_THAT(after(1s), ElementsAre(Step::promote));
  EXPECT_THAT(after(days(120)), IsEmpty());
  EXPECT_EQ(trusted() + " " + issuer(), "AB B");
  EXPECT_THAT(after(days(1)), ElementsAre(Step::retire));
  EXPECT_EQ(trusted(), "B");
}

TEST_F(Rotation, OnRequestRetiresTheOldCaSoon) {
  after(0s);
  seen.stored.rotation_asked = true;
  EXPECT_THAT(after(days(1)), ElementsAre(Step::announce));
  EXPECT_THAT(after(5min), ElementsAre(Step::promote));
  EXPECT_THAT(after(14min), IsEmpty());
  EXPECT_THAT(after(1min), ElementsAre(Step::retire));
  EXPECT_EQ(trusted() + " " + issuer(), "B B");
}

TEST_F(Rotation, WaitsWhileAnyBundleLacksTheNextCaOrCannotBeRead) {
  after(0s);
  may_patch = false;
  EXPECT_THAT(after(days(300)), ElementsAre(Step::announce));
  EXPECT_THAT(after(days(1)), IsEmpty());
  may_patch = true;
  after(0s);
  seen.all_bundles = false;
  EXPECT_THAT(after(days(1)), IsEmpty());
  seen.all_bundles = true;
  EXPECT_THAT(after(0s), ElementsAre(Step::promote));
}

TEST_F(Rotation, StartsItsWaitAgainAfterAnOldBundleButNotAfterAnEmptyOne) {
  after(0s);
  after(days(300));
  seen.bundles[0].pop_back();
  after(4min);
  seen.bundles[0].clear();
  EXPECT_THAT(after(4min), IsEmpty());
  EXPECT_THAT(after(1min), ElementsAre(Step::promote));
}

TEST_F(Rotation, IsNotHastenedByAClockThatJumps) {
  after(0s);
  after(days(300));
  seen.now += days(30);
  EXPECT_THAT(after(1s), IsEmpty());
  seen.now -= days(20);
  after(1s);
  EXPECT_EQ(memory.serving->expiry, seen.now + days(30));
}

TEST_F(Rotation, RenewsTheServingCertificateWithoutTheApiServer) {
  after(0s);
  seen = {.now = seen.now + days(19)};
  EXPECT_FALSE(look().serve);
  seen.now += days(1);
  const auto renewing = look();
  EXPECT_EQ(renewing.serve.value().expiry, seen.now + days(30));
  EXPECT_FALSE(renewing.write);
}

TEST_F(Rotation, RestoresTheSecretFromMemory) {
  after(0s);
  const auto before = seen.stored.trust;
  for (const auto& lost : {Stored{State::absent}, Stored{State::damaged, Trust{authority("X")}}}) {
    seen.stored = lost;
    EXPECT_THAT(after(1s), ElementsAre(Step::restore));
    EXPECT_EQ(seen.stored.trust, before);
  }
}

TEST_F(Rotation, MovesToASwappedSecretWithOverlap) {
  after(0s);
  seen.stored.trust = {authority("X")};
  EXPECT_THAT(after(1h), ElementsAre(Step::keep));
  EXPECT_EQ(trusted() + " " + issuer(), "XA A");
  after(5min);
  EXPECT_EQ(trusted() + " " + issuer(), "XA X");
  after(10min);
  EXPECT_EQ(trusted(), "X");
}

TEST_F(Rotation, KeepsASuppliedCaForAWhile) {
  seen.bundles = {{authority("S")}, {authority("S")}};
  after(0s);
  EXPECT_EQ(trusted(), "AS");
  EXPECT_THAT(after(15min), ElementsAre(Step::retire));
}

TEST_F(Rotation, StartsAfreshWhenEverythingHasExpired) {
  after(0s);
  after(days(300));
  memory = {};
  EXPECT_THAT(after(days(1000)), ElementsAre(Step::create, Step::retire));
  EXPECT_EQ(trusted() + " " + issuer(), "C C");
}

TEST_F(Rotation, NeverWritesAForeignSecretAndFillsOnlyEmptyBundles) {
  seen.stored = {State::foreign, Trust{authority("X")}, true};
  seen.bundles[0] = {authority("X"), authority("Y")};
  EXPECT_THAT(after(days(300)), IsEmpty());
  EXPECT_EQ(trusted() + " " + issuer(), "XY X");
  EXPECT_THAT(after(days(300)), IsEmpty());
  EXPECT_FALSE(look().trusted);
}

}  // namespace
}  // namespace appset::certs
