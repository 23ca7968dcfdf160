#include "webhook/render_budget.hpp"

#include <gtest/gtest.h>

#include "tests/support/objects.hpp"

namespace appset::webhook {
namespace {

using render::Outcome;
using Share = RenderBudget::Share;

model::ObjectPtr set_that_prints(std::size_t mebibytes) {
  return support::object_in(R"(
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
spec:
  goTemplate: true
  generators: [{list: {elements: [{env: dev}]}}]
  template:
    metadata:
      name: shop
      annotations:
        filler: '{{ repeat )" +
                            std::to_string(mebibytes << 20) + R"( "x" }}')");
}

TEST(RenderBudget, LendsItsLargeShareToOneRequestAtATime) {
  RenderBudget budget;
  const model::World world;
  const auto large = set_that_prints(5);
  {
    Share holder(budget);
    EXPECT_EQ(holder.render(*large, world).outcome(), Outcome::rendered);
    EXPECT_EQ(Share(budget).render(*large, world).outcome(), Outcome::unknown);
    EXPECT_EQ(Share(budget).render(*set_that_prints(0), world).outcome(), Outcome::rendered);
  }
  EXPECT_EQ(Share(budget).render(*large, world).outcome(), Outcome::rendered);
}

TEST(RenderBudget, IsTighterThanThePlugins) {
  const model::World world;
  const auto set = set_that_prints(20);
  RenderBudget budget;
  EXPECT_EQ(Share(budget).render(*set, world).outcome(), Outcome::unknown);
  EXPECT_EQ(render::render(*set, world).outcome(), Outcome::rendered);
}

}  // namespace
}  // namespace appset::webhook
