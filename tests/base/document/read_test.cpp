#include "document/read.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/field_mask.hpp"
#include "document/write.hpp"

namespace appset::document {
namespace {

using testing::HasSubstr;

std::string as_json(std::string_view yaml) {
  return to_json(read_yaml(yaml));
}

ReadError only_error(std::string_view text, const Limits& limits = {}) {
  const auto stream = read_stream(text, limits);
  EXPECT_EQ(stream.errors.size(), 1U);
  return stream.errors.at(0);
}

TEST(ReadYaml, ResolvesScalarsAsKubernetesDoes) {
  EXPECT_EQ(as_json("[y, No, on, OFF, tRue, ~, null, '', 'on']"),
            R"([true,false,true,false,"tRue",null,null,"","on"])");
  EXPECT_EQ(as_json("[0755, 0o17, 0x1F, 0b101, 1_000, 089, 1e3, .5, 5., -0]"),
            "[493,15,31,5,1000,89,1000,0.5,5,0]");
  EXPECT_EQ(as_json("['12:30', 2026-01-01, 12e4567, 1.2.3, 0x, -]"),
            R"(["12:30","2026-01-01","12e4567","1.2.3","0x","-"])");
  EXPECT_EQ(as_json("{on: 1, n: 2, 010: 3, 1.10: 4}"), R"({"true":1,"false":2,"8":3,"1.1":4})");
  EXPECT_EQ(as_json("[!!str 1, !!int '2', !custom 3, !!binary aGk=]"), R"(["1",2,"3","hi"])");
}

TEST(ReadJson, SpansEachTokenAsItWasWritten) {
  const std::vector<std::string_view> tokens = {R"("")",       R"("a\\")", R"("\"\\\"")", R"("\u0041\n\"x")",
                                                R"("\ud800")", "-1.50e1",  "12",          "true",
                                                "false",       "null",     "[ ]",         R"({"\\" : 1})"};
  const auto json = fmt::format("[{}]", fmt::join(tokens, " , "));
  const auto list = read_json(json);
  std::vector<std::string> spanned;
  for (const auto& item : list.items()) {
    const auto& [begin, end] = item.span();
    spanned.push_back(json.substr(begin.column - 1, end.column - begin.column));
  }
  EXPECT_THAT(spanned, testing::ElementsAreArray(tokens));
  EXPECT_EQ(list.item(3), "A\n\"x");
}

TEST(ReadJson, KeepsOnlyWhatItsFieldMaskWants) {
  FieldMask field_mask;
  field_mask.add("items.name");
  field_mask.add("whole");
  const auto sifted = [&](std::string_view json) { return to_json(read_json(json, field_mask, {})); };
  EXPECT_EQ(sifted(R"({"a": [{"name": 1}], "items": [{"name": [1], "b": {}}, 2, [{"c": 3}], {"d": 4}, 5],
                       "e": "\"}", "whole": {"f": [{"g": null}]}, "h": 6})"),
            R"({"items":[{"name":[1]},2,[{}],{},5],"whole":{"f":[{"g":null}]}})");
  EXPECT_THROW(sifted(R"({"unwanted": [1,]})"), ReadError);
  EXPECT_NO_THROW(read_json(R"({"unwanted": [[]]})", field_mask, {.depth = 3}));
  EXPECT_THROW(read_json(R"({"unwanted": [[[]]]})", field_mask, {.depth = 3}), ReadError);
}

TEST(ReadJson, MasksOtherKeysByAStar) {
  FieldMask field_mask;
  field_mask.add("status.phase");
  field_mask.add("*");
  EXPECT_EQ(to_json(read_json(R"({"a": {"b": 1}, "status": {"c": 2, "phase": 3}, "*": 4})", field_mask, {})),
            R"({"a":{"b":1},"status":{"phase":3},"*":4})");
}

TEST(ReadJson, SpansWhatFollowsOmittedAndPackedValues) {
  FieldMask field_mask;
  field_mask.add("gone").omits = true;
  field_mask.add("packed").packs = true;
  field_mask.add("*");
  const std::string_view json =
      R"({"gone":[true,null,-1,"]\"[",{"\\":false}],"packed":{"a": "}"},"k\u0065pt":false,"last":12})";
  const auto value = read_json(json, field_mask, {});
  EXPECT_EQ(to_json(value), R"({"packed":"{\"a\": \"}\"}","kept":false,"last":12})");
  const auto text_of = [&](Span span) {
    return json.substr(span.begin.column - 1, span.end.column - span.begin.column);
  };
  EXPECT_EQ(text_of(value.member("kept")->key_span), R"("k\u0065pt")");
  EXPECT_EQ(text_of(value["kept"].span()), "false");
  EXPECT_EQ(text_of(value["last"].span()), "12");
}

TEST(ReadJson, ReadsLongStringsWithEscapes) {
  std::string text;
  for (int line = 0; line < 5000; ++line) text += fmt::format("\"é{}\"\\\n", line);
  const auto written = Value::map({{text, text}, {"next", "plain"}});
  EXPECT_EQ(read_json(to_json(written)), written);
}

TEST(ReadJson, ReadsNumbersExactly) {
  EXPECT_EQ(read_json("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(read_json(" 18446744073709551615").number(), 18446744073709551615.0);
  EXPECT_EQ(read_json("2.2250738585072011e-308").number(), 2.2250738585072011e-308);
  EXPECT_EQ(read_json("0.1234567890123456789012345").number(), 0.1234567890123456789012345);
  EXPECT_THROW(read_json("[1e309]"), ReadError);
}

TEST(ReadJson, SaysWhatIsMissingAndWhere) {
  const auto fault_in = [](std::string_view json) {
    try {
      read_json(json);
    } catch (const ReadError& error) {
      return fmt::format("{}:{} {}", error.position().line, error.position().column, error.what());
    }
    return std::string();
  };
  EXPECT_EQ(fault_in("{\"a\": 1\n \"b\": 2}"),
            "2:2 not valid JSON: missing a comma or '}' after an object member");
  EXPECT_EQ(fault_in("{} {\"a\" 1}"), "1:9 not valid JSON: missing a colon after a name of object member");
  EXPECT_THAT(fault_in("\"a string that is long enough\x1f to be read in blocks\""),
              HasSubstr("not valid JSON"));
}

TEST(ReadYaml, RefusesWhatJsonCannotHold) {
  EXPECT_THAT(only_error("a: .inf").what(), HasSubstr(".inf"));
  EXPECT_THAT(only_error("name: {{ name }}").what(), HasSubstr("needs quotes"));
  EXPECT_THAT(only_error("~: 1").what(), HasSubstr("a key is null"));
  EXPECT_THAT(only_error("a: &self [*self]").what(), HasSubstr("no anchor"));
}

TEST(ReadYaml, MergesInTheOrderWritten) {
  const auto root = read_yaml(R"(
a: &a {k: a, only_a: 1}
b: &b {k: b, only_b: 2}
before: {k: own, <<: *a}
after: {<<: *a, k: own}
several: {<<: [*a, *b]}
quoted: {'<<': 1}
)");
  EXPECT_EQ(root["before"]["k"], "a");
  EXPECT_EQ(root["after"]["k"], "own");
  EXPECT_EQ(root["several"], read_yaml("{k: a, only_a: 1, only_b: 2}"));
  EXPECT_EQ(root["quoted"]["<<"], 1);
}

TEST(ReadStream, ReportsDuplicateKeysButNotOverriddenMerges) {
  const auto stream = read_stream("a: &a {k: 1}\nb: {<<: *a, k: 2}\nc:\n- x\n- k: 1\n  k: 2\n");
  const auto& [root, duplicates] = stream.documents.at(0);
  ASSERT_EQ(duplicates.size(), 1U);
  EXPECT_EQ(duplicates[0].path.dotted(), "c[1].k");
  EXPECT_EQ(duplicates[0].earlier.begin, (Position{5, 3}));
  EXPECT_EQ(duplicates[0].later.begin, (Position{6, 3}));
  EXPECT_EQ(root["c"].item(1), Value::map({{"k", 2}}));
  EXPECT_EQ(read_stream(R"({"k": 1, "k": 2})").documents.at(0).duplicate_keys.size(), 1U);
}

TEST(ReadStream, DropsEmptyDocumentsAndReadsOnPastABrokenOne) {
  const auto stream = read_stream("---\r\n# none\r\n--- # one\r\na: 1\r\n---\r\nb: [\r\n---\r\nc: 3\r\n---");
  ASSERT_EQ(stream.documents.size(), 2U);
  EXPECT_EQ(stream.documents[1].root["c"].span().begin, (Position{8, 4}));
  ASSERT_EQ(stream.errors.size(), 1U);
  EXPECT_EQ(stream.errors[0].position().line, 7U);
}

TEST(ReadStream, AcceptsAByteOrderMarkBeforeALaterDocument) {
  EXPECT_EQ(read_stream("a: 1\n---\n\xEF\xBB\xBFk: 2\n").documents.at(1).root["k"], 2);
}

TEST(ReadStream, ReadsJsonStreamsWithPositions) {
  const auto stream = read_stream("{\"é\": [1, \"x\"],\n\t\"b\": {}}\n{\"c\": 1.5e3}");
  ASSERT_EQ(stream.documents.size(), 2U);
  const auto& first = stream.documents[0].root;
  EXPECT_EQ(first["é"].item(1).span(), (Span{{1, 11}, {1, 14}}));
  EXPECT_EQ(first.member("b")->key_span, (Span{{2, 2}, {2, 5}}));
  EXPECT_EQ(first["b"].span(), (Span{{2, 7}, {2, 9}}));
  EXPECT_EQ(stream.documents[1].root["c"], 1500);
}

TEST(ReadStream, TakesABraceForYamlWhenItIsNotJson) {
  EXPECT_EQ(read_stream("{a: 1}\n---\nb: 2\n").documents.size(), 2U);
  EXPECT_EQ(read_stream("{\"a\": 1}\n---\n{\"b\": 2}\n").documents.size(), 2U);
  const auto error = only_error("{\"a\": 1\n \"b\": 2}");
  EXPECT_THAT(error.what(), HasSubstr("not valid JSON"));
  EXPECT_EQ(error.position().line, 2U);
}

TEST(ReadStream, NamesTheLineOfAControlCharacter) {
  EXPECT_EQ(only_error("a: 1\nb: \x01\n").position(), (Position{2, 4}));
}

TEST(Limits, RefuseDeepNestingInBothFormats) {
  EXPECT_EQ(only_error("a: " + std::string(1'000'000, '[')).cause(), ReadError::Cause::limit);
  EXPECT_EQ(only_error("{\"a\":" + std::string(1'000'000, '[')).cause(), ReadError::Cause::limit);
  EXPECT_EQ(only_error("a: &a [[[1]]]\nb: [[*a]]", {.depth = 5}).cause(), ReadError::Cause::limit);
}

TEST(Limits, RefuseAnAliasBombAndAnOversizedText) {
  std::string bomb = "a0: &a0 [x]\n";
  for (int level = 1; level < 40; ++level)
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  EXPECT_THAT(only_error(bomb, {.alias_bytes = 1U << 20U}).what(), HasSubstr("aliases"));
  EXPECT_THAT(only_error("a: 1234", {.bytes = 4}).what(), HasSubstr("larger than"));
}

TEST(ReadJson, ReadsHalfASurrogatePairAsGoDoes) {
  EXPECT_EQ(read_json(R"("\ud83d\ude00 \ud800 \uDC00 \\ud800")"), "😀 \uFFFD \uFFFD \\ud800");
}

TEST(ReadJson, TakesExactlyOneValue) {
  EXPECT_EQ(read_json(" 9007199254740993 ").integer(), 9007199254740993);
  for (const auto* bad : {"", "{} {}", "{a: 1}", "1e999", "[1,]"})
    EXPECT_THROW(read_json(bad), ReadError) << bad;
}

TEST(Write, AKeyThatLooksLikeAMergeStaysAKey) {
  const auto value = read_json(R"({"<<": {"a": "<<"}})");
  EXPECT_EQ(read_yaml(to_yaml(value)), value);
}

}  // namespace
}  // namespace appset::document
