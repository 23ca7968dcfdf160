#include "webhook/admission/request_budget.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "webhook/admission/heap.hpp"

namespace appset::webhook {
namespace {

// Checking the CPU time or the socket takes a system call. Most reviews end before the first check.
constexpr std::chrono::milliseconds time_between_checks{5};

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

RequestBudget::RequestBudget(Limits limits)
    : limits_(std::move(limits)),
      first_balance_(heap::balance),
      next_time_check_(read_clock(CLOCK_MONOTONIC_COARSE) + time_between_checks) {}

std::size_t RequestBudget::held_bytes() const {
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(heap::balance - first_balance_, 0));
}

void RequestBudget::check(std::size_t bytes) {
  check_memory(bytes);
  if (const auto now = read_clock(CLOCK_MONOTONIC_COARSE); now >= next_time_check_) {
    next_time_check_ = now + time_between_checks;
    check_time();
  }
}

void RequestBudget::check_memory(std::size_t coming_bytes) {
  const auto held = held_bytes();
  if (held > limits_.bytes || coming_bytes > limits_.bytes - held) throw Exceeded{Overload::memory};
  if (reserved_ || held + coming_bytes <= limits_.unreserved_bytes) return;
  if (!limits_.reserve()) throw Cancelled{};
  reserved_ = true;
}

// CPU time, unlike the wall clock, does not blame a review for a busy machine.
void RequestBudget::check_time() {
  if (limits_.caller_hung_up && limits_.caller_hung_up()) throw Cancelled{};
  const auto used = read_clock(CLOCK_THREAD_CPUTIME_ID);
  if (!first_cpu_time_) first_cpu_time_ = used;
  if (used - *first_cpu_time_ + charged_time_ > limits_.cpu_time) throw Exceeded{Overload::time};
}

}  // namespace appset::webhook
