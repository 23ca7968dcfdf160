#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/write.hpp"
#include "tests/plugin/run.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/scratch.hpp"
#include "text/shell.hpp"

namespace appset::plugin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string set_over(const std::string& generator, const std::string& name = "shop-{{name}}",
                     const std::string& source = "path: '{{name}}'") {
  return "---\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: shop}\nspec:\n  "
         "generators: [" +
         generator + "]\n  template:\n    metadata: {name: '" + name +
         "'}\n    spec: {project: default, destination: {name: in-cluster}, source: {repoURL: r, " + source +
         "}}\n";
}

std::string rows(int first, int last) {
  std::string elements;
  for (int number = first; number <= last; ++number) elements += "{name: app" + std::to_string(number) + "},";
  return "{list: {elements: [" + elements + "]}}";
}

struct Diff : testing::Test {
  Outcome between(const std::string& before, const std::string& after,
                  const std::string& format = "text") const {
    return appset({"diff", "--from", scratch.write("before.yaml", before), "-f",
                   scratch.write("after.yaml", after), "-o", format, "--now=2026-01-31T12:00:00Z"});
  }
  void git(const std::string& arguments) const {
    const auto command = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false -C " +
                         text::shell_word(scratch.path()) + " " + arguments;
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): the test's own words.
  }

  support::Scratch scratch;
};

TEST_F(Diff, MatchesTheKeysOfWideValuesInAnyOrder) {
  std::string before = "gone: 1";
  std::string after = "new: 1";
  for (int number = 0; number < 100; ++number) {
    before += ", k" + std::to_string(number) + ": 1";
    after += ", k" + std::to_string(99 - number) + (number == 0 ? ": 2" : ": 1");
  }
  for (const std::string ignored :
       {"", "  ignoreApplicationDifferences: [{jsonPointers: [/spec/project]}]\n"}) {
    const auto set = [&](const std::string& values) {
      return set_over(rows(1, 1), "shop", "path: a, helm: {valuesObject: {" + values + "}}").append(ignored);
    };
    EXPECT_THAT(between(set(before), set(after)).out,
                HasSubstr("      spec.source.helm.valuesObject.gone: 1 -> (absent)\n"
                          "      spec.source.helm.valuesObject.k99: 1 -> 2\n"
                          "      spec.source.helm.valuesObject.new: (absent) -> 1\n\n"));
  }
}

TEST_F(Diff, ExitsByWhatItFinds) {
  const auto before = set_over(rows(1, 4));
  EXPECT_EQ(between(before, before).status, 0);
  EXPECT_EQ(between(before, set_over(rows(2, 4))).status, 1);
  EXPECT_EQ(between(before, set_over("{clusters: {}}")).status, 1);
  EXPECT_EQ(between(before, set_over("{matrix: {generators: []}}")).status, 1);
  EXPECT_EQ(between(before, set_over(rows(4, 4))).status, 3);
  EXPECT_EQ(between(before, "a: [").status, 2);
}

TEST_F(Diff, ShowsFieldsLinesAndARenameAsOne) {
  const auto with = [](const std::string& revision, const std::string& values) {
    return "path: '{{name}}', targetRevision: " + revision + ", helm: {values: \"a: 1\\n" + values + "\\n\"}";
  };
  EXPECT_EQ(between(set_over(rows(1, 2), "shop-{{name}}", with("v1", "b: 2")),
                    set_over(rows(2, 3), "shop-{{name}}", with("v2", "b: 3")))
                .out,
            R"(Losses
  - shop-app1 is deleted, and its workloads are destroyed

ApplicationSet argocd/shop
  - shop-app1 is deleted; workloads destroyed: it has the resources finalizer
      not built: the repository "r/" at "v1" is not in the input; pass --repo URL=DIR or --fetch
  + shop-app3
      not built: the repository "r/" at "v2" is not in the input; pass --repo URL=DIR or --fetch
  ~ shop-app2
      not built: the repository "r/" at "v2" is not in the input; pass --repo URL=DIR or --fetch
      spec.source.targetRevision: "v1" -> "v2"
      spec.source.helm.values:
        - b: 2
        + b: 3

Not checked
  ? the manifests of 3 Applications that could not be built in full

1 Application created, 1 changed, 1 deleted (1 with workloads destroyed)
)");
  EXPECT_THAT(between(set_over(rows(1, 1)), set_over(rows(1, 1), "{{name}}")).out,
              AllOf(HasSubstr("- shop-app1 is renamed to app1"), Not(HasSubstr("+ app1"))));
}

TEST_F(Diff, KnowsClustersIfEitherSideHasOne) {
  const auto set = set_over("{clusters: {}}");
  const auto json = between(support::cluster_secret("east") + set, set, "json").json()["sets"].item(0);
  EXPECT_EQ(to_json(json["deleted"]), R"(["shop-east"])");
  EXPECT_EQ(json["unknown"], false);
  EXPECT_EQ(between(set, set).status, 0);
}

TEST_F(Diff, GivesTheApprovalThatLiftsTheBlock) {
  const auto json = between(set_over(rows(1, 3)), set_over(rows(1, 0)), "json").json();
  EXPECT_EQ(json["sets"].item(0)["blocked"], true);
  auto approved = document::read_yaml(set_over(rows(1, 0)));
  approved.edit("metadata").set("annotations", json["approvals"].item(0)["annotations"]);
  EXPECT_EQ(between(set_over(rows(1, 3)), to_json(approved)).status, 1);
}

TEST_F(Diff, MarkdownFitsACommentAndKeepsTheLossesFirst) {
  const auto page =
      between(set_over(rows(1, 1500)), set_over(rows(3, 1500), "shop-{{name}}", "path: other"), "markdown")
          .out;
  EXPECT_LT(page.size(), 65'536U);
  EXPECT_THAT(page, AllOf(HasSubstr("1498 Applications changed, 2 deleted"),
                          HasSubstr("`shop-app1` and `shop-app2` are deleted"),
                          HasSubstr("and 1499 more: not built"), HasSubstr("Left out for length")));
}

TEST_F(Diff, UsersTextCannotLeaveItsFenceOrSteerTheTerminal) {
  const auto after = set_over(rows(1, 1), "shop-{{name}}", R"(helm: {values: "```\n\e[2J\n"})");
  const auto before = set_over(rows(1, 1), "shop-{{name}}", R"(helm: {values: "a\n"})");
  EXPECT_THAT(between(before, after, "markdown").out,
              AllOf(HasSubstr("````diff\n"), HasSubstr("+    ```\n"), Not(HasSubstr("\x1b"))));
}

TEST_F(Diff, ABrokenFileIsNotADeletedSet) {
  scratch.write("old/set.yaml", set_over(rows(1, 1)));
  scratch.write("new/set.yaml", set_over(rows(1, 1)) + "  ]");
  const auto outcome = appset({"diff", "--from", scratch.path() + "/old", "-f", scratch.path() + "/new"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("new/set.yaml"));
}

TEST_F(Diff, ABrokenFileStopsItOnlyIfTheSetMayBeThere) {
  scratch.write("old/set.yaml", set_over(rows(1, 1)));
  const auto status_with = [&](const std::string& before, const std::string& after) {
    scratch.write("old/broken.yaml", before);
    scratch.write("new/broken.yaml", after);
    const auto status = [&](const std::string& from, const std::string& to) {
      return appset({"diff", "--from", scratch.path() + from, "-f", scratch.path() + to}).status;
    };
    return std::pair(status("/old", "/new"), status("/new", "/old"));
  };
  const std::string broken = "apiVersion: v1\nkind: [\n";
  const auto judged = status_with("", "");
  EXPECT_EQ(judged, std::pair(1, 1));
  EXPECT_EQ(status_with(broken, broken), judged);
  EXPECT_EQ(status_with(broken,
                        "\xEF\xBB\xBF"
                        "apiVersion: v1\r\nkind: [\r\n"),
            judged);
  EXPECT_EQ(status_with("", broken), std::pair(2, 1));
  EXPECT_EQ(status_with(broken, broken + "more"), std::pair(2, 1));
  EXPECT_EQ(status_with(broken + "shop", broken + "shop"), std::pair(2, 1));
}

TEST_F(Diff, ComparesWithARevisionGitGeneratorsIncluded) {
  const auto file =
      scratch.write("sets/shop.yaml", set_over("{git: {repoURL: 'https://git.example.com/a.git', revision: "
                                               "HEAD, directories: [{path: 'apps/*'}]}}",
                                               "{{path.basename}}", "path: '{{path}}'"));
  scratch.write("apps/web/a.txt", "");
  scratch.write("apps/db/a.txt", "");
  git("init -q");
  git("remote add origin https://git.example.com/a.git");
  git("add -A");
  git("commit -qm first");
  const auto since = [](const std::string& revision, const std::string& path) {
    return appset({"diff", "--from-rev", revision, "-f", path, "-o", "json"});
  };
  EXPECT_EQ(since("HEAD", scratch.path()).status, 0);
  EXPECT_EQ(since("nowhere", file).status, 2);
  EXPECT_EQ(since("HEAD", file + "x").status, 2);

  std::filesystem::remove_all(scratch.path() + "/apps/db");
  for (const auto& path : {file, scratch.path() + "/sets/"}) {
    EXPECT_EQ(to_json(since("HEAD", path).json()["sets"].item(0)["deleted"]), R"(["db"])");
  }
  std::filesystem::remove(file);
  EXPECT_EQ(to_json(since("HEAD", file).json()["sets"].item(0)["deleted"]), R"(["db","web"])");
}

}  // namespace
}  // namespace appset::plugin
