#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "webhook/metrics.hpp"
#include "webhook/transport/backlog.hpp"

namespace appset::webhook {

/// Counts it, and gives the answer to a request that the budget has no room for.
HttpResponse out_of_memory(Metrics& metrics);

/// The threads that run deferred requests, so that no connection waits for another's. There is one more than
/// a tenant may use. Safe to use from any thread.
class Workers {
 public:
  Workers(const Backlog::Limits& limits, Metrics& metrics);

  void submit(Job job);
  void turn_away_older_than(std::chrono::steady_clock::time_point time);
  std::size_t working_bytes() const;

 private:
  void work(const std::stop_token& stop);
  std::optional<Job> await_job(const std::stop_token& stop);
  void turn_away(const std::list<Job>& jobs);

  Backlog::Limits limits_;
  Metrics& metrics_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Backlog backlog_;
  std::vector<std::jthread> threads_;
};

}  // namespace appset::webhook
