#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "webhook/admission/request_budget.hpp"

namespace appset::webhook {

/// A deferred request.
struct Job {
  std::string tenant;
  /// What its connection holds meanwhile.
  std::size_t held_bytes = 0;
  std::chrono::steady_clock::time_point arrived;
  /// Must not throw. It is never called if the job is turned away.
  std::function<void(RequestBudget::Limits)> run{};
  /// Called once, last.
  std::function<void()> finish{};
};

/// Decides which job runs next, and which are turned away. It has no threads and no clock.
class FairQueue {
 public:
  struct Limits {
    /// While this many jobs run, only a tenant that has none running may start one.
    std::size_t running;
    std::size_t waiting;
    /// By the jobs that wait and those that run.
    std::size_t held_bytes;
    std::size_t held_bytes_per_tenant;
  };

  explicit FairQueue(const Limits& limits) : limits_(limits) {}

  /// Returns what no longer fits: the latest jobs of the tenants that have the most.
  std::list<Job> add(Job job);
  /// Tenants take turns, each with its smallest job first.
  std::optional<Job> start();
  /// Whether `start` would give a job.
  bool can_start() const;
  /// For each job that was started.
  void end(const Job& job);
  std::list<Job> take_older_than(std::chrono::steady_clock::time_point time);

  std::size_t running() const { return running_; }

 private:
  struct Tenant {
    std::size_t waiting = 0;
    std::size_t running = 0;
    std::size_t held_bytes = 0;
    std::uint64_t last_turn = 0;
  };

  void drop(std::list<Job>::iterator job, std::list<Job>& into);
  void forget(const Job& job);

  Limits limits_;
  std::list<Job> waiting_;
  std::map<std::string, Tenant> tenants_;
  std::size_t running_ = 0;
  std::size_t held_bytes_ = 0;
  std::uint64_t turns_ = 0;
};

}  // namespace appset::webhook
