#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "files/io.hpp"
#include "tests/plugin/run.hpp"

namespace appset::plugin {
namespace {

using testing::HasSubstr;

TEST(CommandLine, ExitsWithTwoOnWrongUsage) {
  for (const auto& arguments : std::vector<std::vector<std::string>>{{},
                                                                     {"valdate"},
                                                                     {"validate", "--bogus"},
                                                                     {"validate", "-o", "xml"},
                                                                     {"explain"},
                                                                     {"validate", "-f", "absent.yaml"}}) {
    const auto outcome = appset(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
}

TEST(CommandLine, NamesTheWordThatIsWrong) {
  EXPECT_THAT(appset({"valdate"}).err, HasSubstr(R"(unknown command "valdate"; did you mean "validate"?)"));
  EXPECT_THAT(appset({"rollout", "staus", "shop"}).err, HasSubstr(R"(did you mean "status"?)"));
  EXPECT_THAT(appset({"tree", "--unhealty=true"}).err,
              HasSubstr(R"(unknown flag "--unhealty"; did you mean "--unhealthy"?)"));
  EXPECT_THAT(appset({"diff", "old.yaml", "new.yaml"}).err, HasSubstr(R"(unexpected argument "old.yaml")"));
  EXPECT_THAT(appset({"-n", "argocd", "list"}).err, HasSubstr(R"(write "-n" after "list")"));
  EXPECT_THAT(appset({"diff", "--from", "examples/guestbook.yaml", "-f", "examples/guestbook.yaml",
                      "--from-repo", "x"})
                  .err,
              HasSubstr("--from-repo takes URL=DIR"));
}

TEST(CommandLine, DropsNoFlagThatStandsBeforeASubcommand) {
  for (const std::string flag : {"--context", "--filename"}) {
    const auto outcome = appset({"churn", flag, "prod", "explain", "old.yaml", "new.yaml"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("write \"" + flag + "\" after \"explain\""));
  }
}

TEST(CommandLine, PrintsHelpAsAResult) {
  const auto outcome = appset({"validate", "--help"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("--filename"));
  EXPECT_THAT(outcome.out, HasSubstr("--fail-on {error,warning,note,never}=error"));
}

TEST(Explain, GivesBothExamplesOrSuggestsAName) {
  EXPECT_THAT(appset({"explain", "duplicate-key"}).out, AllOf(HasSubstr("Bad:"), HasSubstr("Good:")));
  EXPECT_THAT(appset({"explain", "duplicate-keys"}).err, HasSubstr("did you mean \"duplicate-key\"?"));
}

TEST(Rules, KeepTheirTextInMarkdown) {
  EXPECT_THAT(appset({"rules", "-o", "markdown"}).out,
              AllOf(HasSubstr(R"(prints \<no value>)"), HasSubstr(R"({{\`{{ text }}\`}})")));
}

TEST(Rules, AreDocumentedAsTheyStand) {
  EXPECT_TRUE(appset({"rules", "-o", "markdown"}).out == files::read_bytes("docs/reference/rules.md"))
      << "run: kubectl appset rules -o markdown > docs/reference/rules.md";
}

}  // namespace
}  // namespace appset::plugin
