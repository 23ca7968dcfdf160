#include "webhook/render_budget.hpp"

#include <gtest/gtest.h>

#include "tests/support/objects.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using render::Outcome;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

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

// Renders as the server would, and lists the shares that it went through, in MiB.
std::pair<Outcome, std::vector<std::size_t>> climb(std::size_t printed_mebibytes, Room room) {
  const auto set = set_that_prints(printed_mebibytes);
  for (std::vector<std::size_t> shares;;) {
    shares.push_back(room.bytes / mebibyte);
    try {
      return {RenderBudget(room).render(*set, model::World()).outcome(), shares};
    } catch (const RenderBudget::Outgrown& outgrown) {
      room.bytes = outgrown.wanted_bytes;
    }
  }
}

TEST(RenderBudget, AsksForMoreUntilTheSetFits) {
  using Climb = std::pair<Outcome, std::vector<std::size_t>>;
  EXPECT_EQ(climb(0, {.bytes = 3 * mebibyte}), Climb(Outcome::rendered, {3}));
  EXPECT_EQ(climb(0, {.bytes = 0}), Climb(Outcome::rendered, {0, 17}));
  EXPECT_EQ(climb(5, {.bytes = 3 * mebibyte}), Climb(Outcome::rendered, {3, 17, 136}));
  EXPECT_EQ(climb(5, {.bytes = 3 * mebibyte, .most_bytes = 20 * mebibyte}),
            Climb(Outcome::unknown, {3, 17, 20}));
}

TEST(RenderBudget, IsTighterThanThePlugins) {
  const model::World world;
  const auto set = set_that_prints(20);
  EXPECT_EQ(RenderBudget().render(*set, world).outcome(), Outcome::unknown);
  EXPECT_EQ(render::render(*set, world).outcome(), Outcome::rendered);
}

TEST(RenderBudget, EndsWorkThatGoesOnAndOn) {
  const auto work = [](RenderBudget budget) {
    while (true) budget.check_time();
  };
  EXPECT_THROW(work(RenderBudget({.hurried = true})), RenderBudget::Outgrown);
  EXPECT_THROW(work(RenderBudget({}, 1ms)), RenderBudget::OutOfTime);
}

}  // namespace
}  // namespace appset::webhook
