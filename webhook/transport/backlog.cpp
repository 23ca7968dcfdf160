#include "webhook/transport/backlog.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace appset::webhook {

std::list<Job> Backlog::add(Job job) {
  auto& tenant = tenants_[job.need.tenant];
  ++tenant.waiting;
  tenant.held_bytes += job.held_bytes;
  held_bytes_ += job.held_bytes;
  waiting_.push_back(std::move(job));

  std::list<Job> surplus;
  if (tenant.held_bytes > limits_.held_bytes_per_tenant) drop(std::prev(waiting_.end()), surplus);
  while (waiting_.size() > limits_.waiting || held_bytes_ > limits_.held_bytes) {
    const auto blame = [&](const Job& each) {
      const auto& owner = tenants_.at(each.need.tenant);
      return std::pair(waiting_.size() > limits_.waiting ? owner.waiting : owner.held_bytes, each.arrived);
    };
    drop(std::ranges::max_element(waiting_, {}, blame), surplus);
  }
  forget_idle_tenants();
  return surplus;
}

std::optional<Job> Backlog::start() {
  const auto next = std::ranges::min_element(waiting_, {}, [&](const Job& each) {
    const auto& owner = tenants_.at(each.need.tenant);
    return std::tuple(owner.running, owner.last_turn, each.need.bytes, each.arrived);
  });
  if (next == waiting_.end() || next->need.bytes > limits_.working_bytes - working_bytes_)
    return std::nullopt;
  auto& tenant = tenants_.at(next->need.tenant);
  if (tenant.running == limits_.running_per_tenant) return std::nullopt;
  ++tenant.running;
  tenant.last_turn = ++turns_;
  working_bytes_ += next->need.bytes;
  --tenant.waiting;
  auto job = std::move(*next);
  waiting_.erase(next);
  return job;
}

void Backlog::end(const Job& job) {
  working_bytes_ -= job.need.bytes;
  --tenants_.at(job.need.tenant).running;
  release(job);
  forget_idle_tenants();
}

std::list<Job> Backlog::take_older_than(std::chrono::steady_clock::time_point time) {
  std::list<Job> late;
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    if (const auto job = next++; job->arrived < time) drop(job, late);
  }
  forget_idle_tenants();
  return late;
}

void Backlog::drop(std::list<Job>::iterator job, std::list<Job>& into) {
  --tenants_.at(job->need.tenant).waiting;
  release(*job);
  into.splice(into.end(), waiting_, job);
}

void Backlog::release(const Job& job) {
  tenants_.at(job.need.tenant).held_bytes -= job.held_bytes;
  held_bytes_ -= job.held_bytes;
}

void Backlog::forget_idle_tenants() {
  std::erase_if(tenants_, [](const auto& each) { return each.second.waiting + each.second.running == 0; });
}

}  // namespace appset::webhook
