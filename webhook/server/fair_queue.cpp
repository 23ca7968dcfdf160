#include "webhook/server/fair_queue.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace appset::webhook {

std::list<Job> FairQueue::add(Job job) {
  auto& tenant = tenants_[job.tenant];
  ++tenant.waiting;
  tenant.held_bytes += job.held_bytes;
  held_bytes_ += job.held_bytes;
  waiting_.push_back(std::move(job));

  std::list<Job> surplus;
  if (tenant.held_bytes > limits_.held_bytes_per_tenant) drop(std::prev(waiting_.end()), surplus);
  while (waiting_.size() > limits_.waiting || held_bytes_ > limits_.held_bytes) {
    const auto blame = [&](const Job& each) {
      const auto& owner = tenants_.at(each.tenant);
      return std::pair(waiting_.size() > limits_.waiting ? owner.waiting : owner.held_bytes, each.arrived);
    };
    drop(std::ranges::max_element(waiting_, {}, blame), surplus);
  }
  return surplus;
}

bool FairQueue::can_start() const {
  return std::ranges::any_of(tenants_, [&](const auto& each) {
    return each.second.waiting > 0 && (each.second.running == 0 || running_ < limits_.running);
  });
}

std::optional<Job> FairQueue::start() {
  if (!can_start()) return std::nullopt;
  const auto next = std::ranges::min_element(waiting_, {}, [&](const Job& each) {
    const auto& owner = tenants_.at(each.tenant);
    return std::tuple(owner.running, owner.last_turn, each.held_bytes, each.arrived);
  });
  auto& tenant = tenants_.at(next->tenant);
  --tenant.waiting;
  ++tenant.running;
  ++running_;
  tenant.last_turn = ++turns_;
  auto job = std::move(*next);
  waiting_.erase(next);
  return job;
}

void FairQueue::end(const Job& job) {
  --tenants_.at(job.tenant).running;
  --running_;
  forget(job);
}

std::list<Job> FairQueue::take_older_than(std::chrono::steady_clock::time_point time) {
  std::list<Job> late;
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    if (const auto job = next++; job->arrived < time) drop(job, late);
  }
  return late;
}

void FairQueue::drop(std::list<Job>::iterator job, std::list<Job>& into) {
  --tenants_.at(job->tenant).waiting;
  forget(*job);
  into.splice(into.end(), waiting_, job);
}

void FairQueue::forget(const Job& job) {
  auto& tenant = tenants_.at(job.tenant);
  tenant.held_bytes -= job.held_bytes;
  held_bytes_ -= job.held_bytes;
  if (tenant.waiting + tenant.running == 0) tenants_.erase(job.tenant);
}

}  // namespace appset::webhook
