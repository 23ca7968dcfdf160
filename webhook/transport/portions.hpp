#pragma once

#include <algorithm>
#include <cstddef>

// How a server divides its memory and its file descriptors. docs/limits.md states this for users.
namespace appset::webhook {

/// The parts of the one budget. They are fixed, so that no kind of request can take what another needs.
struct Portions {
  /// For each event loop, to judge the request in hand.
  std::size_t loop_bytes;
  /// For the connections, and the bodies that they hold.
  std::size_t connection_bytes;
  /// For judging deferred requests.
  std::size_t worker_bytes;
  std::size_t connections;
};

constexpr Portions divide(std::size_t bytes, unsigned threads) {
  constexpr std::size_t silent_connection_bytes = 1024;
  const auto loop = std::min(std::size_t{4} << 20, bytes / 8 / threads);
  const auto connections = std::min(std::size_t{4096}, bytes / 64 / silent_connection_bytes);
  return {.loop_bytes = loop,
          .connection_bytes = bytes / 3 - connections * silent_connection_bytes,
          .worker_bytes = bytes - bytes / 3 - threads * loop,
          .connections = connections};
}

/// The rest are kept for the watches, and for reloading files.
constexpr std::size_t descriptors_for_connections(std::size_t limit) {
  return limit - std::max(limit / 4, std::min(limit / 2, std::size_t{128}));
}

}  // namespace appset::webhook
