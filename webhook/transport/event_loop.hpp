#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <mutex>
#include <thread>

#include "webhook/transport/connection.hpp"

namespace appset::webhook {

/// One thread, and the connections that it alone serves. So an ordinary request is read, judged and answered
/// with no lock and no other thread. Its public functions are safe to call from any thread.
class EventLoop {
 public:
  explicit EventLoop(Commons& commons);
  ~EventLoop() { finish(); }

  void adopt(Descriptor socket, const Service& service);
  /// Has every connection tended.
  void alert();
  /// Returns once the last connection has closed. None may be adopted from now on.
  void finish();
  std::size_t size() const { return size_; }

 private:
  struct Member {
    Member(Descriptor socket, const Service& service, EventLoop& loop);

    Connection connection;
    unsigned events = 0;
    std::list<Member>::iterator place;
  };

  void run();
  void tend_all();
  void follow(Member& member, Connection::Wait wait);

  Commons& commons_;
  Descriptor poll_;
  Descriptor bell_;
  std::mutex arrivals_mutex_;
  std::list<Member> arrivals_;
  std::list<Member> members_;
  std::atomic<std::size_t> size_ = 0;
  std::atomic<bool> finishing_ = false;
  bool short_of_memory_ = false;
  std::thread thread_;
};

}  // namespace appset::webhook
