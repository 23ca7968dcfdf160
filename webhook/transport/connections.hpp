#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

namespace appset::webhook {

/// The open connections and the memory that they hold. When memory or file descriptors run short, it chooses
/// whom to shed: of the phase that holds the most, the connection that has held the most for the longest.
/// So a flood of any one kind displaces only itself. Safe to use from any thread.
class Connections {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Phase {
    opening,     ///< The peer has not yet said enough to be answered.
    greeted,     ///< Its TLS hello is answered, but no request has begun.
    idle,        ///< Between requests.
    unfinished,  ///< The peer has more to send or to take.
    deferred,    ///< Its request is with the workers, so it cannot be shed.
  };

  enum class Grant { now, soon, never };

  /// Lists one connection for as long as it lives.
  class Entry {
   public:
    /// `alert` is called, from any thread, when the connection is shed. Its owner must then close it.
    Entry(Connections& connections, std::function<void()> alert, Clock::time_point now);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    /// Takes no lock, and nor does holding as much as before: an ordinary request does no more.
    void enter(Phase phase, Clock::time_point now);
    /// Sets what it holds. `soon` means that others are being shed, and that it should ask again.
    Grant hold(std::size_t bytes, Clock::time_point now);

    Clock::time_point since() const { return since_.load(std::memory_order_relaxed); }
    bool is_shed() const { return shed_; }
    /// For a connection that was chosen just as it first spoke, or as its request was deferred.
    void spare() { shed_ = false; }

   private:
    friend Connections;

    Connections& connections_;
    std::function<void()> alert_;
    std::atomic<Phase> phase_ = Phase::opening;
    std::atomic<Clock::time_point> since_;
    std::atomic<bool> shed_ = false;
    std::size_t bytes_ = 0;
    std::list<Entry*>::iterator place_;
  };

  explicit Connections(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// Whether one more may be opened, if there may be `most`. Shedding starts a little before that.
  bool make_way(std::size_t most, Clock::time_point now);

  std::size_t size() const;
  std::size_t bytes() const;

 private:
  using Measure = std::function<std::size_t(const Entry&)>;

  std::size_t staying(const Measure& measure) const;
  Entry* choose(const Measure& measure, Clock::time_point now) const;
  static void shed(Entry& entry);
  Grant make_room(const Entry& asking, std::size_t bytes, Clock::time_point now);

  std::size_t most_bytes_;
  mutable std::mutex mutex_;
  std::list<Entry*> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace appset::webhook
