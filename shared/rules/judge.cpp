#include "rules/judge.hpp"

#include <algorithm>

#include "rules/table.hpp"
#include "rules/tally.hpp"

namespace appset::rules {
namespace {

using model::Role;

bool applies(const Rule& rule, const Subject& subject) {
  switch (rule.scope) {
    case Scope::everything: return true;
    case Scope::written: return !subject.set;
    case Scope::applications: return subject.role() == Role::application;
    case Scope::sets: return subject.role() == Role::application_set;
    case Scope::projects: return subject.role() == Role::project;
    case Scope::cluster_secrets: return subject.role() == Role::cluster_secret;
    case Scope::settings: return subject.role() == Role::settings;
  }
  return false;
}

void run_rules(const Subject& subject, const std::function<void(const Rule&, Problems)>& report) {
  Problems problems;
  for (const auto& rule : all_rules()) {
    if (applies(rule, subject)) rule.check(subject, problems);
    if (!problems.empty()) report(rule, std::exchange(problems, {}));
  }
}

void judge_template(const Subject& subject, Tally& tally) {
  auto root = subject.spec()["template"];
  if (!root.is_map()) return;
  root.set("apiVersion", "argoproj.io/v1alpha1");
  root.set("kind", "Application");
  root.edit("metadata").erase("namespace");
  const model::Object application(std::move(root), subject.object.ns());
  const bool partial = !subject.spec()["templatePatch"].text().empty() ||
                       std::ranges::any_of(subject.generators, has_template);
  const Subject unrendered(application, subject.context, subject.standing,
                           {.set = &subject.object, .unrendered = true, .partial = partial});
  const auto trace = [](const document::Path& path) { return document::Path{"spec", "template"} / path; };
  run_rules(unrendered, [&](const Rule& rule, Problems problems) {
    tally.add(rule, std::move(problems), unrendered, trace, true);
  });
}

}  // namespace

Verdict judge(const model::Object& object, const Context& context, model::Standing standing) {
  const Subject subject(object, context, standing);
  Tally tally(subject);
  run_rules(subject, [&](const Rule& rule, Problems problems) { tally.add(rule, std::move(problems)); });
  if (object.role() == Role::application_set) judge_template(subject, tally);
  return {tally.findings(), {}};
}

}  // namespace appset::rules
