#include <gtest/gtest.h>

#include "document/write.hpp"
#include "tests/generate/admission.hpp"
#include "tests/generate/objects.hpp"
#include "tests/properties/trial.hpp"

namespace appset::properties {
namespace {

using document::Value;
using generate::patched;
using generate::review_of;

// The API server calls a mutating webhook again if a later one changes the object.
TEST(Defaulting, TwiceIsOnce) {
  const auto property = [](Trial& trial) {
    const auto route = trial.dice().pick({"/mutate", "/mutate/ignore-resource-updates"});
    const auto written = generate::any_object(trial.dice());
    const auto first = trial.webhook(route, review_of({}, written)).response;
    ASSERT_TRUE(first["allowed"].is_true());
    const auto once = patched(written, first);
    ASSERT_TRUE(once) << "the patch must apply, and only add: " << first;
    trial.reach(*once == written ? "nothing to add" : std::string(written["kind"].text()));
    trial.reach("withheld", *once == written && first.find("warnings"));
    if (*once == written) return;

    EXPECT_EQ(patched(*once, trial.webhook(route, review_of({}, *once)).response), once);
    auto edited = *once;
    edited.edit("metadata").edit("labels").set("edited", "yes");
    EXPECT_EQ(patched(edited, trial.webhook(route, review_of(*once, edited)).response), edited);
  };
  for_all(300, {"ApplicationSet", "Job", "CronJob", "nothing to add", "withheld"}, property);
}

}  // namespace
}  // namespace appset::properties
