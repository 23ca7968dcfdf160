#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>

#include <pthread.h>

namespace appset::text {

/// A std::jthread with a stack of a known size, for work that recurses as deep as its input is nested. The
/// limits on nesting count on it, and a default stack may be far smaller: 512 KiB on macOS.
class Thread {
 public:
  static constexpr std::size_t stack_bytes = std::size_t{8} << 20U;
  using Body = std::function<void(const std::stop_token&)>;

  Thread() = default;
  /// Throws std::system_error if it cannot start.
  explicit Thread(Body body);
  Thread(Thread&& other) noexcept;
  Thread& operator=(Thread&& other) noexcept;
  /// Asks it to stop, and waits for it.
  ~Thread();

  void request_stop() { stop_.request_stop(); }
  void detach();

 private:
  std::stop_source stop_{std::nostopstate};
  std::optional<pthread_t> handle_;
};

}  // namespace appset::text
