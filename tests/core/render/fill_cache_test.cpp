#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/write.hpp"
#include "render/filled_template.hpp"
#include "render/object_cursor.hpp"
#include "tests/core/render/helpers.hpp"

namespace appset::render {
namespace {

using testing::ElementsAre;

std::string list_of(const Strings& rows) {
  return fmt::format("{{list: {{elements: [{}]}}}}", fmt::join(rows, ", "));
}

Rendered with_path(const Strings& rows, std::string_view path, bool go = true) {
  return run({.generators = list_of(rows),
              .name = go ? "{{.id}}" : "{{id}}",
              .go = go,
              .spec = fmt::format("source: {{repoURL: r, path: '{}'}}", path)});
}

const document::Value& source_of(const Application& application) {
  return application.object()["spec"]["source"];
}

TEST(FillCache, GivesEachRowWhatItGivesAlone) {
  const Strings rows = {"{id: r0, a: x, b: xx, m: {k: '1'}}", "{id: r1, a: xx, b: x, m: {k: '2'}}",
                        "{id: r2, a: x, b: xx, m: {k: '3'}}", "{id: r3, a: '', b: xx, m: {k: '1'}}",
                        "{id: r4, b: xx, m: {k: '1'}}",       "{id: r5, a: null, b: xx, m: {k: '1'}}",
                        "{id: r6, a: 1, b: xx, m: {k: '1'}}", "{id: r7, a: '1', b: xx, m: {k: '1'}}"};
  for (const std::string_view path :
       {"{{.a}}/{{.b}}", "p{{typeOf .a}}", "{{.m.k}}", "{{with .m}}{{.k}}{{$.b}}{{end}}", "{{toJson .}}",
        "{{$row := $}}{{$row.id}}", R"({{index . "id"}})", "{{(.).id}}", R"(p{{hasKey . "a"}})",
        R"({{define "t"}}{{.id}}{{end}}{{template "t" .}})", "p{{if .a}}{{.b}}{{else}}{{.id}}{{end}}"}) {
    const auto together = with_path(rows, path);
    ASSERT_EQ(together.applications.size(), rows.size()) << path;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      EXPECT_EQ(document::to_json(together.applications[index].object()),
                document::to_json(with_path({rows[index]}, path).first()))
          << path;
    }
  }
}

TEST(FillCache, LetsRowsThatAgreeShareTheText) {
  for (const bool go : {true, false}) {
    const auto rendered =
        with_path({"{id: r0, a: x}", "{id: r1, a: z}", "{id: r2, a: x}"}, go ? "{{.a}}" : "{{a}}", go);
    const auto& applications = rendered.applications;
    ASSERT_EQ(applications.size(), 3U);
    EXPECT_EQ(source_of(applications[1])["path"].text(), "z");
    EXPECT_EQ(source_of(applications[2])["path"].text(), "x");
    const auto fields = applications[0].filled_template->fields();
    const auto path =
        std::ranges::find(fields, document::Path{"spec", "source", "path"}, &FilledTemplate::Field::path);
    ASSERT_NE(path, fields.end());
    EXPECT_EQ(path->text_count(), 2U);
  }
}

TEST(ObjectCursor, GivesEachApplicationsObject) {
  // An empty path is omitted, and a row with no keys is not rendered.
  const auto list = list_of({"{id: r0, a: x}", "{id: r1, a: ''}", "{id: r2, a: ''}",
                             "{id: r3, a: a-much-longer-path}", "{}", "{id: r4, a: x}", "{id: r5, a: x}"});
  const auto rendered =
      run({.generators = list + ", " + list,
           .name = "{{.id}}",
           .spec = "source: {repoURL: r, path: '{{.a}}', helm: {valueFiles: [v, '{{.a}}']}}"});
  ASSERT_EQ(rendered.applications.size(), 14U);
  ObjectCursor cursor;
  for (const auto& each : rendered.applications) {
    EXPECT_EQ(document::to_json(cursor.object_of(each)), document::to_json(each.object()));
    EXPECT_EQ(each.name(), each.object()["metadata"]["name"].text());
  }
  EXPECT_FALSE(source_of(rendered.applications[1]).find("path"));
  EXPECT_EQ(source_of(rendered.applications[3])["path"].text(), "a-much-longer-path");
}

TEST(FillCache, KeepsOneRowsPatchFromTheOthers) {
  const auto rendered =
      run({.generators = list_of({"{id: r0, a: x}", "{id: r1, a: x}", "{id: r2, a: x}"}),
           .name = "{{.id}}",
           .spec = "source: {repoURL: r, path: '{{.a}}'}",
           .set_spec = R"(templatePatch: '{{if eq .id "r1"}}spec: {source: {path: other}}{{end}}')"});
  Strings paths;
  for (const auto& each : rendered.applications) paths.emplace_back(source_of(each)["path"].text());
  EXPECT_THAT(paths, ElementsAre("x", "other", "x"));
}

TEST(FillCache, CountsRemarksAndUnknownsForEveryRow) {
  const Strings rows = {"{id: r0}", "{id: r1}", "{id: r2}"};
  const auto absent = with_path(rows, "{{.absent}}");
  ASSERT_EQ(absent.remarks.size(), 1U);
  EXPECT_THAT(absent.remarks.front().applications, ElementsAre(0, 1, 2));
  const auto random = with_path(rows, "{{randAlpha 3}}");
  ASSERT_EQ(random.applications.size(), 3U);
  for (const auto& each : random.applications) EXPECT_FALSE(each.knows({"spec", "source", "path"}));
}

TEST(FillCache, SavesNoBudget) {
  const auto steps_of = [](const Strings& rows) { return with_path(rows, "{{repeat 999 .a}}").steps; };
  EXPECT_EQ(steps_of({"{id: r0, a: x}", "{id: r1, a: x}"}), steps_of({"{id: r0, a: x}", "{id: r1, a: z}"}));
}

TEST(MatrixRow, IsWholeThoughItsHalvesAreShared) {
  const auto matrix = fmt::format("{{matrix: {{generators: [{}, {}]}}}}", list_of({"{a: l0}", "{a: l1}"}),
                                  list_of({"{b: r0}", "{b: r1}"}));
  EXPECT_THAT(run({.generators = matrix, .name = "{{range .}}{{.}}{{end}}-{{len .}}"}).names(),
              ElementsAre("l0r0-2", "l0r1-2", "l1r0-2", "l1r1-2"));
  const auto merge = fmt::format("{{merge: {{mergeKeys: [a, b], generators: [{}, {}]}}}}", matrix,
                                 list_of({"{a: l0, b: r1, c: x}"}));
  EXPECT_THAT(run({.generators = merge, .name = R"({{.a}}{{.b}}{{get . "c"}})"}).names(),
              ElementsAre("l0r0", "l0r1x", "l1r0", "l1r1"));
}

// The leak sanitizer fails it if the row still holds the map that it dropped.
TEST(MatrixRow, LetsGoOfWhatATemplateUnsets) {
  const auto list = list_of({"{a: l0, inner: {k: v}}"});
  const auto matrix = fmt::format("{{matrix: {{generators: [{}, {}]}}}}", list, list_of({"{b: r0}"}));
  for (const auto& generators : {list, matrix}) {
    EXPECT_THAT(run({.generators = generators,
                     .name = R"({{$in := .inner}}{{$_ := set $in "row" .}}{{$_ := unset . "inner"}}{{.a}})"})
                    .names(),
                ElementsAre("l0"));
  }
}

}  // namespace
}  // namespace appset::render
