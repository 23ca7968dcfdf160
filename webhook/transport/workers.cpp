#include "webhook/transport/workers.hpp"

#include <exception>
#include <optional>
#include <utility>

#include <malloc.h>

#include "webhook/log.hpp"

namespace appset::webhook {
namespace {

// Each thread's heap would otherwise stay as large as its largest job, and all of them pass the budget.
constexpr std::size_t worth_returning_bytes = std::size_t{32} << 20;

// By default the heap shrinks after nearly every set, and the next one pays for each page again.
void keep_small_heaps() {
  ::mallopt(M_TRIM_THRESHOLD, worth_returning_bytes / 2);
  ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

// A job often uses far less than it was granted.
void return_spare_memory() {
  if (::mallinfo2().fordblks >= worth_returning_bytes / 2) ::malloc_trim(0);
}

std::optional<HttpResponse> run(const Job& job, std::size_t most_bytes) {
  try {
    return job.run({.bytes = job.need.bytes, .most_bytes = most_bytes, .tree_bytes = job.need.tree_bytes});
  } catch (const std::exception& error) {
    log::error("a deferred request failed", {{"cause", error.what()}});
    return std::nullopt;
  }
}

}  // namespace

HttpResponse out_of_memory(Metrics& metrics) {
  metrics.count_overload(Overload::memory);
  return {503, "there is no room for this request within --request-memory-mib\n"};
}

Workers::Workers(const Backlog::Limits& limits, Metrics& metrics)
    : limits_(limits), metrics_(metrics), backlog_(limits) {
  keep_small_heaps();
  while (threads_.size() <= limits.running_per_tenant) {
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
}

void Workers::submit(Job job) {
  if (job.need.bytes > limits_.working_bytes || job.held_bytes > limits_.held_bytes_per_tenant) {
    return job.finish(out_of_memory(metrics_));
  }
  std::unique_lock lock(mutex_);
  const auto surplus = backlog_.add(std::move(job));
  lock.unlock();
  changed_.notify_one();
  turn_away(surplus);
}

void Workers::turn_away_older_than(std::chrono::steady_clock::time_point time) {
  std::unique_lock lock(mutex_);
  const auto late = backlog_.take_older_than(time);
  lock.unlock();
  if (!late.empty()) changed_.notify_one();
  turn_away(late);
}

void Workers::turn_away(const std::list<Job>& jobs) {
  for (const auto& job : jobs) {
    metrics_.count_overload(Overload::backlog);
    job.finish(HttpResponse{429, "too many costly requests are waiting\n"});
  }
}

std::size_t Workers::working_bytes() const {
  const std::scoped_lock lock(mutex_);
  return backlog_.working_bytes();
}

std::optional<Job> Workers::await_job(const std::stop_token& stop) {
  std::optional<Job> job;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return job || (job = backlog_.start()); });
  changed_.notify_one();  // The next job may fit beside this one.
  return job;
}

void Workers::work(const std::stop_token& stop) {
  while (auto job = await_job(stop)) {
    auto response = run(*job, limits_.working_bytes);
    if (job->need.bytes >= worth_returning_bytes) return_spare_memory();
    {
      const std::scoped_lock lock(mutex_);
      backlog_.end(*job);
    }
    if (response && response->deferral) {
      job->need = *std::move(response->deferral);
      submit(*std::move(job));
    } else {
      job->finish(std::move(response));
    }
  }
}

}  // namespace appset::webhook
