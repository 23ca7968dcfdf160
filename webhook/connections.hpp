#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <list>
#include <mutex>

namespace appset::webhook {

/// The open connections and their deadlines. Moving a deadline is one store, where a timer for each read
/// and write would cost system calls and a strand; a periodic sweep ends the connections that are late.
class Connections {
 public:
  using Clock = std::chrono::steady_clock;

  /// Lists one socket for as long as it lives. It must be destroyed before the socket is closed.
  class Entry {
   public:
    Entry(Connections& connections, int socket, Clock::duration allowed);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    /// The peer owes us something within this time.
    void busy_for(Clock::duration allowed);
    /// Nothing is under way, so ending the connection is no fault.
    void idle_for(Clock::duration allowed);

   private:
    friend Connections;

    Connections& connections_;
    int socket_;
    std::atomic<Clock::time_point> deadline_;
    std::atomic<bool> idle_ = false;
    bool ended_ = false;
    std::list<Entry*>::iterator place_;
  };

  /// Ends those past their deadline, and returns how many of them were busy.
  std::size_t end_late(Clock::time_point now);
  void end_idle();
  std::size_t size() const;

 private:
  static void end(Entry& entry);

  mutable std::mutex mutex_;
  std::list<Entry*> entries_;
};

}  // namespace appset::webhook
