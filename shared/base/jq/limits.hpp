#pragma once

#include <chrono>
#include <cstddef>

namespace appset::jq {

/// What compiling an expression may cost, and then each run of it. docs/reference/limits.md states these for
/// users.
struct Limits {
  std::chrono::milliseconds cpu_time{1000};
  std::size_t memory_bytes = std::size_t{256} << 20;
};

}  // namespace appset::jq
