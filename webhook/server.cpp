#include "webhook/server.hpp"

#include <atomic>
#include <exception>
#include <list>
#include <optional>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>
#include <sys/socket.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "webhook/connections.hpp"
#include "webhook/log.hpp"

namespace appset::webhook {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

// Naming the executor spares every operation the cost of Asio's type-erased one.
using Executor = asio::io_context::executor_type;
using Task = asio::awaitable<void, Executor>;
using Acceptor = tcp::acceptor::rebind_executor<Executor>::other;
using Socket = tcp::socket::rebind_executor<Executor>::other;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;
using Request = http::request<http::string_body>;

constexpr asio::use_awaitable_t<Executor> awaited;

// Beast reads no more at a time than its buffer has room for, starting from 512 bytes.
constexpr std::size_t read_buffer_bytes = std::size_t{64} << 10;
constexpr auto sweep_period = 100ms;
constexpr auto accept_pause = 100ms;
constexpr auto lingering = 2s;

auto noting(error_code& error) {
  return asio::redirect_error(awaited, error);
}

tcp::endpoint endpoint_of(std::string_view address, asio::io_context& context) {
  const auto colon = address.rfind(':');
  const auto port =
      colon == std::string_view::npos ? std::nullopt : text::parse_decimal(address.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535) throw std::runtime_error("it is not HOST:PORT");
  const auto host = text::trim(address.substr(0, colon), "[]");
  if (!host.empty()) return *tcp::resolver(context).resolve(host, std::to_string(*port)).begin();
  // Where there is IPv6, its wildcard takes IPv4 too.
  error_code no_ipv6;
  Acceptor probe(context);
  std::ignore = probe.open(tcp::v6(), no_ipv6);
  return {no_ipv6 ? tcp::v4() : tcp::v6(), static_cast<std::uint16_t>(*port)};
}

Acceptor open_acceptor(const tcp::endpoint& endpoint, asio::io_context& context) {
  Acceptor acceptor(context, endpoint.protocol());
  acceptor.set_option(Acceptor::reuse_address(true));
  if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

std::string to_text(const tcp::endpoint& endpoint) {
  const auto host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host, endpoint.port());
}

HttpRequest view_of(const Request& request) {
  const std::string_view target = request.target();
  return {.method = request.method_string(),
          .path = target.substr(0, target.find('?')),
          .content_type = request[http::field::content_type],
          .body = request.body()};
}

http::response<http::string_body> to_message(HttpResponse response, const Request& request, bool keep_alive) {
  http::response<http::string_body> message(static_cast<http::status>(response.status), request.version(),
                                            std::move(response.body));
  message.set(http::field::content_type, response.content_type);
  message.keep_alive(keep_alive);
  message.prepare_payload();
  if (request.method() == http::verb::head) message.body().clear();
  return message;
}

// Nothing if the peer has gone, so that there is no one to tell.
std::optional<HttpResponse> refusal_of(const error_code& error, const ServerLimits& limits) {
  if (error == http::error::body_limit) {
    return HttpResponse{413,
                        fmt::format("the body is larger than the limit of {} bytes\n", limits.body_bytes)};
  }
  const bool malformed = error.category() == make_error_code(http::error::bad_method).category() &&
                         error != http::error::end_of_stream && error != http::error::partial_message;
  if (malformed) return HttpResponse{400, fmt::format("not an HTTP request: {}\n", error.message())};
  return std::nullopt;
}

}  // namespace

class Server::Transport {
 public:
  Transport(unsigned threads, const ServerLimits& limits, Metrics& metrics)
      : limits_(limits), metrics_(metrics) {
    threads_.reserve(threads);
    for (unsigned count = 0; count < threads; ++count) threads_.emplace_back([this] { context_.run(); });
    sweeper_ = std::jthread([this](const std::stop_token& stop) { sweep(stop); });
  }

  ~Transport() {
    draining_ = true;
    stopping_ = true;
    // This wakes a pending accept, and is safe from another thread, as closing is not.
    for (auto& listener : listeners_) ::shutdown(listener.acceptor.native_handle(), SHUT_RDWR);
    work_.reset();
    threads_.clear();
  }

  std::string listen(std::string_view address, HttpHandler handler, const certs::Identity* identity) {
    auto acceptor = open_acceptor(endpoint_of(address, context_), context_);
    auto bound = to_text(acceptor.local_endpoint());
    listeners_.push_back({std::move(acceptor), std::move(handler), identity});
    spawn(accept_all(listeners_.back()));
    return bound;
  }

  void drain() { draining_ = true; }

 private:
  struct Listener {
    Acceptor acceptor;
    HttpHandler handler;
    const certs::Identity* identity;
  };

  void spawn(Task task) {
    asio::co_spawn(context_, std::move(task), [this](const std::exception_ptr& failure) {
      try {
        if (failure) std::rethrow_exception(failure);
      } catch (const std::exception& error) {
        metrics_.count_connection_errors("internal");
        log::error("dropped a connection", {{"cause", error.what()}});
      }
    });
  }

  // On a thread of its own, so that deadlines hold even when every worker is busy.
  void sweep(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(sweep_period);
      const auto late = connections_.end_late(Connections::Clock::now());
      if (late > 0) metrics_.count_connection_errors("deadline", late);
      if (stopping_) connections_.end_idle();
      metrics_.set_open_connections(connections_.size());
    }
  }

  Task accept_all(Listener& listener) {
    error_code last_error;
    while (!stopping_) {
      error_code error;
      Socket socket(context_);
      co_await listener.acceptor.async_accept(socket, noting(error));
      if (!error) {
        spawn(serve(std::move(socket), listener));
      } else if (!stopping_) {
        // Most likely no file descriptor is free, which passes as connections end.
        metrics_.count_connection_errors("accept");
        if (error != last_error) log::error("cannot accept connections", {{"cause", error.message()}});
        Timer pause(context_, accept_pause);
        co_await pause.async_wait(awaited);
      }
      last_error = error;
    }
  }

  Task serve(Socket socket, const Listener& listener) {
    Connections::Entry entry(connections_, socket.native_handle(), limits_.handshake);
    error_code error;
    std::ignore = socket.set_option(tcp::no_delay(true), error);
    if (listener.identity) {
      asio::ssl::stream<Socket&> stream(socket, listener.identity->new_session().release());
      co_await stream.async_handshake(asio::ssl::stream_base::server, noting(error));
      if (error) co_return report_handshake(error, socket);
      co_await converse(stream, entry, listener.handler);
      entry.idle_for(lingering);
      co_await stream.async_shutdown(noting(error));
    } else {
      co_await converse(socket, entry, listener.handler);
      entry.idle_for(lingering);
    }
    co_await linger(socket);
  }

  template <typename Stream>
  Task converse(Stream& stream, Connections::Entry& entry, const HttpHandler& handler) {
    boost::beast::flat_buffer buffer;
    buffer.reserve(read_buffer_bytes);
    error_code error;
    for (bool keep_alive = true; keep_alive && !error;) {
      if (buffer.size() == 0) {
        entry.idle_for(limits_.idle);
        buffer.commit(co_await stream.async_read_some(buffer.prepare(read_buffer_bytes), noting(error)));
        if (error) break;
      }
      entry.busy_for(limits_.request);
      http::request_parser<http::string_body> parser;
      parser.body_limit(limits_.body_bytes);
      // The header comes first and alone: when it reads eagerly, Beast 1.81 can overlook the body limit.
      co_await http::async_read_header(stream, buffer, parser, noting(error));
      if (!error && !parser.is_done()) co_await http::async_read(stream, buffer, parser, noting(error));

      auto response = error ? refusal_of(error, limits_) : handler(view_of(parser.get()));
      if (!response) break;
      if (response->status >= 400) metrics_.count_http_error(response->status);
      keep_alive = !error && parser.keep_alive() && !draining_;
      auto message = to_message(*std::move(response), parser.get(), keep_alive);
      co_await http::async_write(stream, message, noting(error));
    }
  }

  // Closing with input unread resets the connection, and the peer may lose our last answer.
  static Task linger(Socket& socket) {
    error_code error;
    std::ignore = socket.shutdown(Socket::shutdown_send, error);
    std::vector<char> discarded(read_buffer_bytes);
    while (!error) co_await socket.async_read_some(asio::buffer(discarded), noting(error));
  }

  void report_handshake(const error_code& error, const Socket& socket) {
    // A peer that hangs up without a word is a port probe.
    if (error.category() != asio::error::get_ssl_category()) return;
    metrics_.count_connection_errors("handshake");
    error_code gone;
    log::warning("TLS handshake failed",
                 {{"cause", error.message()}, {"peer", to_text(socket.remote_endpoint(gone))}});
  }

  ServerLimits limits_;
  Metrics& metrics_;
  Connections connections_;
  std::atomic<bool> draining_ = false;
  std::atomic<bool> stopping_ = false;
  asio::io_context context_;
  asio::executor_work_guard<Executor> work_{context_.get_executor()};
  std::list<Listener> listeners_;
  std::vector<std::jthread> threads_;
  std::jthread sweeper_;
};

Server::Server(unsigned threads, const ServerLimits& limits, Metrics& metrics)
    : transport_(std::make_unique<Transport>(threads, limits, metrics)) {}

Server::~Server() = default;

std::string Server::listen(std::string_view address, HttpHandler handler, const certs::Identity* identity) {
  try {
    return transport_->listen(address, std::move(handler), identity);
  } catch (const std::runtime_error& error) {
    const auto* system = dynamic_cast<const boost::system::system_error*>(&error);
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", text::quote(address),
                                         system ? system->code().message() : error.what()));
  }
}

void Server::drain() {
  transport_->drain();
}

}  // namespace appset::webhook
