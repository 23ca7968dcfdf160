#include "webhook/server/routes.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "text/strings.hpp"
#include "webhook/admission/triage.hpp"
#include "webhook/telemetry/log.hpp"

namespace appset::webhook {
namespace {

using document::Value;

constexpr std::string_view labelled_namespace_path = "/mutate/ignore-resource-updates";
constexpr std::size_t most_findings_logged = 20;

HttpResponse refusal(unsigned status, std::string_view reason) {
  return {status, fmt::format("{}\n", reason)};
}

// It reads the same for a path that was never right, one that has expired, and another entry's.
HttpResponse not_from_api_server() {
  return refusal(403, "only the API server may send reviews");
}

bool is_review_route(std::string_view path) {
  return path == "/validate" || path == "/mutate" || path == labelled_namespace_path;
}

bool is_json(std::string_view content_type) {
  return text::equal_ignoring_case(text::trim(content_type.substr(0, content_type.find(';'))),
                                   "application/json");
}

bool is_get(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

// Only a dry run, or the annotation would be a way around every check.
bool asks_for_facts(const Review& review) {
  return review.dry_run && review.operation == Operation::create && review.object &&
         review.object->annotations().find(doctor::annotation);
}

Outcome outcome_of(const Decision& decision, Mode mode) {
  if (!decision.refused.empty() || decision.deletion)
    return mode == Mode::enforce ? Outcome::denied : Outcome::would_deny;
  return decision.tolerated.empty() && decision.loss_warning.empty() ? Outcome::allowed : Outcome::warned;
}

Outcome outcome_of(const Defaulting& defaulting, Mode mode) {
  if (!defaulting.added.empty()) return mode == Mode::audit ? Outcome::would_default : Outcome::defaulted;
  return defaulting.withheld.empty() ? Outcome::allowed : Outcome::warned;
}

log::Level level_of(Outcome outcome) {
  if (outcome == Outcome::failed) return log::Level::error;
  return outcome == Outcome::allowed ? log::Level::debug : log::Level::info;
}

Value to_log(std::span<const rules::Finding> findings) {
  auto entries = Value::list();
  for (const auto& finding : findings.first(std::min(findings.size(), most_findings_logged))) {
    entries.append(
        Value::map({{"rule", finding.rule}, {"path", finding.path.dotted()}, {"message", finding.message}}));
  }
  return entries;
}

void log_review(const Review& review, Route route, Outcome outcome, log::Fields details) {
  const auto& key = review.subject().key();
  details.insert(details.begin(), {{"route", name_of(route)},
                                   {"outcome", name_of(outcome)},
                                   {"uid", review.uid},
                                   {"operation", name_of(review.operation)},
                                   {"kind", key.kind},
                                   {"namespace", key.ns},
                                   {"name", key.name},
                                   {"user", review.user()},
                                   {"dry_run", review.dry_run}});
  log::write(level_of(outcome), "review", std::move(details));
}

}  // namespace

void Routes::set_policy(policy::Policy policy) {
  auto shared = std::make_shared<const policy::Policy>(std::move(policy));
  if (guard_) guard_->set_policy(shared);
  const std::scoped_lock lock(policy_mutex_);
  policy_.swap(shared);
}

std::shared_ptr<const policy::Policy> Routes::policy() const {
  const std::scoped_lock lock(policy_mutex_);
  return policy_;
}

std::shared_ptr<const Endpoint> Routes::endpoint_at(std::string_view path) const {
  if (gate_) return gate_->find(path);
  return std::make_shared<const Endpoint>(Endpoint{std::string(path), std::string(path), std::nullopt});
}

HttpResponse Routes::serve(const HttpRequest& request) {
  if (!request.path.starts_with("/validate") && !request.path.starts_with("/mutate"))
    return serve_probe(request);
  const auto endpoint = endpoint_at(request.path);
  if (!endpoint) return not_from_api_server();
  if (!is_review_route(endpoint->route)) return refusal(404, "no such route");
  if (request.method != "POST") return refusal(405, "use POST");
  if (!is_json(request.content_type)) return refusal(415, "the Content-Type must be application/json");
  try {
    return serve_review(request, *endpoint);
  } catch (const RequestBudget::Exceeded& exceeded) {
    if (request.on_io_thread) return deferred(request.body);
    metrics_.count_overload(exceeded.cause);
    return refusal(503, "this review takes too much memory or time");
  } catch (const MalformedReview& error) {
    log::warning("malformed review", {{"cause", error.what()}});
    return refusal(400, error.what());
  }
}

HttpResponse Routes::serve_metrics(const HttpRequest& request) const {
  if (request.path != "/metrics") return serve_probe(request);
  if (!is_get(request)) return refusal(405, "use GET");
  return {200, metrics_.exposition(), "text/plain; version=0.0.4; charset=utf-8"};
}

HttpResponse Routes::serve_probe(const HttpRequest& request) const {
  const bool readiness = request.path == "/readyz";
  if (!readiness && request.path != "/healthz") return refusal(404, "no such route");
  if (!is_get(request)) return refusal(405, "use GET");
  if (readiness && draining_) return refusal(503, "shutting down");
  if (readiness && !self_.has_certificate()) return refusal(503, "no trusted certificate yet");
  if (readiness && gate_ && !gate_->ready()) return refusal(503, "still reading the webhook configurations");
  if (readiness && !cluster_source_.ready()) return refusal(503, "still listing the cluster's objects");
  return {200, "ok\n"};
}

bool Routes::is_worth_reading(const HttpRequest& request, Route route) const {
  const bool validating = route == Route::validate;
  if (!request.turned_away) return !is_large(request.body) && !(validating && seems_costly(request.body));
  // A failed call admits the object, so flooding one's own queue would be a way past the restrictions.
  return validating && policy()->for_namespace(namespace_of(request.body)).restrictions.any();
}

HttpResponse Routes::serve_review(const HttpRequest& request, const Endpoint& endpoint) {
  const bool validating = endpoint.route == "/validate";
  const auto route = validating ? Route::validate : Route::mutate;
  if (request.on_io_thread && !is_worth_reading(request, route)) return deferred(request.body);
  const auto began = std::chrono::steady_clock::now();
  RequestBudget budget(limits_for(request));
  const auto review = read_within(budget, request.body, validating ? Reading::for_rules : Reading::whole);
  if (!endpoint.covers(review)) return not_from_api_server();
  if (request.on_io_thread && !request.turned_away && validating && is_costly(review))
    return deferred(request.body);
  if (asks_for_facts(review)) {
    Answer answer;
    if (validating) answer.warnings = {doctor::to_warning(self_.facts())};
    return {200, write_review(review.uid, answer), "application/json"};
  }
  Result result{};
  try {
    if (request.turned_away) {
      budget.lift();
      const auto decision =
          decide_too_costly(review, *policy(), cluster_source_.view(), "the webhook is too busy");
      if (outcome_of(decision, mode_) != Outcome::denied) return deferred(request.body);
      result = report(review, decision);
    } else if (validating) {
      const auto decision = validate(review, budget, request.may_wait);
      if (decision.deletion && decision.deletion->can_wait) return {.is_premature = true};
      result = report(review, decision);
    } else {
      result = mutate(review, endpoint.route == labelled_namespace_path);
    }
  } catch (const std::exception& error) {
    budget.lift();
    const bool restricted = validating && could_break_restrictions(review, *policy());
    result = {answer_after_crash(review, mode_, restricted), Outcome::failed};
    log_review(review, route, result.outcome, {{"cause", error.what()}});
  }
  metrics_.count_review(route, review.operation, result.outcome, std::chrono::steady_clock::now() - began);
  // A deletion cannot be undone, so a failed call leaves the choice to the entry's failurePolicy.
  if (result.outcome == Outcome::failed && review.operation == Operation::remove && mode_ == Mode::enforce) {
    return refusal(500, "internal error; the webhook's log has it under " + review.uid);
  }
  return {200, write_review(review.uid, result.answer), "application/json"};
}

Decision Routes::validate(const Review& review, RequestBudget& budget, bool may_wait) {
  const auto view = cluster_source_.view();
  const auto in_force = policy();
  std::optional<Decision> decision;
  std::optional<Overload> overload;
  if (review.reading == Reading::outline) overload = Overload::memory;
  try {
    decision = decide(review, *in_force, view);
    // What the guard has no budget for is left to the hold at the controller.
    if (guard_) guard_->judge(review, *in_force, view, *decision, &budget, may_wait);
  } catch (const RequestBudget::Exceeded& exceeded) {
    overload = exceeded.cause;
  }
  budget.lift();
  if (!overload) return *std::move(decision);

  const auto* cause =
      overload == Overload::time ? "judging it takes too long" : "judging it takes too much memory";
  metrics_.count_overload(*overload);
  log::warning("a review exceeded its budget",
               {{"cause", cause}, {"object", review.subject_name()}, {"user", review.user()}});
  return decision ? *std::move(decision) : decide_too_costly(review, *in_force, view, cause);
}

Routes::Result Routes::report(const Review& review, const Decision& decision) {
  const auto outcome = outcome_of(decision, mode_);
  for (const auto& finding : decision.refused) metrics_.count_finding(finding);
  for (const auto& finding : decision.tolerated) metrics_.count_finding(finding);
  if (log::enabled(level_of(outcome))) {
    log_review(review, Route::validate, outcome,
               {{"refused", to_log(decision.refused)}, {"tolerated", to_log(decision.tolerated)}});
  }
  if (!review.dry_run) cluster_source_.report(review, decision);
  return {answer_for(review, decision, mode_), outcome};
}

Routes::Result Routes::mutate(const Review& review, bool labelled_namespace) {
  const auto defaulting = choose_defaults(review, *policy(), labelled_namespace);
  const auto outcome = outcome_of(defaulting, mode_);
  if (log::enabled(level_of(outcome))) {
    log_review(
        review, Route::mutate, outcome,
        {{"added", Value::list_of(defaulting.added)}, {"withheld", Value::list_of(defaulting.withheld)}});
  }
  return {answer_for(review, defaulting, mode_), outcome};
}

}  // namespace appset::webhook
