#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "text/thread.hpp"
#include "webhook/server/fair_queue.hpp"

namespace appset::webhook {

/// The threads that run deferred requests. Safe to use from any thread.
///
/// Each worker has a little memory of its own. A job that needs more waits for the reserve, which one job
/// holds at a time and which is enough for any. So jobs cannot deadlock over memory, and how much one may use
/// does not depend on the load.
class WorkerPool {
 public:
  struct Limits {
    FairQueue::Limits queue;
    /// For all the workers' own memory together.
    std::size_t worker_bytes;
    std::size_t reserve_bytes;
    /// For a worker and for the reserve together.
    std::chrono::milliseconds waiting_time;
  };

  explicit WorkerPool(const Limits& limits);
  /// Every job must have finished.
  ~WorkerPool();

  void submit(Job job);
  void turn_away_overdue(std::chrono::steady_clock::time_point now);
  /// The memory that running jobs may use.
  std::size_t granted_bytes() const;

 private:
  void work();
  std::optional<Job> await_job();
  void run(const Job& job);
  bool await_reserve(const Job& job);
  void release_reserve(const Job& job);

  Limits limits_;
  std::size_t bytes_per_worker_;
  mutable std::mutex mutex_;
  std::condition_variable queue_changed_;
  std::condition_variable reserve_changed_;
  FairQueue queue_;
  /// The first holds the reserve, and the rest wait for it.
  std::list<const Job*> reserve_line_;
  bool stopping_ = false;
  std::vector<text::Thread> threads_;
};

}  // namespace appset::webhook
