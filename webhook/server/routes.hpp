#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "doctor/probe.hpp"
#include "policy/policy.hpp"
#include "webhook/admission/answer.hpp"
#include "webhook/admission/deletion_guard.hpp"
#include "webhook/certificates/entries/endpoints.hpp"
#include "webhook/cluster/cluster_source.hpp"
#include "webhook/server/http.hpp"
#include "webhook/telemetry/metrics.hpp"

namespace appset::webhook {

/// Joins requests to decisions, and decisions to the log and the metrics. Safe to use from any thread.
class Routes {
 public:
  Routes(Mode mode, ClusterSource& cluster_source, Metrics& metrics, DeletionGuard* guard = nullptr)
      : mode_(mode), cluster_source_(cluster_source), metrics_(metrics), guard_(guard) {}

  /// What the process knows of itself.
  struct Self {
    std::function<bool()> has_certificate = [] { return true; };
    std::function<doctor::Facts()> facts = [] { return doctor::Facts{}; };
  };

  /// Tells the API server from other clients, by the path that it calls.
  struct Gate {
    std::function<bool()> ready;
    std::function<std::shared_ptr<const Endpoint>(std::string_view path)> find;
  };

  /// Before the first request.
  void set_self(Self self) { self_ = std::move(self); }
  /// Before the first request. Without one, any client's reviews are answered.
  void set_gate(Gate gate) { gate_ = std::move(gate); }
  /// A request that is under way keeps the policy that it began with.
  void set_policy(policy::Policy policy);
  /// /readyz fails from now on. Reviews are still answered.
  void begin_draining() { draining_ = true; }

  /// The reviews, /healthz and /readyz.
  HttpResponse serve(const HttpRequest& request);
  /// /metrics, /healthz and /readyz.
  HttpResponse serve_metrics(const HttpRequest& request) const;

 private:
  struct Result {
    Answer answer;
    Outcome outcome;
  };

  std::shared_ptr<const policy::Policy> policy() const;
  std::shared_ptr<const Endpoint> endpoint_at(std::string_view path) const;
  HttpResponse serve_probe(const HttpRequest& request) const;
  /// On an I/O thread.
  bool is_worth_reading(const HttpRequest& request, Route route) const;
  HttpResponse serve_review(const HttpRequest& request, const Endpoint& endpoint);
  /// Lifts the budget.
  Decision validate(const Review& review, RequestBudget& budget, bool may_wait);
  Result report(const Review& review, const Decision& decision);
  Result mutate(const Review& review, bool labelled_namespace);

  Mode mode_;
  ClusterSource& cluster_source_;
  Metrics& metrics_;
  DeletionGuard* guard_;
  Self self_;
  std::optional<Gate> gate_;
  std::atomic<bool> draining_ = false;
  mutable std::mutex policy_mutex_;
  std::shared_ptr<const policy::Policy> policy_ = std::make_shared<const policy::Policy>();
};

}  // namespace appset::webhook
