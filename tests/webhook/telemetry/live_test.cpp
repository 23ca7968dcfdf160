#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/write.hpp"
#include "tests/support/objects.hpp"
#include "webhook/cluster/kept_fields.hpp"
#include "webhook/telemetry/event_queue.hpp"
#include "webhook/telemetry/warning_event.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using document::read_yaml;

void keep_needed_fields(document::Value& object) {
  object = read_json(to_json(object), *needed_fields(object["kind"].text()), {});
  drop_unneeded(object);
}

TEST(KeptFields, ApplicationsOfOneSetShareTheirOwner) {
  const auto owners_under = [](const std::string& set) {
    auto application = read_yaml("{kind: Application, metadata: {ownerReferences: [{name: " + set + "}]}}");
    keep_needed_fields(application);
    return application["metadata"]["ownerReferences"];
  };
  const auto first = owners_under("shop");
  EXPECT_EQ(owners_under("shop").items().data(), first.items().data());
  for (int number = 0; number < 3000; ++number) {
    const auto set = "set-" + std::to_string(number);
    ASSERT_EQ(owners_under(set).item(0)["name"].text(), set);
  }
}

TEST(KeptFields, AnApplicationLosesItsBulk) {
  auto application = read_yaml(R"(
kind: Application
metadata:
  name: a
  generation: 7
  resourceVersion: '9'
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}', mine: x}
  ownerReferences: [{kind: ApplicationSet, name: s, controller: true, blockOwnerDeletion: true}]
spec: {project: p, destination: {name: c}, source: {path: x}}
status: {health: {status: Healthy, message: m}, resources: [1], sync: odd}
)");
  keep_needed_fields(application);
  EXPECT_EQ(application, read_yaml(R"(
kind: Application
metadata: {name: a, annotations: {mine: x}, ownerReferences: [{kind: ApplicationSet, name: s, controller: true}]}
spec: {project: p, destination: {name: c}}
status: {health: {status: Healthy}, sync: odd}
)"));
}

TEST(KeptFields, ASecretKeepsWhatTheClustersGeneratorReads) {
  const auto whole = read_yaml(
      "{kind: Secret, metadata: {labels: {a: b}, annotations: "
      "{kubectl.kubernetes.io/last-applied-configuration: x}},"
      " data: {name: YQ==}}");
  auto secret = whole;
  keep_needed_fields(secret);
  EXPECT_EQ(secret, whole);
}

constexpr EventQueue::Instant start{};

Event about(const std::string& name, const std::string& message = "") {
  return {document::Value::map({{"name", name}}), "Reason", message};
}

TEST(EventQueue, RepeatsBecomeOneEvent) {
  EventQueue queue;
  queue.add(about("a", "first"), start);
  EXPECT_TRUE(queue.take(start)->is_new);
  queue.add(about("a", "second"), start);
  queue.add(about("a", "third"), start);
  queue.add(about("b", "other"), start + 1s);
  EXPECT_EQ(queue.take(start + 1s)->event.message, "other");
  EXPECT_EQ(queue.next_due(), start + 2s);
  const auto again = queue.take(start + 2s).value();
  EXPECT_EQ(again.event.message, "third");
  EXPECT_EQ(again.count, 3);
  EXPECT_FALSE(again.is_new);
  EXPECT_FALSE(queue.next_due());
}

TEST(EventQueue, SlowsDownAfterABurst) {
  EventQueue queue({.burst = 3, .between_any = 1s});
  for (int number = 0; number < 20; ++number) queue.add(about(std::to_string(number)), start);
  const auto taken_at = [&](auto offset) {
    int count = 0;
    while (queue.take(start + offset)) ++count;
    return count;
  };
  EXPECT_EQ(taken_at(0s), 3);
  EXPECT_EQ(taken_at(999ms), 0);
  EXPECT_EQ(taken_at(1s), 1);
  EXPECT_EQ(taken_at(1h), 3);
}

TEST(EventQueue, HoldsAndRemembersOnlySoMany) {
  EventQueue queue({.waiting = 2, .remembered = 1});
  EXPECT_TRUE(queue.add(about("a"), start));
  EXPECT_TRUE(queue.add(about("b"), start));
  EXPECT_FALSE(queue.add(about("c"), start));
  EXPECT_TRUE(queue.add(about("a"), start));
  while (queue.take(start)) continue;
  queue.add(about("a"), start);
  EXPECT_TRUE(queue.take(start)->is_new);
}

TEST(WarningEvent, IsForWhatWasAdmittedWithWarnings) {
  Review review{.object = support::object_in("{apiVersion: v1, kind: Service, metadata: {name: s, uid: u}}")};
  const rules::Finding finding{.rule = "some-rule"};
  const Decision warned{.tolerated = std::vector(12, finding)};
  const Decision refused{.refused = {finding}};
  const auto event = warning_event(review, warned, Mode::enforce).value();
  EXPECT_EQ(event.about, read_yaml("{apiVersion: v1, kind: Service, namespace: argocd, name: s, uid: u}"));
  EXPECT_THAT(event.message,
              testing::AllOf(testing::HasSubstr("[some-rule]"), testing::HasSubstr("\nand 2 more")));
  EXPECT_TRUE(warning_event(review, refused, Mode::warn));
  EXPECT_FALSE(warning_event(review, refused, Mode::enforce));
  EXPECT_FALSE(warning_event(review, warned, Mode::audit));
  EXPECT_FALSE(warning_event(review, {}, Mode::enforce));
  review.dry_run = true;
  EXPECT_FALSE(warning_event(review, warned, Mode::enforce));
}

}  // namespace
}  // namespace appset::webhook
