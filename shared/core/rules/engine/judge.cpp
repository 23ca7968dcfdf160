#include "rules/engine/judge.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "render/render.hpp"
#include "rules/engine/finding_collector.hpp"
#include "rules/engine/path_index.hpp"
#include "rules/engine/redaction.hpp"
#include "rules/engine/rendered.hpp"
#include "rules/engine/rule_cache.hpp"
#include "rules/engine/scope.hpp"
#include "rules/engine/table.hpp"
#include "rules/engine/unchecked_restrictions.hpp"
#include "text/unicode.hpp"

namespace appset::rules {
namespace {

using document::Path;
using model::Role;
using render::Outcome;

constexpr std::size_t most_checkpoints_past_limit = 10'000;

// The last reported problem takes over the breaches of those past the limit. Otherwise an update could add a
// breach among them unnoticed.
void fold_surplus(Problems& problems) {
  if (problems.size() <= most_problems) return;
  auto& offences = problems[most_problems - 1].offences;
  for (auto& problem : std::span(problems).subspan(most_problems))
    std::ranges::move(problem.offences, std::back_inserter(offences));
}

template <typename Report>
void run_rules(const Subject& subject, const Report& report) {
  Problems problems;
  for (const auto* rule : rules_for(subject.role(), subject.set != nullptr)) {
    if (subject.number == 0) subject.context.checkpoint();
    rule->check(subject, problems);
    if (problems.empty()) continue;
    fold_surplus(problems);
    report(*rule, std::exchange(problems, {}));
  }
}

Problems capped(Problems problems, Severity at_most) {
  for (auto& problem : problems) problem.at_most = std::min(problem.at_most, at_most);
  return problems;
}

void judge_written(const Subject& subject, FindingCollector& collector) {
  run_rules(subject, [&](const Rule& rule, Problems problems) {
    // An overlay may yet make a kustomize base comply.
    const auto at_most = rule.is_restriction ? subject.worst_if_provisional() : Severity::error;
    collector.add(rule, capped(std::move(problems), at_most));
  });
}

// What is wrong with the template's own text is wrong whatever the generators give.
void judge_template(const Subject& set, FindingCollector& collector) {
  auto root = set.spec()["template"];
  if (!root.is_map()) return;
  root.set("apiVersion", "argoproj.io/v1alpha1");
  root.set("kind", "Application");
  root.edit("metadata").erase("namespace");
  const model::Object object(std::move(root), set.object.ns());
  const bool partial =
      !set.spec()["templatePatch"].text().empty() || std::ranges::any_of(set.generators, has_template);
  const Subject application(object, set, {.unrendered = true, .partial = partial});
  const bool unused = set.rendered->outcome() == Outcome::rendered && set.rendered->applications.empty();
  const auto trace = [](const Path& path) { return Path{"spec", "template"} / path; };
  const auto at_most = partial || unused ? Severity::warning : Severity::error;
  run_rules(application, [&](const Rule& rule, Problems problems) {
    collector.add(rule, capped(std::move(problems), at_most), application, trace, true);
  });
}

// A patch that could not be rendered may overwrite what the template got wrong.
void excuse_unknown_fields(const render::Application& generated, Problems& problems) {
  PathIndex paths(generated.object);
  for (auto& problem : problems) {
    const auto path = paths.path_to(*problem.at.value).value_or(Path()) / problem.at.below;
    if (!generated.knows(path)) problem.at_most = std::min(problem.at_most, Severity::warning);
  }
}

class ApplicationJudge {
 public:
  ApplicationJudge(const Subject& set, FindingCollector& collector)
      : set_(set), collector_(collector), self_contained_(made_of_lists(set.generators)) {}

  void judge(const render::Application& generated, std::size_t number) {
    const auto object = model::Object::borrowing(generated.object);
    const bool in_doubt = !generated.unknown_fields.empty();
    const Subject application(object, set_, {.number = number, .unrendered = in_doubt, .partial = in_doubt});
    if (in_doubt || object.role() != Role::application) {
      run_rules(application, [&](const Rule& rule, Problems problems) {
        if (in_doubt && set_.spec().find("templatePatch")) excuse_unknown_fields(generated, problems);
        report(rule, std::move(problems), application, generated);
      });
    } else {
      run_uncached_rules(application, generated);
    }
  }

 private:
  void run_uncached_rules(const Subject& application, const render::Application& generated) {
    for (auto* entry : cache_.advance(generated)) {
      const auto* rule = entry->rule;
      if (const auto* causes = cache_.find(*entry);
          causes && (causes->empty() || !collector_.is_full(*rule))) {
        if (!causes->empty()) collector_.repeat(*causes, application);
        continue;
      }
      Problems problems;
      rule->check(application, problems);
      fold_surplus(problems);
      cache_.store(*entry, problems.empty() ? RuleCache::Causes()
                                            : report(*rule, std::move(problems), application, generated));
    }
  }

  RuleCache::Causes report(const Rule& rule, Problems problems, const Subject& application,
                           const render::Application& generated) {
    const auto trace = [&](const Path& path) { return origin_of(set_.object, generated, path); };
    return collector_.add(rule, capped(std::move(problems), set_.worst_if_provisional()), application, trace,
                          self_contained_.at(generated.generator_index));
  }

  const Subject& set_;
  FindingCollector& collector_;
  std::vector<bool> self_contained_;
  RuleCache cache_;
};

void judge_applications(const Subject& set, FindingCollector& collector) {
  ApplicationJudge judge(set, collector);
  std::size_t number = 0;
  for (const auto& generated : set.rendered->applications) {
    set.context.checkpoint();
    judge.judge(generated, ++number);
  }
  if (number > 0 && set.rendered->outcome() == Outcome::rendered) collector.drop_unconfirmed();
}

// Most failures have a rule that says more. This reports the others, so that none is missed.
void report_unexplained_failure(const Subject& set, FindingCollector& collector) {
  const auto& failures = set.rendered->failures;
  if (failures.empty() || collector.has_error() || !set.is_complete()) return;
  if (failures.front().kind == render::Failure::Kind::missing_project) return;
  collector.add(*find_rule("generation-failure"), {problem_from(set, failures.front())});
}

Verdict judge_set(const model::Object& object, const Context& context, model::Completeness completeness) {
  const auto rendered = context.render(object);
  const Subject set(object, context, completeness, &rendered);
  FindingCollector collector(set);
  judge_written(set, collector);
  judge_template(set, collector);
  judge_applications(set, collector);
  report_unexplained_failure(set, collector);
  Verdict verdict{collector.findings(), collector.unchecked()};
  for (const auto& unknown : rendered.unknowns) {
    verdict.unchecked.push_back(
        text::printable(fmt::format("ApplicationSet {}/{}, {}: {}", object.ns(), object.name(),
                                    unknown.place.path.dotted(), unknown.reason)));
  }
  mask_credentials(verdict.unchecked, set);
  return verdict;
}

void run_restrictions(const Subject& subject, FindingCollector& collector) {
  for (const auto* rule : rules_for(subject.role(), /*is_generated=*/false)) {
    if (!rule->is_restriction) continue;
    Problems problems;
    rule->check(subject, problems);
    fold_surplus(problems);
    collector.add(*rule, std::move(problems));
  }
}

Verdict judge_text(const model::Object& object, const Context& context, std::string_view cause) {
  const render::Result stopped{
      .unknowns = {{render::Unknown::Kind::budget, {Path{"spec"}}, std::string(cause)}}};
  const bool is_set = object.role() == Role::application_set;
  const Subject subject(object, context, model::Completeness::whole, is_set ? &stopped : nullptr);
  FindingCollector collector(subject);
  run_restrictions(subject, collector);
  if (!is_set) collector.add(*find_rule(too_large_rule), {too_large(subject, {}, cause)});
  return {collector.findings(), {std::string(cause)}};
}

}  // namespace

Verdict judge(const model::Object& object, const Context& context, model::Completeness completeness) {
  if (object.role() == Role::application_set) return judge_set(object, context, completeness);
  const Subject subject(object, context, completeness);
  FindingCollector collector(subject);
  judge_written(subject, collector);
  return {collector.findings(), collector.unchecked()};
}

Verdict judge_restrictions(const model::Object& object, const Context& context,
                           const render::Result* rendering) {
  const Subject subject(object, context, model::Completeness::whole, rendering);
  FindingCollector collector(subject);
  run_restrictions(subject, collector);
  return {collector.findings(), {"all rules but the restrictions"}};
}

Verdict judge_past_limit(const model::Object& object, const Context& context, std::string_view cause) {
  if (!all_restrictions_on(object, context.policy).place) return judge_unread(object, context, cause);
  struct TooLong {};
  auto bounded = context;
  bounded.on_checkpoint = [left = most_checkpoints_past_limit]() mutable {
    if (left-- == 0) throw TooLong{};
  };
  try {
    return judge_text(object, bounded, cause);
  } catch (const TooLong&) {
    return judge_unread(object, context, cause);
  }
}

Verdict judge_unread(const model::Object& object, const Context& context, std::string_view cause) {
  const Subject subject(object, context, model::Completeness::whole);
  FindingCollector collector(subject);
  collector.add(*find_rule(too_large_rule),
                {too_large(subject, all_restrictions_on(object, context.policy), cause)});
  return {collector.findings(), {std::string(cause)}};
}

}  // namespace appset::rules
