#include "rules/engine/judge.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "render/object_cursor.hpp"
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
  // Of other kinds, the rules read little but the metadata.
  const bool may_be_slow = subject.number == 0 && subject.role() != Role::other;
  Problems problems;
  for (const auto* rule : rules_for(subject.role(), subject.set != nullptr)) {
    if (may_be_slow) subject.context.checkpoint();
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
void excuse_unknown_fields(const render::Application& generated, const Subject& application,
                           Problems& problems) {
  PathIndex paths(application.object.root());
  for (auto& problem : problems) {
    const auto path = paths.path_to(*problem.at.value).value_or(Path()) / problem.at.below;
    if (!generated.knows(path)) problem.at_most = std::min(problem.at_most, Severity::warning);
  }
}

class ApplicationJudge {
 public:
  ApplicationJudge(const Subject& set, FindingCollector& collector)
      : set_(set), collector_(collector), self_contained_(made_of_lists(set.generators)) {}

  /// Its problems go before those of any Application. Later calls do nothing.
  void judge_template_once() {
    if (!std::exchange(has_judged_template_, true)) judge_template(set_, collector_);
  }

  /// Those of one generator. Its own template, if it has one, is where their problems are traced to.
  void judge(std::span<const render::Application> applications) {
    RuleCache cache(applications);
    std::optional<model::Object> object;
    for (std::size_t index = 0; index < applications.size(); ++index) {
      set_.context.checkpoint();
      const auto& generated = applications[index];
      if (const auto& root = objects_.object_of(generated); object && &object->root() == &root) {
        object->reread_name();
      } else {
        object = model::Object::borrowing(root);
      }
      const bool in_doubt = !generated.unknown_fields.empty();
      const Subject application(*object, set_,
                                {.number = ++judged_, .unrendered = in_doubt, .partial = in_doubt});
      if (in_doubt || object->role() != Role::application) {
        run_all_rules(application, generated);
      } else {
        run_uncached_rules(application, generated, cache, index);
      }
    }
  }

 private:
  void run_all_rules(const Subject& application, const render::Application& generated) {
    run_rules(application, [&](const Rule& rule, Problems problems) {
      if (application.unrendered && set_.spec().find("templatePatch"))
        excuse_unknown_fields(generated, application, problems);
      report(rule, std::move(problems), application, generated);
    });
  }

  void run_uncached_rules(const Subject& application, const render::Application& generated, RuleCache& cache,
                          std::size_t index) {
    Problems problems;
    for (auto& entry : cache.open_checks()) {
      const auto& rule = *entry.check->rule;
      if (const auto* causes = cache.find(entry, index);
          causes && (causes->empty() || !collector_.is_full(rule))) {
        if (!causes->empty()) collector_.repeat(*causes, application);
        continue;
      }
      entry.check->check(application, problems);
      fold_surplus(problems);
      cache.store(entry, index,
                  problems.empty() ? RuleCache::Causes()
                                   : report(rule, std::exchange(problems, {}), application, generated));
    }
  }

  RuleCache::Causes report(const Rule& rule, Problems problems, const Subject& application,
                           const render::Application& generated) {
    judge_template_once();
    const auto trace = [&](const Path& path) { return origin_of(set_.object, generated, path); };
    return collector_.add(rule, capped(std::move(problems), set_.worst_if_provisional()), application, trace,
                          self_contained_.at(generated.generator_index));
  }

  const Subject& set_;
  FindingCollector& collector_;
  std::vector<bool> self_contained_;
  render::ObjectCursor objects_;
  std::size_t judged_ = 0;
  bool has_judged_template_ = false;
};

void judge_template_and_applications(const Subject& set, FindingCollector& collector) {
  ApplicationJudge judge(set, collector);
  const auto& all = set.rendered->applications;
  // Where all are known, a problem of the template counts only if one of them has it too. So while nothing
  // at all has been found, the template can wait.
  const bool all_are_known = !all.empty() && set.rendered->outcome() == Outcome::rendered;
  if (!all_are_known || !collector.empty()) judge.judge_template_once();
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::find_if(first, all.end(), [&](const render::Application& each) {
      return each.generator_index != first->generator_index || each.generator_kind != first->generator_kind;
    });
    judge.judge({first, last});
    first = last;
  }
  if (all_are_known) collector.drop_unconfirmed();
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
  judge_template_and_applications(set, collector);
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
