#include "rules/engine/rule_cache.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "rules/engine/table.hpp"
#include "tests/core/rules/helpers.hpp"

namespace appset::rules {
namespace {

using document::Value;
using testing::HasSubstr;

// An Application with nothing but what the check says that it depends on.
Value reduced(const Value& application, const ApplicationCheck& check) {
  auto kept = Value::map({{"apiVersion", application["apiVersion"]}, {"kind", "Application"}});
  kept.set("spec", Value::map());
  for (const auto index : check.dependencies) {
    const auto& dependency = all_dependencies()[index];
    const auto* value = find(application, dependency.path);
    if (!value) continue;
    auto* place = &kept;
    for (const auto& step : dependency.path.steps()) place = &place->edit(std::get<std::string>(step));
    if (!dependency.keys_only) {
      *place = *value;
      continue;
    }
    for (const auto& member : value->members()) place->set(member.key, "anything");
  }
  return kept;
}

std::vector<std::string> messages_of(const ApplicationCheck& check, const Value& root, const Subject& set) {
  const auto application = model::Object::borrowing(root);
  Problems problems;
  check.check(Subject(application, set, {.number = 2}), problems);
  std::vector<std::string> messages;
  for (const auto& problem : problems) messages.push_back(problem.message + problem.remedy);
  return messages;
}

TEST(RuleCache, RulesReadOnlyWhatTheyDependOn) {
  const policy::Policy policy;
  const auto set_object = completed("kind: ApplicationSet").back();
  std::size_t problems = 0;
  for (const auto& source : all_rules()) {
    if (source.scope != Scope::everything && source.scope != Scope::applications) continue;
    for (const auto example : {source.bad, source.good}) {
      const auto objects = completed(example);
      const auto world = model::World::from_files(objects);
      const Context context{world, policy};
      const Subject set(*set_object, context, model::Completeness::whole);
      const auto& last = *objects.back();
      auto application = last.role() == model::Role::application_set ? last.spec()["template"] : last.root();
      application.set("apiVersion", "argoproj.io/v1alpha1");
      application.set("kind", "Application");
      if (!application.find("spec")) application.set("spec", Value::map());
      for (const auto& check : application_checks()) {
        if (check.dependencies.empty()) continue;
        const auto messages = messages_of(check, application, set);
        EXPECT_EQ(messages_of(check, reduced(application, check), set), messages) << check.rule->name << "\n"
                                                                                  << example;
        problems += messages.size();
      }
    }
  }
  EXPECT_GT(problems, 12U);
}

std::string findings_for(std::string_view generators, std::string_view rest) {
  return summary_of(
      findings_on(fmt::format("kind: ApplicationSet\nspec:\n  generators: {}\n  {}", generators, rest)));
}

TEST(RuleCache, CountsEveryApplicationForAProblemThatDoesNotVary) {
  EXPECT_THAT(findings_for(
                  "[{list: {elements: [{n1: a}, {n1: b}]}}, {list: {elements: [{n1: c}, {n1: d}, {n1: e}]}}]",
                  "template: {metadata: {name: '{{.n1}}', annotations: {argocd.argoproj.io/sync-wave: '{{len "
                  ".n1}}'}}}"),
              HasSubstr(R"(with no sync (5 Applications: "a", "b", "c" and 2 more))"));
}

TEST(RuleCache, JudgesAgainWhatVaries) {
  constexpr std::string_view rest =
      "template: {metadata: {name: '{{.id}}'}, spec: {syncPolicy: {syncOptions: ['{{.option}}']}}}";
  EXPECT_THAT(findings_for("[{list: {elements: [{id: a, option: Prune=false}, {id: b, option: Prune=false}, "
                           "{id: c, option: bad}]}}]",
                           rest),
              HasSubstr(R"(ignores it (1 Application: "c"))"));
  EXPECT_THAT(
      findings_for(
          "[{list: {elements: [{id: a, option: bad}, {id: b, option: Prune=false}, {id: c, option: bad}]}}]",
          rest),
      HasSubstr(R"(ignores it (2 Applications: "a" and "c"))"));
}

TEST(RuleCache, CountsALaterProblemThatRepeats) {
  EXPECT_THAT(
      findings_for(
          "[{list: {elements: [{id: a, option: Prune=false}, {id: b, option: bad}, "
          "{id: c, option: Replace=true}, {id: d, option: bad}, {id: e, option: Replace=true}]}}]",
          "template: {metadata: {name: '{{.id}}'}, spec: {syncPolicy: {syncOptions: ['{{.option}}']}}}"),
      HasSubstr(R"(ignores it (2 Applications: "b" and "d"))"));
}

TEST(RuleCache, JudgesHundredsOfValues) {
  std::string elements;
  for (int row = 0; row < 600; ++row)
    elements += fmt::format("{{id: a{}, server: 'https://{}.example.com'}}, ", row, row / 2);
  EXPECT_THAT(
      findings_for(fmt::format("[{{list: {{elements: [{}{{id: last, server: 'no url'}}]}}}}]", elements),
                   "template: {metadata: {name: '{{.id}}'}, spec: {destination: {server: '{{.server}}'}}}"),
      HasSubstr(R"(finds no such cluster (1 Application: "last"))"));
}

TEST(RuleCache, JudgesEachPairOfAMatrix) {
  EXPECT_THAT(summary_of(findings_on(R"(kind: AppProject
spec:
  destinations: [{server: 'https://a', namespace: '*'}, {server: '*', namespace: one}]
---
kind: ApplicationSet
spec:
  generators:
    - matrix:
        generators:
          - list: {elements: [{host: a}, {host: b}]}
          - list: {elements: [{ns: one, id: x}, {ns: two, id: x}, {ns: two, id: z}]}
  template:
    metadata: {name: '{{.host}}-{{.ns}}-{{.id}}'}
    spec: {destination: {server: 'https://{{.host}}', namespace: '{{.ns}}'}}
)")),
              HasSubstr(R"((2 Applications: "b-two-x" and "b-two-z"))"));
}

TEST(RuleCache, JudgesAFieldThatOneRowLeavesEmpty) {
  EXPECT_THAT(
      findings_for(
          "[{list: {elements: [{id: a, to: 'https://a'}, {id: b, to: ''}, {id: c, to: 'https://a'}]}}]",
          "template: {metadata: {name: '{{.id}}'}, spec: {destination: {server: '{{.to}}'}}}"),
      HasSubstr(R"((1 Application: "b"))"));
}

TEST(RuleCache, JudgesWhatAPatchAddsToOneApplication) {
  EXPECT_THAT(findings_for("[{list: {elements: [{id: a}, {id: b}, {id: c}]}}]",
                           "template: {metadata: {name: '{{.id}}'}}\n  templatePatch: '{{if eq .id "
                           "\"b\"}}spec: {syncPolicy: {syncOptions: [bad]}}{{end}}'"),
              HasSubstr(R"(ignores it (1 Application: "b"))"));
}

}  // namespace
}  // namespace appset::rules
