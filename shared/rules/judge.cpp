#include "rules/judge.hpp"

#include <algorithm>

#include "model/keys.hpp"
#include "rules/table.hpp"
#include "text/strings.hpp"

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

}  // namespace

Verdict judge(const model::Object& object, const Context& context, model::Standing standing) {
  Verdict verdict;
  const Subject subject(object, context, standing);
  for (const auto& rule : all_rules()) {
    Problems problems;
    if (applies(rule, subject)) rule.check(subject, problems);
    for (auto& problem : problems) {
      const auto path =
          path_to(object.root(), *problem.at.value).value_or(document::Path{}) / problem.at.below;
      verdict.findings.push_back({std::string(rule.name), rule.severity, false, problem.message,
                                  std::string(rule.remedy), object.key(), path, object.source(),
                                  span_of(object.root(), path)});
    }
  }
  return verdict;
}

}  // namespace appset::rules
