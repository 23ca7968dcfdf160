#include "webhook/render_budget.hpp"

#include <algorithm>
#include <ctime>

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr render::Limits largest{
    .templates = {.steps = 5'000'000, .output_bytes = 24 * mebibyte, .allocated_bytes = 16 * mebibyte},
    .rows = 20'000,
    .row_bytes = 32 * mebibyte,
    .application_bytes = 64 * mebibyte};
constexpr std::size_t largest_share = largest.templates.output_bytes + largest.templates.allocated_bytes +
                                      largest.row_bytes + largest.application_bytes;
// It fits beside the largest, so that a set of middling size need not wait for one.
constexpr std::size_t middle_share = largest_share / 8;

// One review may render several sets.
constexpr std::size_t renders_of_steps = 4;
constexpr auto hurried_time = 5ms;
constexpr auto time_between_checks = 2ms;

render::Limits limits_for(std::size_t bytes) {
  const auto part = [share = std::min(bytes, largest_share)](std::size_t whole) {
    return whole * share / largest_share;
  };
  return {.templates = {.steps = part(largest.templates.steps),
                        .output_bytes = part(largest.templates.output_bytes),
                        .allocated_bytes = part(largest.templates.allocated_bytes)},
          .rows = part(largest.rows),
          .row_bytes = part(largest.row_bytes),
          .application_bytes = part(largest.application_bytes)};
}

// Unlike the wall clock, this does not blame a review for a busy machine. But it takes a system call.
std::chrono::nanoseconds cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool ran_out(const render::Result& result) {
  return std::ranges::count(result.unknowns, render::Unknown::Kind::budget, &render::Unknown::kind) > 0;
}

}  // namespace

std::size_t RenderBudget::middle_bytes() {
  return middle_share;
}

RenderBudget::RenderBudget(const Room& room, std::chrono::nanoseconds time)
    : room_(room), time_(room.hurried ? hurried_time : time) {}

render::Result RenderBudget::render(const model::Object& set, const model::World& world,
                                    const render::Sources& sources) {
  check_time();
  auto limits = limits_for(room_.bytes);
  auto& steps = limits.templates.steps;
  steps = std::min(steps, renders_of_steps * steps - std::min(steps_spent_, renders_of_steps * steps));
  auto result = render::render(set, world, sources, {limits});
  steps_spent_ += result.steps;
  if (next_share() > room_.bytes && ran_out(result)) throw Outgrown{next_share()};
  return result;
}

void RenderBudget::check_time() {
  // The clocks start here, so that a review which renders nothing never reads them.
  const auto now = std::chrono::steady_clock::now();
  if (!next_check_) next_check_ = now + time_between_checks;
  if (now < *next_check_) return;
  next_check_ = now + time_between_checks;
  const auto used = cpu_time();
  if (!first_cpu_time_) first_cpu_time_ = used;
  if (used - *first_cpu_time_ <= time_) return;
  refuse_hurry();
  throw OutOfTime{};
}

void RenderBudget::refuse_hurry() const {
  if (room_.hurried) throw Outgrown{next_share()};
}

std::size_t RenderBudget::next_share() const {
  return std::min(room_.bytes < middle_share ? middle_share : largest_share, room_.most_bytes);
}

}  // namespace appset::webhook
