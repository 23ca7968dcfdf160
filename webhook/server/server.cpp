#include "webhook/server/server.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <stdexcept>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <fmt/format.h>
#include <fmt/ostream.h>
#include <sys/resource.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/thread.hpp"
#include "text/unicode.hpp"
#include "webhook/server/connection.hpp"
#include "webhook/telemetry/log.hpp"

namespace appset::webhook {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Acceptor = tcp::acceptor::rebind_executor<Executor>::other;
using Clock = std::chrono::steady_clock;

constexpr auto sweep_period = 100ms;
constexpr auto accept_pause = 20ms;

// The other descriptors are kept for the watches, and for reloading files.
std::size_t most_connections(const ServerLimits& limits) {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t all = files.rlim_cur;
  const auto kept = std::max(all / 4, std::min(all / 2, std::size_t{128}));
  return std::min({all - kept, limits.memory_bytes >> 16, std::size_t{4096}});
}

// The parts of the memory are fixed, so that no kind of request can take what another needs.
std::size_t connection_bytes(const ServerLimits& limits) {
  return limits.memory_bytes / 3;
}

WorkerPool::Limits worker_limits(const ServerLimits& limits, unsigned threads) {
  // Deferred requests cannot be shed, so they must leave other connections a part.
  return {.queue = {.running = threads,
                    .waiting = std::min(std::size_t{256}, most_connections(limits) / 2),
                    .held_bytes = connection_bytes(limits) / 4 * 3,
                    .held_bytes_per_tenant = connection_bytes(limits) / 2},
          .worker_bytes = limits.memory_bytes / 8,
          .reserve_bytes = limits.memory_bytes / 2,
          .waiting_time = limits.backlog};
}

Acceptor listen_at(std::string_view address, const Executor& executor) {
  const auto colon = address.rfind(':');
  const auto port =
      colon == std::string_view::npos ? std::nullopt : text::parse_decimal(address.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535) throw std::runtime_error("it is not HOST:PORT");
  auto host = text::trim(address.substr(0, colon), "[]");
  if (host.empty()) {
    // Where there is IPv6, its wildcard takes IPv4 too.
    error_code error;
    host = Acceptor(executor).open(tcp::v6(), error) ? "0.0.0.0" : "::";
  }
  const auto found = tcp::resolver(executor).resolve(host, std::to_string(*port), tcp::resolver::passive);
  const tcp::endpoint endpoint = *found.begin();
  Acceptor acceptor(executor, endpoint.protocol());
  acceptor.set_option(Acceptor::reuse_address(true));
  acceptor.set_option(tcp::no_delay(true));  // Accepted sockets inherit it.
  if (endpoint.protocol() == tcp::v6()) acceptor.set_option(asio::ip::v6_only(false));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

// A connection stays on one thread, so an ordinary request needs no strand and wakes no other thread.
class IoThread {
 public:
  Executor executor() { return context_.get_executor(); }

  /// Returns once its coroutines have ended.
  void join() {
    work_.reset();
    thread_ = {};
  }

  ~IoThread() { work_.reset(); }

 private:
  asio::io_context context_{1};
  asio::executor_work_guard<Executor> work_{executor()};
  text::Thread thread_{[this](const std::stop_token&) { context_.run(); }};
};

}  // namespace

class Server::Impl {
 public:
  Impl(unsigned threads, const ServerLimits& limits, Metrics& metrics)
      : io_threads_(threads),
        state_{.limits = limits,
               .metrics = metrics,
               .connections = ConnectionTable(connection_bytes(limits), metrics),
               .workers = WorkerPool(worker_limits(limits, threads))} {
    asio::co_spawn(control_.executor(), sweep(), asio::detached);
  }

  ~Impl() {
    drain();
    asio::post(control_.executor(), [this] {
      stopping_ = true;
      for (auto& listener : listeners_) listener.acceptor.close();
    });
    control_.join();
    for (auto& thread : io_threads_) thread.join();
  }

  std::string listen(std::string_view address, Service service) {
    auto& listener = listeners_.emplace_back(listen_at(address, control_.executor()), std::move(service));
    auto bound = fmt::to_string(fmt::streamed(listener.acceptor.local_endpoint()));
    asio::co_spawn(control_.executor(), accept_all(listener), asio::detached);
    return bound;
  }

  void drain() { state_.draining = true; }

 private:
  struct Listener {
    Acceptor acceptor;
    Service service;
  };

  // One timer for all deadlines, where one for each read and write would cost every request system calls.
  Task<> sweep() {
    while (!stopping_ || state_.connections.size() > 0) {
      co_await pause(sweep_period);
      if (stopping_) state_.connections.close_idle();
      state_.connections.close_overdue(state_.limits, Clock::now());
      state_.workers.turn_away_overdue(Clock::now());
      state_.failed_handshakes = 0;
      state_.metrics.set_open_connections(state_.connections.size());
      state_.metrics.set_request_memory(state_.connections.bytes() + state_.workers.granted_bytes());
    }
  }

  Task<> accept_all(Listener& listener) {
    error_code last_error;
    for (std::size_t count = 0; !stopping_; ++count) {
      Socket socket(io_threads_[count % io_threads_.size()].executor());
      const auto [error] = co_await listener.acceptor.async_accept(socket, use_task);
      if (stopping_) break;
      if (error) {
        recover_from(error, error != last_error);
        co_await pause(accept_pause);
      } else {
        while (!state_.connections.make_room(most_connections(state_.limits), Clock::now()))
          co_await pause(shedding_pause);
        if (!stopping_) start_connection(std::move(socket), listener.service, state_);
      }
      last_error = error;
    }
  }

  // Most likely the rest of the program needs more descriptors than were kept for it.
  void recover_from(error_code error, bool is_news) {
    state_.metrics.count_connection_errors("accept");
    if (is_news) log::error("cannot accept connections", {{"cause", error.message()}});
    if (error.value() != EMFILE && error.value() != ENFILE) return;
    const auto open = state_.connections.size();
    state_.connections.make_room(open - open / 4, Clock::now());
  }

  // Before the workers, whose last act is to post to one of these.
  std::deque<IoThread> io_threads_;
  /// Accepts and sweeps, so that neither waits for a handler. Only it uses `stopping_`.
  IoThread control_;
  bool stopping_ = false;
  std::list<Listener> listeners_;
  ServerState state_;
};

Server::Server(unsigned threads, const ServerLimits& limits, Metrics& metrics)
    : impl_(std::make_unique<Impl>(threads, limits, metrics)) {}

Server::~Server() = default;

std::string Server::listen(std::string_view address, HttpHandler handler, const certs::Identity* identity) {
  const auto failure = [&](std::string_view cause) {
    return std::runtime_error(fmt::format("cannot listen on {}: {}", text::quote(address), cause));
  };
  try {
    return impl_->listen(address, {std::move(handler), identity});
  } catch (const boost::system::system_error& error) {
    throw failure(error.code().message());
  } catch (const std::runtime_error& error) {
    throw failure(error.what());
  }
}

void Server::drain() {
  impl_->drain();
}

}  // namespace appset::webhook
