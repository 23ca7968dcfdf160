#include <gtest/gtest.h>

#include "tests/plugin/run.hpp"

namespace appset::plugin {
namespace {

TEST(Examples, AreFaultlessUnlessTheySayOtherwise) {
  const auto outcome = appset(
      {"validate", "-f", "examples/guestbook.yaml", "-f", "examples/clusters.yaml", "--fail-on", "note"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

}  // namespace
}  // namespace appset::plugin
