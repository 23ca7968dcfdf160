#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "document/value.hpp"
#include "model/object.hpp"

namespace appset::webhook {

/// An object has one Event for each reason. A later one replaces its message and raises its count.
struct Event {
  document::Value about;  ///< An ObjectReference.
  std::string reason;
  std::string message;
  bool warning = true;
};

document::Value reference_to(const model::Object& object);

/// docs/reference/monitoring.md states these for users.
struct EventLimits {
  std::size_t waiting = 1000;
  std::size_t remembered = 4000;
  std::size_t burst = 25;
  std::chrono::milliseconds between_any{200};
  std::chrono::milliseconds between_same{2000};
};

/// Decides which Event is written when. It has no lock and no clock.
class EventQueue {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  struct Due {
    Event event;
    std::string key;
    std::size_t count = 0;  ///< How often the Event has occurred so far.
    bool is_new = true;
  };

  explicit EventQueue(EventLimits limits = {}) : limits_(limits) {}

  /// False if the queue is full.
  bool add(Event event, Instant now);
  /// Nothing while the queue is empty.
  std::optional<Instant> next_due() const;
  std::optional<Due> take(Instant now);

 private:
  struct Written {
    std::size_t count = 0;
    Instant at;
  };

  EventLimits limits_;
  std::unordered_map<std::string, Due> waiting_;
  std::multimap<Instant, std::string> schedule_;
  std::unordered_map<std::string, Written> written_;
  std::deque<std::string> oldest_first_;
  Instant allowed_from_ = Instant::min();
};

}  // namespace appset::webhook
