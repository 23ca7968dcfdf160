// The only unit here that includes Asio and Beast, which are slow to compile.
#include "http/client.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/read.hpp>
#include <fmt/format.h>
#include <netinet/tcp.h>
#include <poll.h>

#include "http/body.hpp"
#include "http/link.hpp"
#include "http/route.hpp"
#include "http/socks.hpp"
#include "text/deadline.hpp"
#include "text/strings.hpp"

namespace appset::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Parser = beast::http::response_parser<beast::http::buffer_body>;

constexpr auto connect_timeout = 30s;
constexpr auto longest_idle = 60s;
constexpr std::size_t most_idle_connections = 8;
constexpr std::size_t piece_size = 65536;

/// A TCP socket whose calls block, but only until a deadline or a request to stop.
class Socket final : public Link {
 public:
  void limit(Clock::time_point deadline, std::stop_token stop) {
    deadline_ = deadline;
    stop_ = std::move(stop);
  }

  void connect(const Url& peer) {
    tcp::resolver::results_type addresses;
    resolver_.async_resolve(peer.host, std::to_string(peer.port), [&](error_code error, auto found) {
      outcome_ = error;
      addresses = std::move(found);
    });
    if (const auto error = wait()) throw Error(fmt::format("cannot find the address of {}", peer.host));
    asio::async_connect(socket_, addresses,
                        [this](error_code error, const tcp::endpoint&) { outcome_ = error; });
    if (const auto error = wait()) throw Error(text::ascii_lower(error.message()));
    socket_.set_option(tcp::no_delay(true));
    probe_when_silent();
  }

  std::size_t receive(std::span<char> buffer) override {
    socket_.async_read_some(asio::buffer(buffer.data(), buffer.size()), Transferred{this});
    const auto error = wait();
    if (error && error != asio::error::eof) throw Error(text::ascii_lower(error.message()));
    return transferred_;
  }

  void send(std::string_view bytes) override {
    for (; !bytes.empty(); bytes.remove_prefix(transferred_)) {
      socket_.async_write_some(asio::buffer(bytes), Transferred{this});
      if (const auto error = wait()) throw Error(text::ascii_lower(error.message()));
    }
  }

  /// An idle connection with something to read has been closed by its peer.
  bool is_quiet() {
    pollfd descriptor{socket_.native_handle(), POLLIN, 0};
    return ::poll(&descriptor, 1, 0) == 0;
  }

  tcp::socket& native() { return socket_; }

 private:
  struct Transferred {
    Socket* socket;
    void operator()(error_code error, std::size_t size) const {
      socket->outcome_ = error;
      socket->transferred_ = size;
    }
  };

  // After a throw the operation is still pending, so the socket must not be used again.
  error_code wait() {
    outcome_.reset();
    io_.restart();
    const std::stop_callback interrupt(stop_, [this] { io_.stop(); });
    io_.run_until(deadline_);
    if (!outcome_) throw Error(stop_.stop_requested() ? "cancelled" : "timed out");
    return *outcome_;
  }

  // A watch may be silent for minutes. Probes find a vanished peer in 25 seconds.
  void probe_when_silent() {
    socket_.set_option(asio::socket_base::keep_alive(true));
#ifdef TCP_KEEPIDLE
    for (const auto& [option, value] : {std::pair{TCP_KEEPIDLE, 10}, {TCP_KEEPINTVL, 5}, {TCP_KEEPCNT, 3}}) {
      ::setsockopt(socket_.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
    }
#endif
  }

  asio::io_context io_{1};
  tcp::resolver resolver_{io_};
  tcp::socket socket_{io_};
  Clock::time_point deadline_;
  std::stop_token stop_;
  std::optional<error_code> outcome_;
  std::size_t transferred_ = 0;
};

/// A link in the shape that Asio and Beast ask of a blocking stream.
struct Stream {
  using lowest_layer_type = tcp::socket;
  using executor_type = tcp::socket::executor_type;

  Link& link;
  Socket& socket;

  tcp::socket& lowest_layer() { return socket.native(); }

  std::size_t read_some(const auto& buffers) {
    const asio::mutable_buffer first = *asio::buffer_sequence_begin(buffers);
    return link.receive({static_cast<char*>(first.data()), first.size()});
  }
  std::size_t read_some(const auto& buffers, error_code& error) {
    const auto size = read_some(buffers);
    error = size == 0 ? asio::error::eof : error_code();
    return size;
  }
  std::size_t write_some(asio::const_buffer buffer, error_code& error) {
    error = {};
    link.send({static_cast<const char*>(buffer.data()), buffer.size()});
    return buffer.size();
  }
};

class TlsLink final : public Link {
 public:
  TlsLink(Stream below, SSL_CTX* context, const std::string& name) : stream_(below, SSL_new(context)) {
    auto* ssl = stream_.native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name.c_str()) != 1) {
      SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS | X509_CHECK_FLAG_NEVER_CHECK_SUBJECT);
      SSL_set1_host(ssl, name.c_str());
      SSL_set_tlsext_host_name(ssl, name.c_str());
    }
    error_code error;
    if (!stream_.handshake(asio::ssl::stream_base::client, error)) return;
    const auto verdict = SSL_get_verify_result(ssl);
    if (verdict == X509_V_OK) throw Error("the TLS handshake failed: " + error.message());
    throw Error(fmt::format("its certificate is not trusted for {}: {}", name,
                            X509_verify_cert_error_string(verdict)));
  }

  std::size_t receive(std::span<char> buffer) override {
    error_code error;
    const auto size = stream_.read_some(asio::buffer(buffer.data(), buffer.size()), error);
    if (error == asio::ssl::error::stream_truncated) throw Error("the connection was closed");
    if (error && error != asio::error::eof) throw Error(error.message());
    return size;
  }

  void send(std::string_view bytes) override { asio::write(stream_, asio::buffer(bytes)); }

 private:
  asio::ssl::stream<Stream> stream_;
};

class Connection {
 public:
  Connection(const Route& route, Clock::time_point deadline, const std::stop_token& stop) {
    buffer_.reserve(piece_size);
    socket_.limit(std::min(deadline, text::deadline_after(connect_timeout)), stop);
    socket_.connect(route.proxy.value_or(route.server));
    if (route.proxy_context) secure(route.proxy_context.get(), route.proxy->host);
    if (route.proxy && route.proxy->scheme.starts_with("socks")) {
      open_socks_tunnel(top(), *route.proxy, route.server);
    } else if (route.proxy && !route.is_forwarded()) {
      open_http_tunnel(route);
    }
    if (route.server_context) secure(route.server_context.get(), route.server_name);
  }

  /// Sends a request and reads the head of its answer.
  Response ask(std::string_view message, Clock::time_point deadline, const std::stop_token& stop) {
    socket_.limit(deadline, stop);
    reusable_until_ = {};
    top().send(message);
    return read_head();
  }

  void read_body(const Request& request, Clock::time_point deadline, Response& response) {
    socket_.limit(deadline, request.stop);
    const bool by_lines = request.on_line && response.ok();
    Body body(response.header("content-encoding") == "gzip", request.size_limit);
    std::string piece(piece_size, '\0');
    while (!parser_->is_done()) {
      body.append(read_piece(piece));
      if (by_lines && !body.take_lines(request.on_line)) return;
    }
    response.body = body.finish();
    if (by_lines && !response.body.empty()) request.on_line(std::exchange(response.body, {}));
    if (parser_->keep_alive() && buffer_.size() == 0) reusable_until_ = Clock::now() + longest_idle;
  }

  bool is_reusable() { return Clock::now() < reusable_until_ && socket_.is_quiet(); }

 private:
  Link& top() { return layers_.empty() ? static_cast<Link&>(socket_) : *layers_.back(); }

  void secure(SSL_CTX* context, const std::string& name) {
    layers_.push_back(std::make_unique<TlsLink>(Stream{top(), socket_}, context, name));
  }

  void open_http_tunnel(const Route& route) {
    top().send(route.tunnel_request());
    if (const auto answer = read_head(); !answer.ok()) {
      throw Error(fmt::format("the proxy refused with status {}", answer.status));
    }
  }

  Response read_head() {
    Stream stream{top(), socket_};
    do {
      parser_.emplace();
      parser_->header_limit(piece_size);
      parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
      error_code error;
      beast::http::read_header(stream, buffer_, *parser_, error);
      if (error == beast::http::error::end_of_stream) throw Error("the connection was closed");
      if (error) throw Error("the answer is not HTTP: " + error.message());
    } while (parser_->get().result_int() < 200);
    Response response{.status = static_cast<int>(parser_->get().result_int())};
    for (const auto& field : parser_->get()) {
      response.headers.emplace_back(text::ascii_lower(field.name_string()), field.value());
    }
    return response;
  }

  std::string_view read_piece(std::string& space) {
    Stream stream{top(), socket_};
    auto& window = parser_->get().body();
    window.data = space.data();
    window.size = space.size();
    error_code error;
    beast::http::read_some(stream, buffer_, *parser_, error);
    if (error && error != beast::http::error::need_buffer) throw Error("the answer was cut short");
    return {space.data(), space.size() - window.size};
  }

  Socket socket_;
  std::vector<std::unique_ptr<TlsLink>> layers_;
  beast::flat_buffer buffer_;
  std::optional<Parser> parser_;
  Clock::time_point reusable_until_;
};

}  // namespace

struct Client::Pool {
  explicit Pool(Route way) : route(std::move(way)) {}

  Route route;
  std::mutex mutex;
  std::vector<std::unique_ptr<Connection>> idle;

  std::unique_ptr<Connection> take() {
    const std::scoped_lock lock(mutex);
    while (!idle.empty()) {
      auto connection = std::move(idle.back());
      idle.pop_back();
      if (connection->is_reusable()) return connection;
    }
    return nullptr;
  }

  void give_back(std::unique_ptr<Connection> connection) {
    const std::scoped_lock lock(mutex);
    if (idle.size() < most_idle_connections && connection->is_reusable())
      idle.push_back(std::move(connection));
  }

  Response exchange(const Request& request) {
    const auto message = route.serialize(request);
    const auto deadline = text::deadline_after(request.timeout);
    const auto header_deadline = std::min(deadline, text::deadline_after(request.header_timeout));
    Response response;
    auto connection = take();
    try {
      if (connection) response = connection->ask(message, header_deadline, request.stop);
    } catch (const Error&) {
      // The server may have closed a kept connection just now. Only a read is safe to repeat.
      if (request.method != "GET" || Clock::now() >= header_deadline) throw;
      connection.reset();
    }
    if (!connection) {
      connection = std::make_unique<Connection>(route, header_deadline, request.stop);
      response = connection->ask(message, header_deadline, request.stop);
    }
    connection->read_body(request, deadline, response);
    give_back(std::move(connection));
    return response;
  }
};

std::string_view Response::header(std::string_view name) const {
  const auto found = std::ranges::find(headers, name, &Headers::value_type::first);
  return found == headers.end() ? std::string_view() : found->second;
}

Client::Client(Url server, const Tls& tls, std::optional<Url> proxy)
    : pool_(std::make_unique<Pool>(Route(std::move(server), tls, std::move(proxy)))) {}

Client::~Client() = default;

Response Client::send(const Request& request) {
  const auto located = [&route = pool_->route](std::string_view cause) {
    const auto through = route.proxy ? " through the proxy " + route.proxy->origin() : "";
    return Error(fmt::format("no answer from {}{}: {}", route.server.origin(), through, cause));
  };
  try {
    return pool_->exchange(request);
  } catch (const Error& error) {
    throw located(error.what());
  } catch (const boost::system::system_error& error) {
    throw located(error.code().message());
  }
}

}  // namespace appset::http
