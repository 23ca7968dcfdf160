#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "webhook/http.hpp"

namespace appset::webhook {

/// A deferred request.
struct Job {
  Deferral need;
  /// What its connection holds meanwhile.
  std::size_t held_bytes = 0;
  std::chrono::steady_clock::time_point arrived;
  std::function<HttpResponse(const Room&)> run{};
  /// Called once: with nothing if `run` threw.
  std::function<void(std::optional<HttpResponse>)> finish{};
};

/// Decides which deferred request runs next, and which are turned away. It has no threads and no clock.
class Backlog {
 public:
  struct Limits {
    std::size_t working_bytes;
    std::size_t running_per_tenant;
    /// By the jobs that wait and those that run.
    std::size_t held_bytes;
    std::size_t held_bytes_per_tenant;
    std::size_t waiting;
  };

  explicit Backlog(const Limits& limits) : limits_(limits) {}

  /// Returns what no longer fits: the latest jobs of the tenants that have the most.
  std::list<Job> add(Job job);
  /// Tenants take turns, each with its cheapest job. None overtakes a job that waits for memory.
  std::optional<Job> start();
  /// For each job that was started.
  void end(const Job& job);
  std::list<Job> take_older_than(std::chrono::steady_clock::time_point time);

  std::size_t working_bytes() const { return working_bytes_; }

 private:
  struct Tenant {
    std::size_t waiting = 0;
    std::size_t held_bytes = 0;
    std::size_t running = 0;
    std::uint64_t last_turn = 0;
  };

  void drop(std::list<Job>::iterator job, std::list<Job>& into);
  void release(const Job& job);
  void forget_idle_tenants();

  Limits limits_;
  std::list<Job> waiting_;
  std::map<std::string, Tenant> tenants_;
  std::size_t held_bytes_ = 0;
  std::size_t working_bytes_ = 0;
  std::uint64_t turns_ = 0;
};

}  // namespace appset::webhook
