#include "webhook/server/connection.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ostream.h>
#include <poll.h>

#include "webhook/server/request_parser.hpp"
#include "webhook/telemetry/log.hpp"

namespace appset::webhook {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Phase = ConnectionTable::Phase;
using Transfer = Task<std::tuple<error_code, std::size_t>>;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t input_bytes = 16 * kibibyte;
// A body or an answer up to this size needs no more than the connection holds anyway.
constexpr std::size_t kept_buffer_bytes = 16 * kibibyte;
// Those three, Asio's four TLS buffers, and OpenSSL's state with its two.
constexpr std::size_t session_bytes = 176 * kibibyte;
// OpenSSL allocates for a handshake message as soon as it is announced, and one may have 128 KiB.
constexpr std::size_t handshake_bytes = 304 * kibibyte;
constexpr std::chrono::milliseconds pause_before_asking_again{250};
constexpr unsigned handshakes_logged_in_one_sweep = 4;

std::size_t beyond_kept(std::size_t capacity) {
  return capacity > kept_buffer_bytes ? capacity : 0;
}

// It never waits for a timer: the table closes the socket at a deadline, which fails the pending operation.
class Connection {
 public:
  Connection(Socket socket, const Service& service, ServerState& state)
      : service_(service),
        state_(state),
        socket_(std::move(socket)),
        entry_(state.connections, socket_.native_handle(), Clock::now()) {}

  Task<> serve();

 private:
  Task<bool> shake_hands();
  Task<> answer_requests();
  Task<error_code> read_request(RequestParser& parser);
  Task<std::optional<HttpResponse>> run_on_worker(HttpRequest request, std::string tenant);
  Task<std::optional<HttpResponse>> await_answer(HttpRequest request, std::string tenant);
  Task<> close_gracefully();
  std::optional<HttpResponse> refusal_for(error_code error);
  HttpResponse turn_away(HttpRequest request);
  void format(const HttpResponse& response, bool with_body, bool keep_alive);
  void report_failed_handshake(error_code error);
  bool has_hung_up();

  bool hold(std::size_t body_bytes, std::size_t output_bytes = 0) {
    const auto bytes = session_bytes + beyond_kept(body_bytes) + beyond_kept(output_bytes);
    return bytes == entry_.bytes() || entry_.hold(bytes, Clock::now());
  }

  Transfer read_some() {
    const auto space = input_.prepare(input_bytes - input_.size());
    return tls_ ? tls_->async_read_some(space, use_task) : socket_.async_read_some(space, use_task);
  }

  Transfer write() {
    const auto bytes = asio::buffer(output_);
    return tls_ ? asio::async_write(*tls_, bytes, use_task) : asio::async_write(socket_, bytes, use_task);
  }

  const Service& service_;
  ServerState& state_;
  Socket socket_;
  ConnectionTable::Entry entry_;
  std::optional<asio::ssl::stream<Socket&>> tls_;
  boost::beast::flat_buffer input_;
  std::vector<char> body_;
  std::string output_;
  bool has_hello_ = false;
};

Task<> Connection::serve() {
  // Until the peer speaks, the connection costs next to nothing.
  if (const auto [error] = co_await socket_.async_wait(Socket::wait_read, use_task); error) co_return;
  while (true) {
    // The wait is not its fault, so it must not make it the oldest.
    entry_.enter(Phase::hello, Clock::now());
    if (!entry_.must_wait()) break;
    co_await pause(shedding_pause);
  }
  if (service_.identity) {
    const bool secured = co_await shake_hands();
    if (!secured) co_return;
  }
  if (hold(0)) co_await answer_requests();
}

Task<bool> Connection::shake_hands() {
  // Until its hello is read, it is us that it waits for, and it must not be shed with those that stall.
  entry_.enter(Phase::handshake);
  if (!entry_.hold(handshake_bytes, Clock::now())) co_return false;
  tls_.emplace(socket_, service_.identity->new_session().release());
  // Asio has OpenSSL free its buffers after each record, which every request would pay for.
  SSL_clear_mode(tls_->native_handle(), SSL_MODE_RELEASE_BUFFERS);
  const auto on_hello = [](SSL* /*session*/, void* self) {
    auto& connection = *static_cast<Connection*>(self);
    connection.has_hello_ = true;
    connection.entry_.enter(Phase::handshake);
    return 1;
  };
  SSL_set_cert_cb(tls_->native_handle(), on_hello, this);
  // What has arrived is handed over at once. Asio's own read would let other connections go first.
  error_code gone;
  const auto arrived = input_.prepare(std::min(socket_.available(gone), input_bytes));
  const auto hello = asio::buffer(arrived, socket_.read_some(arrived, gone));
  auto begin = [&](auto resume) {
    tls_->async_handshake(asio::ssl::stream_base::server, hello, std::move(resume));
    if (!has_hello_) entry_.enter(Phase::hello);
  };
  auto token = use_task;
  const auto [error, size] =
      co_await asio::async_initiate<decltype(token), void(error_code, std::size_t)>(begin, token);
  // A peer that hangs up without a word is a port probe.
  if (error && error.category() == asio::error::get_ssl_category()) report_failed_handshake(error);
  co_return !error;
}

void Connection::report_failed_handshake(error_code error) {
  state_.metrics.count_connection_errors("handshake");
  if (state_.failed_handshakes++ >= handshakes_logged_in_one_sweep) return;
  error_code gone;
  const auto peer = fmt::to_string(fmt::streamed(socket_.remote_endpoint(gone)));
  log::warning("TLS handshake failed", {{"cause", error.message()}, {"peer", gone ? "" : peer}});
}

Task<> Connection::answer_requests() {
  for (bool keep_alive = true; keep_alive;) {
    RequestParser parser(body_, state_.limits.body_bytes, [this](std::size_t bytes) { return hold(bytes); });
    const auto error = co_await read_request(parser);
    auto request = parser.request();
    request.on_io_thread = true;
    auto response = error ? refusal_for(error) : service_.handler(request);
    if (response && response->deferral)
      response = co_await await_answer(parser.request(), response->deferral->tenant);
    if (!response) co_return;

    keep_alive = !error && parser.keep_alive() && !state_.draining;
    format(*response, !parser.is_head(), keep_alive);
    response.reset();
    if (body_.capacity() > kept_buffer_bytes) body_ = std::vector<char>();
    if (!hold(0, output_.capacity())) co_return;
    // Requests that have arrived on other connections go first. Answers then leave together, and a client
    // under load is woken once for several.
    co_await asio::post(socket_.get_executor(), use_task);
    if (const auto [failure, size] = co_await write(); failure) co_return;
    if (output_.capacity() > kept_buffer_bytes) std::string().swap(output_);
    hold(0);
  }
  co_await close_gracefully();
}

Task<error_code> Connection::read_request(RequestParser& parser) {
  // The last read may have brought more than one request.
  bool begun = input_.size() > 0;
  entry_.enter(begun ? Phase::request : Phase::idle, Clock::now());
  while (true) {
    if (const auto error = parser.consume(input_); error || parser.is_done()) co_return error;
    const auto [error, size] = co_await read_some();
    if (error) co_return asio::error::eof;
    input_.commit(size);
    if (!std::exchange(begun, true)) entry_.enter(Phase::request, Clock::now());
  }
}

std::optional<HttpResponse> Connection::refusal_for(error_code error) {
  if (error == asio::error::eof) return std::nullopt;
  if (error == asio::error::no_memory) {
    state_.metrics.count_overload(Overload::memory);
    return HttpResponse{503, "this request does not fit within --request-memory-mib\n"};
  }
  if (error == http::error::body_limit) {
    return HttpResponse{
        413, fmt::format("the body is larger than the limit of {} bytes\n", state_.limits.body_bytes)};
  }
  return HttpResponse{400, fmt::format("not an HTTP request: {}\n", error.message())};
}

/// Nothing if the caller has hung up. No worker is held while an answer is premature.
Task<std::optional<HttpResponse>> Connection::await_answer(HttpRequest request, std::string tenant) {
  request.may_wait = true;
  while (true) {
    auto response = co_await run_on_worker(request, tenant);
    if (!response || !response->is_premature) co_return response;
    co_await pause(pause_before_asking_again);
    if (has_hung_up()) co_return std::nullopt;
  }
}

/// The same.
Task<std::optional<HttpResponse>> Connection::run_on_worker(HttpRequest request, std::string tenant) {
  std::optional<HttpResponse> response;
  std::exception_ptr failure;
  Job job{.tenant = std::move(tenant), .held_bytes = entry_.bytes(), .arrived = Clock::now()};
  job.run = [&](RequestBudget::Limits limits) {
    request.limits = std::move(limits);
    request.limits.caller_hung_up = [this] { return has_hung_up(); };
    try {
      response = service_.handler(request);
    } catch (const RequestBudget::Cancelled&) {
      response.reset();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  auto submit = [&](auto resume) {
    job.finish = [shared = std::make_shared<decltype(resume)>(std::move(resume))] {
      asio::post(std::move(*shared));
    };
    state_.workers.submit(std::move(job));
  };
  state_.metrics.count_deferral();
  entry_.enter(Phase::deferred);
  asio::use_awaitable_t<Executor> token;
  co_await asio::async_initiate<decltype(token), void()>(submit, token);
  entry_.enter(Phase::request);

  if (failure) std::rethrow_exception(failure);
  if (!response && !has_hung_up()) response = turn_away(std::move(request));
  co_return response;
}

HttpResponse Connection::turn_away(HttpRequest request) {
  state_.metrics.count_overload(Overload::backlog);
  request.on_io_thread = request.turned_away = true;
  auto response = service_.handler(request);
  return response.deferral ? HttpResponse{429, "too many costly requests are waiting\n"} : response;
}

// A worker calls this while the coroutine is suspended. Peeking could not tell, as a TLS close is data.
bool Connection::has_hung_up() {
  pollfd peer{.fd = socket_.native_handle(), .events = POLLRDHUP};
  return ::poll(&peer, 1, 0) > 0;
}

// One buffer makes one TLS record and one system call.
void Connection::format(const HttpResponse& response, bool with_body, bool keep_alive) {
  if (response.status >= 400) state_.metrics.count_http_error(response.status);
  const std::string_view reason = http::obsolete_reason(static_cast<http::status>(response.status));
  output_.clear();
  fmt::format_to(
      std::back_inserter(output_),
      FMT_COMPILE("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n\r\n"),
      response.status, reason, response.content_type, response.body.size(),
      std::string_view(keep_alive ? "keep-alive" : "close"));
  if (with_body) output_ += response.body;
}

// Closing with input unread resets the connection, and the peer may lose our last answer.
Task<> Connection::close_gracefully() {
  entry_.enter(Phase::closing, Clock::now());
  if (tls_) {
    SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);  // Do not wait for the peer's.
    co_await tls_->async_shutdown(use_task);
    tls_.reset();
  }
  error_code error;
  error = socket_.shutdown(Socket::shutdown_send, error);
  input_.clear();
  while (!error) error = std::get<error_code>(co_await read_some());
}

Task<> run(std::unique_ptr<Connection> connection, Metrics& metrics) {
  try {
    co_await connection->serve();
  } catch (const std::exception& error) {
    metrics.count_connection_errors("internal");
    log::error("dropped a connection", {{"cause", error.what()}});
  }
}

}  // namespace

Task<> pause(std::chrono::milliseconds time) {
  const auto executor = co_await asio::this_coro::executor;
  asio::steady_timer timer(executor, time);
  co_await timer.async_wait(use_task);
}

void start_connection(Socket socket, const Service& service, ServerState& state) {
  const auto executor = socket.get_executor();
  auto connection = std::make_unique<Connection>(std::move(socket), service, state);
  asio::co_spawn(executor, run(std::move(connection), state.metrics), asio::detached);
}

}  // namespace appset::webhook
