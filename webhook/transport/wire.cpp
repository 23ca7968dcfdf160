#include "webhook/transport/wire.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

namespace appset::webhook {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::string_view;

constexpr std::size_t header_limit = std::size_t{8} << 10;

// What is kept of a request. The strings keep their memory from one request to the next.
struct Parts {
  std::string method;
  std::string path;
  std::string content_type;
  int version = 11;
  char* buffer = nullptr;
  std::size_t body_begin = 0;
  std::size_t body_size = 0;
};

class Parser final : public http::basic_parser<true> {
 public:
  Parser(Parts& parts, std::size_t limit) : parts_(parts) {
    body_limit(limit);
    parts_.method.clear();
    parts_.content_type.clear();
    parts_.body_begin = parts_.body_size = 0;
  }

 private:
  void on_request_impl(http::verb, string_view method, string_view target, int version,
                       error_code&) override {
    parts_.method.assign(method.data(), method.size());
    parts_.path.assign(target.data(), std::min(target.size(), target.find('?')));
    parts_.version = version;
  }

  void on_field_impl(http::field name, string_view, string_view value, error_code&) override {
    if (name == http::field::content_type) parts_.content_type.assign(value.data(), value.size());
  }

  // The body stays where it arrived, except that chunks close up.
  std::size_t on_body_impl(string_view piece, error_code&) override {
    if (parts_.body_size == 0) parts_.body_begin = static_cast<std::size_t>(piece.data() - parts_.buffer);
    char* end = parts_.buffer + parts_.body_begin + parts_.body_size;
    if (end != piece.data()) std::memmove(end, piece.data(), piece.size());
    parts_.body_size += piece.size();
    return piece.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, string_view piece, error_code& error) override {
    return on_body_impl(piece, error);
  }

  void on_response_impl(int, string_view, int, error_code&) override {}
  void on_header_impl(error_code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, string_view, error_code&) override {}
  void on_finish_impl(error_code&) override {}

  Parts& parts_;
};

}  // namespace

// The buffer holds the body so far, and from `parsed` to `filled` what is yet to be parsed.
struct Wire::State {
  explicit State(std::size_t limit) : body_limit(limit) { parser.emplace(parts, body_limit); }

  void move_unparsed_to(std::size_t offset) {
    if (filled > parsed) std::memmove(buffer.get() + offset, buffer.get() + parsed, filled - parsed);
    filled -= parsed - offset;
    parsed = offset;
  }

  std::size_t body_limit;
  std::unique_ptr<char[]> buffer;
  std::size_t capacity = 0;
  std::size_t parsed = 0;
  std::size_t filled = 0;
  std::size_t header_bytes = 0;
  Parts parts;
  std::optional<Parser> parser;
  error_code error;
};

Wire::Wire(std::size_t body_limit) : state_(std::make_unique<State>(body_limit)) {}

Wire::~Wire() = default;

std::span<char> Wire::space() {
  return std::span(state_->buffer.get(), state_->capacity).subspan(state_->filled);
}

std::size_t Wire::capacity() const {
  return state_->capacity;
}

std::size_t Wire::next_capacity() const {
  const auto& state = *state_;
  const auto doubled = std::max(2 * state.capacity, first_capacity);
  if (state.capacity == 0 || !state.parser->is_header_done()) return doubled;
  const auto rest = state.parser->content_length_remaining();
  const auto whole = rest ? state.filled + *rest : state.body_limit + 3 * header_limit;
  // Both buffers exist for a moment, so the last step starts from less than half.
  return whole <= 2 * doubled ? whole : doubled;
}

void Wire::reserve(std::size_t capacity) {
  auto buffer = capacity > 0 ? std::make_unique_for_overwrite<char[]>(capacity) : nullptr;
  std::copy_n(state_->buffer.get(), state_->filled, buffer.get());
  state_->buffer = std::move(buffer);
  state_->parts.buffer = state_->buffer.get();
  state_->capacity = capacity;
}

Wire::Progress Wire::parse(std::size_t count) {
  auto& state = *state_;
  auto& parser = *state.parser;
  state.filled += count;
  state.error = {};
  // One part at a time: when it reads eagerly, Beast 1.81 can overlook the body limit.
  while (!state.error && !parser.is_done() && state.parsed < state.filled) {
    const bool in_header = !parser.is_header_done();
    const auto used =
        parser.put(boost::asio::const_buffer(state.buffer.get() + state.parsed, state.filled - state.parsed),
                   state.error);
    state.parsed += used;
    if (in_header) state.header_bytes += used;
  }
  if (state.error == http::error::body_limit) return Progress::too_large;
  if (state.error && state.error != http::error::need_more) return Progress::malformed;
  // Beast sets no bound on a chunk's header or a trailer, nor on a header that comes line by line.
  if (state.header_bytes > header_limit ||
      (!parser.is_done() && state.filled - state.parsed > header_limit)) {
    state.error = http::error::header_limit;
    return Progress::malformed;
  }
  if (parser.is_done()) return Progress::complete;
  state.move_unparsed_to(state.parts.body_begin + state.parts.body_size);
  return Progress::incomplete;
}

bool Wire::begun() const {
  return state_->filled > 0 || state_->parser->got_some();
}

HttpRequest Wire::request() const {
  const auto& parts = state_->parts;
  return {parts.method, parts.path, parts.content_type, {parts.buffer + parts.body_begin, parts.body_size}};
}

bool Wire::wants_keep_alive() const {
  return state_->parser->is_done() && state_->parser->keep_alive();
}

std::string Wire::fault() const {
  return state_->error.message();
}

void Wire::answer(const HttpResponse& response, bool keep_alive, std::string& output) {
  auto& state = *state_;
  const auto reason = http::obsolete_reason(static_cast<http::status>(response.status));
  output.assign("HTTP/1.1 ").append(fmt::format_int(response.status).c_str());
  output.append(" ").append(reason.data(), reason.size());
  output.append("\r\nContent-Type: ").append(response.content_type);
  output.append("\r\nContent-Length: ").append(fmt::format_int(response.body.size()).c_str());
  if (!keep_alive) output.append("\r\nConnection: close");
  if (keep_alive && state.parts.version == 10) output.append("\r\nConnection: keep-alive");
  output.append("\r\n\r\n");
  if (state.parts.method != "HEAD") output.append(response.body);

  if (!keep_alive) state.parsed = state.filled;
  state.move_unparsed_to(0);
  state.header_bytes = 0;
  state.parser.emplace(state.parts, state.body_limit);
}

}  // namespace appset::webhook
