#include "rules/table.hpp"

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/rules/helpers.hpp"

namespace appset::rules {
namespace {

using testing::Contains;
using testing::Field;
using testing::Not;

// An example may start with the policy that it needs.
std::vector<Finding> findings_in_example(std::string_view example) {
  constexpr std::string_view heading = "kind: Policy\n";
  if (!example.starts_with(heading)) return findings_on(example);
  const auto end = example.find("\n---\n");
  return findings_on(example.substr(end),
                     policy_from(std::string(example.substr(heading.size(), end - heading.size()))));
}

TEST(Table, DescribesEachRuleOnce) {
  std::set<std::string_view> names;
  for (const auto& rule : all_rules()) {
    EXPECT_TRUE(names.insert(rule.name).second) << rule.name;
    EXPECT_TRUE(rule.summary.ends_with('.') && rule.explanation.ends_with('.')) << rule.name;
    EXPECT_FALSE(rule.remedy.empty() || rule.remedy.ends_with('.')) << rule.name;
  }
}

TEST(Table, HasExamplesThatShowTheirRule) {
  for (const auto& rule : all_rules()) {
    const auto bad = findings_in_example(rule.bad);
    const auto good = findings_in_example(rule.good);
    EXPECT_THAT(bad, Contains(Field(&Finding::rule, rule.name))) << summary_of(bad);
    EXPECT_THAT(good, Not(Contains(Field(&Finding::severity, testing::Gt(Severity::note)))))
        << rule.name << ": " << summary_of(good);
  }
}

}  // namespace
}  // namespace appset::rules
