#include "webhook/render_budget.hpp"

#include <algorithm>

namespace appset::webhook {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t steps_per_request = 20'000'000;

constexpr render::Limits small_share{
    .templates = {.steps = 500'000, .output_bytes = 4 * mebibyte, .allocated_bytes = 4 * mebibyte},
    .rows = 2'000,
    .row_bytes = 4 * mebibyte,
    .application_bytes = 8 * mebibyte};

constexpr render::Limits large_share{
    .templates = {.steps = 5'000'000, .output_bytes = 24 * mebibyte, .allocated_bytes = 16 * mebibyte},
    .rows = 20'000,
    .row_bytes = 32 * mebibyte,
    .application_bytes = 64 * mebibyte};

bool ran_out(const render::Result& result) {
  return std::ranges::count(result.unknowns, render::Unknown::Kind::budget, &render::Unknown::kind) > 0;
}

}  // namespace

RenderBudget::Share::~Share() {
  if (large_) budget_.large_share_taken_.clear();
}

render::Result RenderBudget::Share::render(const model::Object& set, const model::World& world,
                                           const render::Sources& sources) {
  const auto attempt = [&] {
    auto limits = large_ ? large_share : small_share;
    // One review may render several sets, and must still end well before its deadline.
    limits.templates.steps =
        std::min(limits.templates.steps, steps_per_request - std::min(steps_spent_, steps_per_request));
    auto result = render::render(set, world, sources, {limits});
    steps_spent_ += result.steps;
    return result;
  };
  auto result = attempt();
  if (large_ || !ran_out(result) || budget_.large_share_taken_.test_and_set()) return result;
  large_ = true;
  return attempt();
}

}  // namespace appset::webhook
