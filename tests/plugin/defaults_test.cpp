#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/run.hpp"
#include "tests/support/scratch.hpp"

namespace appset::plugin {
namespace {

using testing::HasSubstr;

constexpr std::string_view job_in_labelled_namespace = R"(
apiVersion: v1
kind: Namespace
metadata: {name: batch, labels: {appset-guard.io/ignore-resource-updates: 'true'}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sweep, namespace: batch}
spec: {template: {spec: {}}}
)";

TEST(DefaultsCommand, ShowsAdditionsThatLeaveNothingToAdd) {
  const support::Scratch folder;
  const auto file = folder.write("job.yaml", job_in_labelled_namespace);
  EXPECT_THAT(appset({"defaults", "-f", file}).out,
              HasSubstr("Job batch/sweep: defaulted spec.template.metadata.annotations"));
  EXPECT_EQ(appset({"defaults", "-f", file, "-o", "json"}).json()["items"].item(0)["patch"].item(0)["path"],
            "/spec/template/metadata");

  const auto defaulted = folder.write("defaulted.yaml", appset({"defaults", "-f", file, "-o", "yaml"}).out);
  const auto again = appset({"defaults", "-f", defaulted, "--labelled-namespace"});
  EXPECT_EQ(again.out, "");
  EXPECT_EQ(again.err, "nothing to default\n");
}

TEST(DefaultsCommand, FollowsThePolicyAndNamesItsMistakes) {
  const support::Scratch folder;
  const auto with_policy = [&](const std::string& defaults) {
    const auto policy =
        folder.write("policy.yaml", "apiVersion: appset-guard.io/v1\nkind: Policy\ndefaults:\n  " + defaults);
    return appset({"defaults", "-f", "examples/guestbook.yaml", "--policy", policy});
  };
  EXPECT_THAT(with_policy("applicationsSync: create-update").out,
              HasSubstr(R"(applicationsSync to "create-update")"));
  const auto refused = with_policy("applicationSync: create-update");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("policy.yaml:4:3: unknown field"));
}

}  // namespace
}  // namespace appset::plugin
