#include <array>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "text/base64.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/time.hpp"
#include "text/unicode.hpp"

namespace appset::text {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

TEST(Strings, SplitsItemsAsArgoCdDoes) {
  EXPECT_THAT(split_items(" a ,, b,", ','), ElementsAre("a", "b"));
  EXPECT_THAT(split("a,,", ','), ElementsAre("a", "", ""));
}

TEST(Strings, ListsAndCountsTheRest) {
  EXPECT_EQ(listed({"a"}), "a");
  EXPECT_EQ(listed({"a", "b", "c"}, "or"), "a, b or c");
  EXPECT_EQ(listed({"a", "b", "c", "d"}, "and", 2), "a, b and 2 more");
  EXPECT_EQ(counted(2, "policy", "policies"), "2 policies");
}

TEST(Numbers, ParsesAsGoDoes) {
  EXPECT_EQ(parse_decimal("010"), 10);
  EXPECT_EQ(parse_decimal("-9223372036854775808"), INT64_MIN);
  for (const auto* bad : {"", "+", "+-1", " 1", "1.0", "0x1", "9223372036854775808"}) {
    EXPECT_EQ(parse_decimal(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(parse_prefixed("010"), 8);
  EXPECT_EQ(parse_prefixed("-0x1F"), -31);
  EXPECT_EQ(parse_prefixed("089"), std::nullopt);
  EXPECT_EQ(parse_bool("T"), true);
  EXPECT_EQ(parse_bool("yes"), std::nullopt);
}

TEST(Numbers, FormatsAsGoDoes) {
  EXPECT_EQ(format_general(999999), "999999");
  EXPECT_EQ(format_general(1e6), "1e+06");
  EXPECT_EQ(format_general(0.00001), "1e-05");
  EXPECT_EQ(format_json(1e6), "1000000");
  EXPECT_EQ(format_json(1e-7), "1e-7");
  EXPECT_EQ(format_json(1e21), "1e+21");
  EXPECT_EQ(format_json(-12345678901234567890.0), "-12345678901234567000");
}

TEST(Unicode, DecodesWhatEditorsSave) {
  EXPECT_EQ(decode("\xEF\xBB\xBFk: 1"), "k: 1");
  EXPECT_EQ(decode("\xFF\xFEk\0:\0\xE9\0"sv), "k:é");
  EXPECT_EQ(decode("\xFE\xFF\0k\0:\0\xE9"sv), "k:é");
  EXPECT_EQ(decode("# caf\xE9\nk"), "# caf\uFFFD\nk");
  EXPECT_EQ(decode(""), "");
}

TEST(Unicode, KeepsUsersTextFromSteeringATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n\u009b"), R"(a\u001b[2J\n\u009b)");
  EXPECT_EQ(quote(std::string(500, 'x')).size(), 165U);
  EXPECT_EQ(display_width("a日本"), 5U);
}

TEST(Suggest, FindsSlipsButNotOtherWords) {
  constexpr std::array words = {"environment", "region", "sync-wave", "env"};
  EXPECT_EQ(closest("enviroment", words), "environment");
  EXPECT_EQ(closest("regoin", words), "region");
  EXPECT_EQ(closest("syncWave", words), "sync-wave");
  EXPECT_EQ(closest("zone", words), std::nullopt);
}

TEST(Time, ReadsRfc3339) {
  EXPECT_EQ(format_time(parse_time("2026-03-01T00:30:00.25+01:00").value()), "2026-02-28T23:30:00Z");
  for (const auto* bad : {"true", "2026-02-30T00:00:00Z", "2026-01-01 00:00:00Z", "2026-01-01T00:00:00"}) {
    EXPECT_EQ(parse_time(bad), std::nullopt) << bad;
  }
}

TEST(Time, ReadsGoDurations) {
  EXPECT_EQ(parse_duration("1h30m"), std::chrono::minutes{90});
  EXPECT_EQ(parse_duration("-1.5s"), std::chrono::milliseconds{-1500});
  EXPECT_EQ(parse_duration("1.9ns"), std::chrono::nanoseconds{1});
  EXPECT_EQ(parse_duration("-9223372036854775808ns"), std::chrono::nanoseconds::min());
  for (const auto* bad : {"", "5", "1d", "s", "1..s", "1h 1m", "9999999h", "9223372036854775808ns"})
    EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
}

TEST(Base64, RoundTripsAndRefusesOtherText) {
  EXPECT_EQ(base64_encode("north"), "bm9ydGg=");
  EXPECT_EQ(base64_decode("bm9y\ndGg=\n"), "north");
  for (const std::string bytes : {"", "a", "ab", "abc", "\xFF\xFE"})
    EXPECT_EQ(base64_decode(base64_encode(bytes)), bytes);
  for (const auto* bad : {"north", "bm9y*Gg=", "b===", "bm==dGg=", "bm=y", "====", "    bm9y", "bm9y----"})
    EXPECT_EQ(base64_decode(bad), std::nullopt) << bad;
}

TEST(Unicode, TellsPrintableAsciiAtEveryOffset) {
  for (int byte = 0; byte < 256; ++byte) {
    for (std::size_t at = 0; at < 19; ++at) {
      std::string text = " ~ ~ ~ ~ ~ ~ ~ ~ ~ ";
      text[at] = static_cast<char>(byte);
      EXPECT_EQ(is_printable_ascii(text), byte >= ' ' && byte <= '~') << byte << " at " << at;
    }
  }
}

}  // namespace
}  // namespace appset::text
