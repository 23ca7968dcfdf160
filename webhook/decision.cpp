#include "webhook/decision.hpp"

#include <algorithm>
#include <utility>

#include "document/patch.hpp"
#include "model/tenancy.hpp"
#include "rules/defaults.hpp"
#include "rules/judge.hpp"
#include "rules/table.hpp"
#include "webhook/update.hpp"

namespace appset::webhook {
namespace {

using rules::Finding;

// Standing in the way of any other write could wedge Argo CD, a rollout or a deletion.
bool writes_content(const Review& review) {
  if (!review.sub_resource.empty()) return false;
  if (review.operation != Operation::update) return review.operation == Operation::create;
  return !review.old_object->terminating() && changes_what_is_judged(*review.old_object, *review.object);
}

bool is_authors_write(const Review& review) {
  return review.subject().controller().is_null() && writes_content(review);
}

bool refers_to_other_objects(const model::Object& object) {
  return object.role() == model::Role::application_set || object.role() == model::Role::application;
}

// Anyone can write an owner reference, so it lifts the restrictions only for the ApplicationSet controller.
bool is_restricted_though_owned(const Review& review, const rules::Policy& policy) {
  const auto& settings = policy.for_namespace(review.subject().ns());
  if (!refers_to_other_objects(review.subject()) || !settings.restrictions.any()) return false;
  const bool by_controller = settings.deletion.is_controller(review.user());
  return (settings.restrictions.enforce_on_generated || !by_controller) && writes_content(review);
}

rules::Verdict judge_within(RenderBudget* budget, const model::Object& object,
                            const rules::Context& context) {
  if (!budget) return rules::judge(object, context);
  // Compiling one jq path takes milliseconds.
  if (object.role() == model::Role::settings) budget->refuse_hurry();
  return rules::judge(object, context, model::Standing::whole, [budget] { budget->check_time(); });
}

// The old object is judged only if something is at stake, which is seldom.
void excuse_old_errors(const Review& review, const rules::Context& context, RenderBudget* budget,
                       std::vector<Finding>& findings) {
  if (!review.old_object || std::ranges::none_of(findings, &Finding::blocks)) return;
  const auto before = judge_within(budget, *review.old_object, context).findings;
  const auto inherited = inherited_errors({*review.old_object, before}, {*review.object, findings});
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (inherited[index]) findings[index].blocks = false;
  }
}

// Messages quote what a set renders from the clusters, so whoever Argo CD itself would not serve gets none.
WorldView as_seen_by(const model::Object& object, WorldView view) {
  const bool watched = view.world && view.world->origin() == model::World::Origin::cluster;
  if (watched && refers_to_other_objects(object) && !is_tenant_of_argo_cd(*view.world, object.ns())) {
    view.world = nullptr;
    view.missing_because = "neither Argo CD's parameters nor any project lists this namespace";
  }
  return view;
}

Decision decide_write(const Review& review, const rules::Policy& policy, const WorldView& whole) {
  const auto view = as_seen_by(*review.object, whole);
  rules::Context context{view.world_or_blank(), policy, /*at_admission=*/true};
  if (view.share)
    context.renderer = [&](const model::Object& set) { return view.share->render(set, context.world); };
  auto verdict = judge_within(view.share, *review.object, context);
  if (!review.object->controller().is_null()) {
    std::erase_if(verdict.findings,
                  [](const Finding& each) { return !rules::find_rule(each.rule)->is_restriction; });
  }
  excuse_old_errors(review, context, view.share, verdict.findings);

  Decision decision{.unchecked = std::move(verdict.unchecked)};
  for (auto& finding : verdict.findings) {
    if (finding.severity == rules::Severity::note) continue;
    (finding.blocks ? decision.refused : decision.tolerated).push_back(std::move(finding));
  }
  if (!view.world && refers_to_other_objects(*review.object)) decision.alone_because = view.missing_because;
  return decision;
}

}  // namespace

const model::World& WorldView::world_or_blank() const {
  static const model::World blank(model::World::Origin::cluster);
  return world ? *world : blank;
}

Decision decide(const Review& review, const rules::Policy& policy, const WorldView& view) {
  const bool is_judged = is_authors_write(review) || is_restricted_though_owned(review, policy);
  return is_judged ? decide_write(review, policy, view) : Decision{};
}

Defaulting choose_defaults(const Review& review, const rules::Policy& policy, bool labelled_namespace) {
  if (!is_authors_write(review)) return {};
  const rules::Occasion occasion{.creating = review.operation == Operation::create,
                                 .labelled_namespace = labelled_namespace};
  auto defaults = rules::defaults_for(*review.object, policy, occasion);
  Defaulting defaulting{.withheld = std::move(defaults.withheld)};
  if (defaults.additions.empty()) return defaulting;
  auto patched = review.object->root();
  defaulting.patch = document::add_fields(patched, defaults.additions);
  for (const auto& addition : defaults.additions) defaulting.added.push_back(rules::describe(addition));
  return defaulting;
}

}  // namespace appset::webhook
