#include "webhook/server/worker_pool.hpp"

#include <algorithm>
#include <utility>

#include "webhook/admission/heap.hpp"

namespace appset::webhook {
namespace {

// These serve only tenants that have no job running, so it takes four tenants to keep every worker busy.
constexpr std::size_t spare_workers = 3;

}  // namespace

WorkerPool::WorkerPool(const Limits& limits)
    : limits_(limits),
      bytes_per_worker_(limits.worker_bytes / (limits.queue.running + spare_workers)),
      queue_(limits.queue) {
  heap::keep_small_reserves();
  while (threads_.size() < limits.queue.running + spare_workers)
    threads_.emplace_back([this](const std::stop_token&) { work(); });
}

WorkerPool::~WorkerPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  queue_changed_.notify_all();
}

void WorkerPool::submit(Job job) {
  std::unique_lock lock(mutex_);
  const auto surplus = queue_.add(std::move(job));
  const bool can_start = queue_.can_start();
  lock.unlock();
  // Otherwise a worker takes it when it ends its own.
  if (can_start) queue_changed_.notify_one();
  for (const auto& each : surplus) each.finish();
}

void WorkerPool::turn_away_overdue(std::chrono::steady_clock::time_point now) {
  std::unique_lock lock(mutex_);
  const auto late = queue_.take_older_than(now - limits_.waiting_time);
  lock.unlock();
  for (const auto& each : late) each.finish();
}

std::size_t WorkerPool::granted_bytes() const {
  const std::scoped_lock lock(mutex_);
  return queue_.running() * bytes_per_worker_ + (reserve_line_.empty() ? 0 : limits_.reserve_bytes);
}

void WorkerPool::work() {
  while (const auto job = await_job()) {
    run(*job);
    {
      const std::scoped_lock lock(mutex_);
      queue_.end(*job);
    }
    job->finish();
  }
}

std::optional<Job> WorkerPool::await_job() {
  std::optional<Job> job;
  std::unique_lock lock(mutex_);
  queue_changed_.wait(lock, [&] { return stopping_ || (job = queue_.start()); });
  return job;
}

void WorkerPool::run(const Job& job) {
  bool reserved = false;
  job.run({.bytes = limits_.reserve_bytes, .unreserved_bytes = bytes_per_worker_, .reserve = [&] {
             return reserved = reserved || await_reserve(job);
           }});
  if (reserved) release_reserve(job);
}

bool WorkerPool::await_reserve(const Job& job) {
  std::unique_lock lock(mutex_);
  reserve_line_.push_back(&job);
  const auto is_first = [&] { return reserve_line_.front() == &job; };
  if (reserve_changed_.wait_until(lock, job.arrived + limits_.waiting_time, is_first)) return true;
  reserve_line_.remove(&job);
  return false;
}

void WorkerPool::release_reserve(const Job& job) {
  heap::trim();
  const std::scoped_lock lock(mutex_);
  reserve_line_.pop_front();
  // Other tenants go first.
  std::ranges::stable_partition(reserve_line_, [&](const Job* each) { return each->tenant != job.tenant; });
  reserve_changed_.notify_all();
}

}  // namespace appset::webhook
