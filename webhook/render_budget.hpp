#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "model/world.hpp"
#include "render/render.hpp"
#include "webhook/http.hpp"

namespace appset::webhook {

/// What one attempt at a review may spend on rendering and judging. An attempt that needs more is abandoned,
/// and made again with more. Only past the largest share is a set unknown, so no verdict depends on the load.
class RenderBudget {
 public:
  // These are no std::exception, because they are no failure: nothing on their way may take them for one.
  struct Outgrown {
    std::size_t wanted_bytes;
  };
  struct OutOfTime {};

  /// The share that a deferred review starts with.
  static std::size_t middle_bytes();

  /// The largest share, with no limit on time.
  RenderBudget() = default;
  /// `time` is CPU time, and counts only where there is no hurry.
  explicit RenderBudget(const Room& room, std::chrono::nanoseconds time = std::chrono::seconds(2));

  /// Throws Outgrown or OutOfTime.
  render::Result render(const model::Object& set, const model::World& world,
                        const render::Sources& sources = {});
  /// To be called between pieces of work. Throws Outgrown or OutOfTime.
  void check_time();
  /// Before work that is slow and cannot be interrupted. Throws Outgrown if others wait for this thread.
  void refuse_hurry() const;

 private:
  std::size_t next_share() const;

  Room room_;
  std::chrono::nanoseconds time_ = std::chrono::nanoseconds::max();
  std::optional<std::chrono::steady_clock::time_point> next_check_;
  std::optional<std::chrono::nanoseconds> first_cpu_time_;
  std::size_t steps_spent_ = 0;
};

}  // namespace appset::webhook
