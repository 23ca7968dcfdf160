#include "deletion/outcome.hpp"

#include <gtest/gtest.h>

#include "tests/core/deletion/objects.hpp"

// tests/properties/losses_test.cpp compares these verdicts with the webhook's, for sets and parents.
namespace appset::deletion {
namespace {

using namespace objects;

std::vector<Block> blocks_between(const std::string& earlier, const std::string& later) {
  const auto before = cluster_with(earlier);
  const auto after = cluster_with(later);
  std::vector<Outcome> outcomes;
  for (const auto& each : before.all(model::Role::application))
    outcomes.push_back({each, after.find(each->key())});
  return blocks_in(outcomes, before, after, {}, noon);
}

TEST(Outcome, ARemovedClusterIsApprovedOnItsSecret) {
  std::string rest;
  for (const auto* name : {"a", "b", "c"}) rest += plain(name, "{spec: {destination: {name: east}}}");
  const auto east = support::cluster_secret("east");
  const auto blocks = blocks_between(east + rest, rest);
  ASSERT_EQ(blocks.size(), 1U);
  EXPECT_EQ(blocks[0].holder->name(), "cluster-east");
  EXPECT_EQ(blocks[0].why, "over 50% of 3");
  EXPECT_TRUE(blocks_between(merged(east, approving("*")) + rest, rest).empty());
}

TEST(Outcome, ADeletedParentIsOneBlockThatItsApprovalLifts) {
  const auto blocks = blocks_between(family("root", 3), "");
  ASSERT_EQ(blocks.size(), 1U);
  EXPECT_TRUE(blocks[0].removed);
  EXPECT_EQ(blocks[0].threat.losses.size(), 4U);
  EXPECT_TRUE(blocks_between(family("root", 3, "{}", approving("root")), "").empty());
}

TEST(Outcome, AParentThatDeploysItselfIsApprovedBeforeItPrunes) {
  const auto blocks_with = [](const std::string& listed, const std::string& of_root) {
    auto resources = numbered("Application/root", 1, 3);
    resources.insert(listed);
    const auto before =
        cluster_with(child("root-1", "root") + child("root-2", "root") + child("root-3", "root") +
                     merged(plain("root", deploying(resources)), of_root));
    const auto after = cluster_with(family("root", 0, "{}", approving("*")));
    std::vector<Outcome> outcomes;
    std::vector<model::ObjectKey> pruned;
    for (const auto& each : before.all(model::Role::application)) {
      if (each->name() == "root") continue;
      outcomes.push_back({each, nullptr});
      pruned.push_back(each->key());
    }
    const auto root = before.find(model::Role::application, "argocd", "root");
    outcomes.push_back({root, after.find(root->key()), {}, pruned});
    return blocks_in(outcomes, before, after, {}, noon);
  };
  const auto blocks = blocks_with("Application/root", "{}");
  ASSERT_EQ(blocks.size(), 1U);
  EXPECT_TRUE(blocks[0].is_approved_first && !blocks[0].removed);
  EXPECT_TRUE(blocks_with("Application/root", approving("*")).empty());
  EXPECT_TRUE(
      blocks_with("Application/root", "{spec: {syncPolicy: {syncOptions: [PruneLast=true]}}}").empty());
  EXPECT_TRUE(blocks_with("Application/other", "{}").empty());
}

}  // namespace
}  // namespace appset::deletion
