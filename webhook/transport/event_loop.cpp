#include "webhook/transport/event_loop.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <span>
#include <utility>

#include <sys/epoll.h>
#include <sys/eventfd.h>

namespace appset::webhook {
namespace {

using Clock = Connections::Clock;
using Wait = Connection::Wait;

constexpr int memory_retry_milliseconds = 2;

// OpenSSL writes to its socket with no way to ask for this.
void block_sigpipe() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

unsigned events_of(Wait wait) {
  if (wait == Wait::input) return EPOLLIN;
  return wait == Wait::output ? unsigned{EPOLLOUT} : 0;
}

}  // namespace

EventLoop::Member::Member(Descriptor socket, const Service& service, EventLoop& loop)
    : connection(std::move(socket), service, loop.commons_, [&loop] { loop.alert(); }, Clock::now()) {}

EventLoop::EventLoop(Commons& commons)
    : commons_(commons),
      poll_(::epoll_create1(EPOLL_CLOEXEC)),
      bell_(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
  epoll_event ringing{.events = EPOLLIN, .data = {.ptr = nullptr}};
  checked(::epoll_ctl(poll_.number(), EPOLL_CTL_ADD, bell_.number(), &ringing));
  thread_ = std::thread([this] { run(); });
}

void EventLoop::adopt(Descriptor socket, const Service& service) {
  const std::scoped_lock lock(arrivals_mutex_);
  const auto member = arrivals_.emplace(arrivals_.end(), std::move(socket), service, *this);
  member->place = member;
  ++size_;
  alert();
}

void EventLoop::alert() {
  ::eventfd_write(bell_.number(), 1);
}

void EventLoop::finish() {
  finishing_ = true;
  alert();
  if (thread_.joinable()) thread_.join();
}

void EventLoop::run() {
  block_sigpipe();
  std::array<epoll_event, 32> events{};
  while (!finishing_ || size_ > 0) {
    const int count = ::epoll_wait(poll_.number(), events.data(), static_cast<int>(events.size()),
                                   short_of_memory_ ? memory_retry_milliseconds : -1);
    bool alerted = short_of_memory_;
    for (const auto& event : std::span(events).first(static_cast<std::size_t>(std::max(count, 0)))) {
      if (auto* member = static_cast<Member*>(event.data.ptr)) {
        follow(*member, member->connection.advance(Clock::now()));
      } else {
        alerted = true;
      }
    }
    // Last, because it may close a connection that one of these events points to.
    if (alerted) tend_all();
  }
}

void EventLoop::tend_all() {
  eventfd_t rings = 0;
  ::eventfd_read(bell_.number(), &rings);
  {
    const std::scoped_lock lock(arrivals_mutex_);
    members_.splice(members_.end(), arrivals_);
  }
  short_of_memory_ = false;
  const auto now = Clock::now();
  for (auto next = members_.begin(); next != members_.end();) {
    auto& member = *next++;
    follow(member, member.connection.tend(now));
  }
}

void EventLoop::follow(Member& member, Wait wait) {
  if (wait == Wait::memory) short_of_memory_ = true;
  if (const auto events = events_of(wait); events != member.events) {
    // A socket that is listed at all would report a hang-up again and again.
    const int change = member.events == 0 ? EPOLL_CTL_ADD : (events == 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD);
    epoll_event wanted{.events = events, .data = {.ptr = &member}};
    if (::epoll_ctl(poll_.number(), change, member.connection.socket().number(), &wanted) == 0) {
      member.events = events;
    }
  }
  if (wait != Wait::closed) return;
  members_.erase(member.place);
  --size_;
}

}  // namespace appset::webhook
