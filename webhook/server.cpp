#include "webhook/server.hpp"

#include <algorithm>
#include <cerrno>
#include <list>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "text/unicode.hpp"
#include "webhook/log.hpp"
#include "webhook/transport/event_loop.hpp"
#include "webhook/transport/portions.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using Clock = Connections::Clock;

constexpr auto sweep_period = 100ms;
constexpr auto shedding_pause = 1ms;
constexpr auto accept_pause = 20ms;
constexpr std::size_t most_deferred = 256;

std::size_t descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

Backlog::Limits backlog_limits(const Portions& portions, unsigned threads) {
  // Deferred requests cannot be shed, so they must leave other connections a part.
  return {.working_bytes = portions.worker_bytes,
          .running_per_tenant = threads,
          .held_bytes = portions.connection_bytes / 4 * 3,
          .held_bytes_per_tenant = portions.connection_bytes / 2,
          .waiting = std::min(most_deferred, descriptors_for_connections(descriptor_limit()) / 2)};
}

}  // namespace

class Server::Transport {
 public:
  Transport(unsigned threads, const ServerLimits& limits, Metrics& metrics)
      : portions_(divide(limits.memory_bytes, threads)),
        commons_{
            .limits = limits,
            .room = {.bytes = portions_.loop_bytes, .most_bytes = portions_.worker_bytes, .hurried = true},
            .metrics = metrics,
            .connections = Connections(portions_.connection_bytes),
            .workers = Workers(backlog_limits(portions_, threads), metrics)} {
    while (loops_.size() < threads) loops_.emplace_back(commons_);
    sweeper_ = std::jthread([this](const std::stop_token& stop) { sweep(stop); });
  }

  ~Transport() {
    commons_.draining = true;
    commons_.stopping = true;
    for (auto& listener : listeners_) {
      ::shutdown(listener.socket.number(), SHUT_RDWR);
      listener.thread.join();
    }
    for (auto& loop : loops_) loop.finish();
  }

  std::string listen(std::string_view address, Service service) {
    auto& listener = listeners_.emplace_back(Listener{listen_at(address), std::move(service)});
    listener.thread = std::jthread([this, &listener] { accept_all(listener); });
    return own_address(listener.socket);
  }

  void drain() { commons_.draining = true; }

 private:
  struct Listener {
    Descriptor socket;
    Service service;
    std::jthread thread{};
  };

  // One timer for all deadlines, where one for each read and write would cost every request system calls.
  void sweep(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(sweep_period);
      for (auto& loop : loops_) {
        if (loop.size() > 0) loop.alert();
      }
      commons_.workers.turn_away_older_than(Clock::now() - commons_.limits.backlog);
      commons_.failed_handshakes = 0;
      commons_.metrics.set_open_connections(commons_.connections.size());
      commons_.metrics.set_request_memory(commons_.connections.bytes() + commons_.workers.working_bytes());
    }
  }

  void accept_all(const Listener& listener) {
    int last_error = 0;
    for (pollfd knocking{.fd = listener.socket.number(), .events = POLLIN}; !commons_.stopping;) {
      ::poll(&knocking, 1, -1);
      const auto most = std::min(portions_.connections, descriptors_for_connections(descriptor_limit()));
      if (!commons_.connections.make_way(most, Clock::now())) {
        std::this_thread::sleep_for(shedding_pause);
        continue;
      }
      const int socket = ::accept4(listener.socket.number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      const int error = socket < 0 ? errno : 0;
      if (socket >= 0) {
        std::ranges::min_element(loops_, {}, &EventLoop::size)->adopt(Descriptor(socket), listener.service);
      } else if (error != EAGAIN && error != ECONNABORTED && !commons_.stopping) {
        recover_from(error, error != last_error);
      }
      last_error = error;
    }
  }

  // Most likely the rest of the program needs more descriptors than were kept for it.
  void recover_from(int error, bool is_news) {
    commons_.metrics.count_connection_errors("accept");
    if (is_news) log::error("cannot accept connections", {{"cause", std::generic_category().message(error)}});
    if (const auto open = commons_.connections.size(); open > 0 && (error == EMFILE || error == ENFILE)) {
      commons_.connections.make_way(open - open / 4, Clock::now());
    }
    std::this_thread::sleep_for(accept_pause);
  }

  Portions portions_;
  std::list<Listener> listeners_;
  // Before the workers, whose last act may be to alert a loop that has finished.
  std::list<EventLoop> loops_;
  Commons commons_;
  std::jthread sweeper_;
};

Server::Server(unsigned threads, const ServerLimits& limits, Metrics& metrics)
    : transport_(std::make_unique<Transport>(threads, limits, metrics)) {}

Server::~Server() = default;

std::string Server::listen(std::string_view address, HttpHandler handler, const certs::Identity* identity) {
  try {
    return transport_->listen(address, {std::move(handler), identity});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", text::quote(address), error.what()));
  }
}

void Server::drain() {
  transport_->drain();
}

}  // namespace appset::webhook
