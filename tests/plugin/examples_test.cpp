#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/io.hpp"
#include "tests/plugin/run.hpp"

namespace appset::plugin {
namespace {

using testing::HasSubstr;

TEST(Examples, GiveTheOutputThatTheReadmeShows) {
  const auto readme = files::read_bytes("README.md");
  const auto faulty = appset({"validate", "-f", "examples/faulty.yaml"});
  EXPECT_EQ(faulty.status, 1);
  EXPECT_THAT(readme, HasSubstr(faulty.out + faulty.err));

  const auto names =
      appset({"render", "-f", "examples/guestbook.yaml", "-f", "examples/clusters.yaml", "-o", "name"});
  EXPECT_EQ(names.status, 0) << names.err;
  EXPECT_THAT(readme, HasSubstr(names.out));
}

TEST(Examples, AreFaultlessUnlessTheySayOtherwise) {
  const auto outcome = appset(
      {"validate", "-f", "examples/guestbook.yaml", "-f", "examples/clusters.yaml", "--fail-on", "note"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

}  // namespace
}  // namespace appset::plugin
