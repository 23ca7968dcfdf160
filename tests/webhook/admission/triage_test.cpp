// Which thread judges a review, and what is answered when its budget runs out.

#include "webhook/admission/triage.hpp"

#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/read.hpp"
#include "document/write.hpp"
#include "rules/engine/table.hpp"
#include "tests/webhook/reviews.hpp"
#include "text/strings.hpp"
#include "webhook/server/routes.hpp"

namespace appset::webhook {
namespace {

using document::Value;
using testing::AllOf;
using testing::HasSubstr;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr auto admitted = R"("allowed":true)";

std::string creation_of(std::string_view json) {
  return fmt::format(
      R"({{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{{"uid":"id",)"
      R"("operation":"CREATE","namespace":"argocd","object":{}}}}})",
      json);
}

std::string config_map(std::string_view name, std::string_view fields) {
  return creation_of(
      fmt::format(R"({{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"{}"}},{}}})", name, fields));
}

std::string application(std::string_view project) {
  return creation_of(fmt::format(
      R"({{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{{"name":"shop"}},"spec":{{
      "project":"{}","destination":{{"server":"https://kubernetes.default.svc"}},
      "source":{{"repoURL":"https://example.com/a","path":"a"}}}}}})",
      project));
}

std::string filler(std::size_t count, std::string_view item) {
  return fmt::format(R"("filler":[{}])", fmt::join(std::vector(count, item), ","));
}

// 3 KiB that become 200, with too few aliases for Kubernetes' parser to object.
std::string aliases() {
  return fmt::format("a: &a {}\nb: [{}]", std::string(3000, 'x'),
                     fmt::join(std::vector<std::string>(70, "*a"), ", "));
}

class Triage : public testing::Test {
 protected:
  HttpResponse on_io_thread(const std::string& body, std::string_view path = "/validate") {
    return routes.serve({"POST", path, "application/json", body, true});
  }
  HttpResponse on_worker(const std::string& body, std::size_t bytes) {
    return routes.serve(
        {"POST", "/validate", "application/json", body, false, false, false, {.bytes = bytes}});
  }
  HttpResponse turned_away(const std::string& body) {
    return routes.serve({"POST", "/validate", "application/json", body, true, true});
  }

  FixedClusterSource cluster_source{model::World()};
  Metrics metrics;
  Routes routes{Mode::enforce, cluster_source, metrics};
};

TEST_F(Triage, OnlyWhatIsSmallAndPlainStaysOnAnIoThread) {
  EXPECT_FALSE(on_io_thread(captured("cronjob-create")).deferral);
  EXPECT_FALSE(on_io_thread(captured("set-create"), "/mutate").deferral);
  for (const auto& body : {captured("set-create"), captured("cluster-secret-unlabel"), application("team"),
                           config_map("argocd-cm", R"("data":{})"), config_map("a", filler(20'000, "0"))}) {
    EXPECT_TRUE(on_io_thread(body).deferral) << body.substr(0, 300);
  }
  EXPECT_THAT(metrics.exposition(), HasSubstr(R"(review_duration_seconds_count{route="validate"} 1)"));
}

TEST_F(Triage, EverySmallBodyIsReadWhole) {
  for (const std::string_view item : {"0", "[]", "[0]", R"({"":0})", "[[[[[[[[0]]]]]]]]"}) {
    const auto body = config_map("a", filler(32'500 / (item.size() + 1), item));
    ASSERT_FALSE(is_large(body));
    RequestBudget budget(limits_for({.on_io_thread = true}));
    EXPECT_EQ(read_within(budget, body, Reading::whole).reading, Reading::whole) << item;
  }
}

TEST_F(Triage, AnEditOfAContainerIsJudgedThoughNoRuleReadsIt) {
  const auto edit_to = [&](std::string_view image) {
    const auto deployment = [](std::string_view with) {
      return fmt::format(
          R"({{"apiVersion":"apps/v1","kind":"Deployment","metadata":{{"name":"a"}},"spec":{{"template":{{
          "metadata":{{"annotations":{{"argocd.argoproj.io/sync-wav":"1"}}}},
          "spec":{{"containers":[{{"image":"{}"}}]}}}}}}}})",
          with);
    };
    const auto body = creation_of(deployment(image) + R"(,"oldObject":)" + deployment("web:1"));
    return on_io_thread(text::replace_all(body, "CREATE", "UPDATE")).body;
  };
  EXPECT_THAT(edit_to("web:2"), HasSubstr("sync-wav"));
  EXPECT_THAT(edit_to("web:1"), AllOf(HasSubstr(admitted), testing::Not(HasSubstr("sync-wav"))));
}

TEST_F(Triage, ANameCannotPassForAnotherTenant) {
  const auto tenant_of = [](std::string_view body) { return deferred(body).deferral.value().tenant; };
  EXPECT_EQ(tenant_of(R"({"name":"\"namespace\":\"b\"","namespace":"a","userInfo":{"username": "me"}})"),
            "a me");
  EXPECT_EQ(tenant_of(R"({"namespace":)"), " ");
}

TEST_F(Triage, WhatSwellsWhenParsedIsReadInOutline) {
  const auto body = config_map("a", filler(100'000, "0"));
  EXPECT_THAT(on_worker(body, 64 * mebibyte).body, testing::Not(HasSubstr("too-large-to-check")));
  EXPECT_THAT(on_worker(body, 8 * mebibyte).body,
              AllOf(HasSubstr(admitted), HasSubstr("too-large-to-check")));
  EXPECT_THAT(metrics.exposition(), HasSubstr(R"(overloads_total{cause="memory"} 1)"));
  EXPECT_EQ(on_worker(body, body.size() / 2).status, 503);
}

TEST_F(Triage, TheBudgetCoversAllTheYamlInsideAnObjectTogether) {
  const auto settings = [](int values) {
    auto data = Value::map();
    for (int number = 0; number < values; ++number)
      data.set(fmt::format("resource.customizations.ignoreDifferences.g{}_Kind", number), aliases());
    return config_map("argocd-cm", R"("data":)" + document::to_json(data));
  };
  EXPECT_THAT(on_worker(settings(1), 4 * mebibyte).body, testing::Not(HasSubstr("too-large-to-check")));
  EXPECT_THAT(on_worker(settings(40), 4 * mebibyte).body,
              AllOf(HasSubstr(admitted), HasSubstr("too much memory")));
}

TEST_F(Triage, BeingTurnedAwayIsNoWayPastARestriction) {
  routes.set_policy(rules::parse_policy(document::read_yaml(
      "{apiVersion: appset-guard.io/v1, kind: Policy, restrictions: {projects: [team]}}")));
  EXPECT_THAT(turned_away(application("other")).body,
              AllOf(HasSubstr(R"("allowed":false)"), HasSubstr("restricted-project")));
  EXPECT_TRUE(turned_away(application("team")).deferral);
  EXPECT_TRUE(turned_away(application("other") + std::string(5 * mebibyte, ' ')).deferral);
  EXPECT_TRUE(turned_away(captured("application-delete-by-controller")).deferral);
}

}  // namespace
}  // namespace appset::webhook
