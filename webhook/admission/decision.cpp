#include "webhook/admission/decision.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "defaults/defaults.hpp"
#include "document/patch.hpp"
#include "model/set_view.hpp"
#include "model/tenancy.hpp"
#include "render/decode.hpp"
#include "rules/engine/judge.hpp"
#include "rules/engine/table.hpp"
#include "rules/engine/unchecked_restrictions.hpp"
#include "text/checkpoint.hpp"
#include "text/strings.hpp"
#include "webhook/admission/render_limits.hpp"
#include "webhook/admission/update.hpp"

namespace appset::webhook {
namespace {

using rules::Finding;

// Above either size, a single rule may run for longer than the API server waits.
constexpr std::size_t large_object_bytes = std::size_t{256} << 10;
constexpr std::size_t large_rendering_steps = 100'000;

// Whether this is a create, or an update of a checked field of an object that is not being deleted. Denying
// any other write could wedge Argo CD, a rollout or a deletion.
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

bool changes_restricted_fields(const Review& review) {
  if (!review.old_object) return true;
  const auto& before = *review.old_object;
  const auto& after = *review.object;
  if (after.role() != model::Role::application_set)
    return before.spec() != after.spec() || before.labels() != after.labels();
  if (!before.spec().is_map() || !after.spec().is_map()) return before.spec() != after.spec();
  // The controller writes a set back with empty fields added and dropped.
  const auto decoded = [](const model::Object& set) {
    return render::decode(set.spec(), model::shape_named("SetSpec"), render::Reader::api_server).value;
  };
  return decoded(before) != decoded(after);
}

// Whether the user is a service account of a restricted namespace other than Argo CD's own. A tenant could
// name such an account like the ApplicationSet controller.
bool is_tenants_account(const Review& review, const policy::Policy& policy, const model::World* world) {
  const auto parts = text::split(review.user(), ':');
  if (!world || parts.size() != 4 || !review.user().starts_with("system:serviceaccount:")) return false;
  const auto ns = parts[2];
  return policy.for_namespace(ns).restrictions.any() &&
         ns != model::installation_for(*world, review.subject().ns()).ns;
}

// Anyone can write an owner reference, so it lifts the restrictions only for the ApplicationSet controller.
// Nor does deletion lift them: a finalizer can keep an Application for good, and it still syncs on request.
bool is_held_to_restrictions(const Review& review, const policy::Policy& policy, const model::World* world) {
  const auto& settings = policy.for_namespace(review.subject().ns());
  if (!refers_to_other_objects(review.subject()) || !settings.restrictions.any()) return false;
  const bool by_controller =
      settings.deletion.is_controller(review.user()) && !is_tenants_account(review, policy, world);
  if (by_controller && !settings.restrictions.enforce_on_generated) return false;
  const bool edits_terminating = review.operation == Operation::update && review.sub_resource.empty() &&
                                 review.old_object->terminating() && changes_restricted_fields(review);
  return writes_content(review) || edits_terminating;
}

bool is_judged(const Review& review, const policy::Policy& policy, const model::World* world = nullptr) {
  return is_authors_write(review) || is_held_to_restrictions(review, policy, world);
}

using Judge = std::function<rules::Verdict(const model::Object&)>;

// Errors that the old object had too do not deny an update. It is judged only if the new object would be
// denied, which is rare.
void excuse_old_errors(const Review& review, const Judge& judge, std::vector<Finding>& findings) {
  if (!review.old_object || std::ranges::none_of(findings, &Finding::blocks)) return;
  const auto before = judge(*review.old_object).findings;
  const auto inherited = inherited_errors({*review.old_object, before}, {*review.object, findings});
  for (std::size_t index = 0; index < findings.size(); ++index) {
    auto& finding = findings[index];
    // In an object too large to check, any edit of a restricted field may add a violation.
    const bool is_old =
        finding.rule == rules::too_large_rule ? !changes_restricted_fields(review) : inherited[index];
    if (is_old) finding.blocks = false;
  }
}

// Messages reveal which projects and clusters exist, so an object in a namespace that Argo CD does not serve
// is judged without them.
WorldView as_seen_by(const model::Object& object, WorldView view) {
  const bool watched = view.world && view.world->origin() == model::World::Origin::cluster;
  if (watched && refers_to_other_objects(object) && !is_tenant_of_argo_cd(*view.world, object.ns())) {
    view.world = nullptr;
    view.missing_because = "Argo CD is not known to serve this namespace";
  }
  return view;
}

// Empty if sets in `ns` may read the clusters. A template can put all that it reads into an error message, so
// the clusters must be withheld from the render itself.
std::string_view why_clusters_are_hidden(std::string_view ns, const model::World& world,
                                         const policy::Policy& policy) {
  const auto& settings = policy.for_namespace(ns);
  const auto& allowed = settings.restrictions.generators;
  if (allowed && !text::is_one_of("clusters", *allowed) && !settings.lowers("restricted-generator"))
    return "the policy does not allow the clusters generator here";
  if (world.origin() == model::World::Origin::cluster && !has_sets_rendered(world, ns))
    return "applicationsetcontroller.namespaces in argocd-cmd-params-cm does not list this namespace";
  return "";
}

Decision decide_write(const Review& review, const WorldView& view, const Judge& judge) {
  auto verdict = judge(*review.object);
  if (!is_authors_write(review)) {
    std::erase_if(verdict.findings,
                  [](const Finding& each) { return !rules::find_rule(each.rule)->is_restriction; });
  }
  excuse_old_errors(review, judge, verdict.findings);

  Decision decision{.unchecked = std::move(verdict.unchecked)};
  for (auto& finding : verdict.findings) {
    if (finding.severity == policy::Severity::note) continue;
    (finding.blocks ? decision.refused : decision.tolerated).push_back(std::move(finding));
  }
  if (!view.world && refers_to_other_objects(*review.object)) decision.alone_because = view.missing_because;
  return decision;
}

// A rule cannot be interrupted, and a call that times out admits the object. So the restrictions go first,
// and if they refuse a large object, the other rules do not run. Leaves a set's rendering in `kept`.
std::optional<Decision> refuse_early(const Review& review, const WorldView& view,
                                     const rules::Context& context, std::optional<render::Result>& kept) {
  bool is_large = false;
  auto decision = decide_write(review, view, [&](const model::Object& object) {
    is_large = is_large || render::bytes_of(object.root()) > large_object_bytes;
    if (object.role() != model::Role::application_set) return judge_restrictions(object, context, nullptr);
    auto rendering = context.render(object);
    is_large = is_large || rendering.steps > large_rendering_steps;
    auto verdict = judge_restrictions(object, context, &rendering);
    if (&object == review.object.get()) kept = std::move(rendering);
    return verdict;
  });
  if (!is_large || decision.refused.empty()) return std::nullopt;
  return decision;
}

}  // namespace

const model::World& WorldView::world_or_blank() const {
  static const model::World blank(model::World::Origin::cluster);
  return world ? *world : blank;
}

const model::World& world_for_author(const model::Object& set, const model::World& world,
                                     const policy::Policy& policy) {
  static const WorldView blind;
  return why_clusters_are_hidden(set.ns(), world, policy).empty() ? world : blind.world_or_blank();
}

Decision decide(const Review& review, const policy::Policy& policy, const WorldView& view) {
  if (review.reading == Reading::outline)
    return decide_too_costly(review, policy, view,
                             "it takes more memory than the webhook has for one review");
  if (!is_judged(review, policy, view.world)) return {};
  const auto seen = as_seen_by(*review.object, view);
  rules::Context context{seen.world_or_blank(), policy, /*at_admission=*/true};
  std::optional<render::Result> kept;
  context.renderer = [&](const model::Object& set) -> render::Result {
    if (kept && &set == review.object.get()) return *std::exchange(kept, std::nullopt);
    const auto& world = world_for_author(set, context.world, policy);
    return render::render(set, world, {}, {render_limits});
  };
  context.on_checkpoint = [] { text::checkpoint(); };
  if (could_break_restrictions(review, policy)) {
    if (auto refusal = refuse_early(review, seen, context, kept)) return *std::move(refusal);
  }
  auto decision =
      decide_write(review, seen, [&](const model::Object& object) { return judge(object, context); });
  if (seen.world && review.object->role() == model::Role::application_set) {
    const auto why = why_clusters_are_hidden(review.object->ns(), *seen.world, policy);
    if (!why.empty() && model::SetView(*review.object).reads_clusters())
      decision.clusters_hidden_because = why;
  }
  return decision;
}

Decision decide_too_costly(const Review& review, const policy::Policy& policy, const WorldView& view,
                           std::string_view cause) {
  if (!is_judged(review, policy, view.world)) return {};
  const auto seen = as_seen_by(*review.object, view);
  const rules::Context context{seen.world_or_blank(), policy, /*at_admission=*/true};
  return decide_write(review, seen, [&](const model::Object& object) {
    const bool is_packed = object.spec().is_string() || object.labels().is_string();
    return is_packed ? judge_unread(object, context, cause) : judge_past_limit(object, context, cause);
  });
}

bool could_break_restrictions(const Review& review, const policy::Policy& policy) {
  const auto& object = review.subject();
  return is_judged(review, policy) &&
         rules::any_is_enforced(rules::all_restrictions_on(object, policy), object, policy) &&
         changes_restricted_fields(review);
}

Defaulting choose_defaults(const Review& review, const policy::Policy& policy, bool labelled_namespace) {
  if (review.reading == Reading::outline || !is_authors_write(review)) return {};
  const defaults::WriteContext write{.creating = review.operation == Operation::create,
                                     .labelled_namespace = labelled_namespace};
  auto defaults = defaults::defaults_for(*review.object, policy, write);
  Defaulting defaulting{.withheld = std::move(defaults.withheld)};
  if (defaults.additions.empty()) return defaulting;
  auto patched = review.object->root();
  defaulting.patch = document::add_fields(patched, defaults.additions);
  for (const auto& addition : defaults.additions) defaulting.added.push_back(defaults::describe(addition));
  return defaulting;
}

}  // namespace appset::webhook
