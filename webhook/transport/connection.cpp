#include "webhook/transport/connection.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "webhook/log.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using Grant = Connections::Grant;
using Phase = Connections::Phase;
using Status = Channel::Status;
using Wait = Connection::Wait;

// OpenSSL allocates for a handshake message as soon as it is announced, and one may have 128 KiB.
constexpr std::size_t handshake_bytes = std::size_t{256} << 10;
// Its state, and a record each way.
constexpr std::size_t session_bytes = std::size_t{48} << 10;
// Buffers up to this size stay for the next request, if that comes soon.
constexpr std::size_t kept_buffer_bytes = std::size_t{128} << 10;
constexpr auto kept_buffer_time = 1s;
constexpr std::size_t usual_output_bytes = std::size_t{8} << 10;

constexpr auto lingering_time = 2s;
constexpr int reads_in_one_turn = 16;
constexpr unsigned handshakes_logged_in_one_sweep = 4;

// A socket can nearly always take output, so this brings the connection back after the others' turn.
constexpr Wait next_turn = Wait::output;

Wait wait_for(Status status) {
  if (status == Status::ended) return Wait::closed;
  return status == Status::needs_input ? Wait::input : Wait::output;
}

}  // namespace

Connection::Connection(Descriptor socket, const Service& service, Commons& commons,
                       std::function<void()> alert, Time now)
    : service_(service),
      commons_(commons),
      alert_(std::move(alert)),
      entry_(commons.connections, alert_, now),
      channel_(std::move(socket)),
      wire_(commons.limits.body_bytes) {}

Wait Connection::advance(Time now) {
  now_ = now;
  try {
    Step waits;
    while (!waits) waits = step();
    wait_ = *waits;
  } catch (const std::exception& error) {
    commons_.metrics.count_connection_errors("internal");
    log::error("dropped a connection", {{"cause", error.what()}});
    wait_ = Wait::closed;
  }
  return wait_;
}

Wait Connection::tend(Time now) {
  now_ = now;
  if (state_ == State::deferred) {
    if (entry_.is_shed()) entry_.spare();
    return advance(now);
  }
  if (entry_.is_shed()) {
    // It may only seem silent, because this thread was busy while a flood came in behind it.
    const bool unread = state_ == State::silent && wait_ == Wait::input && has_input(socket());
    return unread ? advance(now) : give_way();
  }
  const bool at_rest = state_ == State::idle || state_ == State::lingering;
  if (is_late()) {
    if (!at_rest) commons_.metrics.count_connection_errors("deadline");
    return Wait::closed;
  }
  if (commons_.stopping && (at_rest || state_ == State::silent)) return Wait::closed;
  if (state_ == State::idle && now - entry_.since() > kept_buffer_time) free_buffers();
  return wait_ == Wait::memory ? advance(now) : wait_;
}

Connection::Step Connection::step() {
  switch (state_) {
    case State::silent: return open();
    case State::shaking_hands: return shake_hands();
    case State::idle:
    case State::reading: return read();
    case State::deferred: return take_deferred_answer();
    case State::writing: return write();
    case State::lingering: return linger();
  }
  return Wait::closed;
}

// Only now that the peer has spoken does the connection cost memory.
Connection::Step Connection::open() {
  const bool just_spoke = wait_ != Wait::memory;
  if (just_spoke) entry_.enter(Phase::opening, now_);
  const auto grant = entry_.hold(service_.identity ? handshake_bytes : needed_bytes(), now_);
  // After `hold`, which waits out any choosing that still took it for silent.
  if (just_spoke) entry_.spare();
  if (grant != Grant::now) return grant == Grant::soon ? Wait::memory : give_way();
  if (service_.identity) channel_.start_tls(service_.identity->new_session());
  state_ = service_.identity ? State::shaking_hands : State::idle;
  return std::nullopt;
}

Connection::Step Connection::shake_hands() {
  const auto status = channel_.shake_hands();
  if (channel_.has_answered_hello()) entry_.enter(Phase::greeted, entry_.since());
  if (status == Status::done) {
    entry_.hold(needed_bytes(), now_);
    state_ = State::idle;
    return std::nullopt;
  }
  // A peer that hangs up without a word is a port probe.
  if (const auto cause = status == Status::ended ? Channel::handshake_failure() : ""; !cause.empty()) {
    commons_.metrics.count_connection_errors("handshake");
    if (commons_.failed_handshakes++ < handshakes_logged_in_one_sweep) {
      log::warning("TLS handshake failed", {{"cause", cause}, {"peer", peer_address(socket())}});
    }
  }
  return wait_for(status);
}

Connection::Step Connection::read() {
  // The last read may have brought more than one request.
  auto progress = state_ == State::reading ? wire_.parse(0) : Wire::Progress::incomplete;
  for (int reads = 0; progress == Wire::Progress::incomplete; ++reads) {
    if (reads == reads_in_one_turn) return next_turn;
    if (wire_.space().empty()) return grow_buffer();
    const auto [status, bytes] = channel_.read(wire_.space());
    if (status != Status::done) return wait_for(status);
    if (std::exchange(state_, State::reading) == State::idle) entry_.enter(Phase::unfinished, now_);
    progress = wire_.parse(bytes);
  }
  if (progress == Wire::Progress::complete) return handle();
  if (progress == Wire::Progress::malformed) {
    return answer({400, fmt::format("not an HTTP request: {}\n", wire_.fault())});
  }
  return answer(
      {413, fmt::format("the body is larger than the limit of {} bytes\n", commons_.limits.body_bytes)});
}

Connection::Step Connection::grow_buffer() {
  const auto capacity = wire_.next_capacity();
  // The first buffer is paid for with the connection.
  const auto grant = entry_.hold(needed_bytes() + (wire_.capacity() > 0 ? capacity : 0), now_);
  if (grant == Grant::soon) return Wait::memory;
  if (grant == Grant::never) return answer(out_of_memory(commons_.metrics));
  wire_.reserve(capacity);
  entry_.hold(needed_bytes(), now_);
  return std::nullopt;
}

Connection::Step Connection::handle() {
  auto request = wire_.request();
  request.room = commons_.room;
  auto response = service_.handler(request);
  return response.deferral ? defer(*std::move(response.deferral)) : answer(response);
}

Connection::Step Connection::defer(Deferral need) {
  commons_.metrics.count_deferral();
  const auto run = [this](const Room& room) {
    auto request = wire_.request();
    request.room = room;
    return service_.handler(request);
  };
  const auto finish = [this, alert = alert_](std::optional<HttpResponse> response) {
    deferred_answer_ = std::move(response);
    deferred_finished_ = true;  // From here on, the connection may be gone.
    alert();
  };
  state_ = State::deferred;
  entry_.enter(Phase::deferred, entry_.since());
  commons_.workers.submit({std::move(need), needed_bytes(), now_, run, finish});
  return Wait::worker;
}

Connection::Step Connection::take_deferred_answer() {
  if (!deferred_finished_.exchange(false)) return Wait::worker;
  entry_.enter(Phase::unfinished, entry_.since());
  if (const auto response = std::exchange(deferred_answer_, std::nullopt)) return answer(*response);
  commons_.metrics.count_connection_errors("internal");
  return Wait::closed;
}

Connection::Step Connection::answer(const HttpResponse& response) {
  if (response.status >= 400) commons_.metrics.count_http_error(response.status);
  keep_alive_ = wire_.wants_keep_alive() && !commons_.draining.load(std::memory_order_relaxed);
  wire_.answer(response, keep_alive_, output_);
  written_ = 0;
  if (wire_.capacity() > kept_buffer_bytes && !wire_.begun()) wire_.reserve(0);
  state_ = State::writing;
  return entry_.hold(needed_bytes(), now_) == Grant::now ? Step() : give_way();
}

Connection::Step Connection::write() {
  while (written_ < output_.size()) {
    const auto [status, bytes] = channel_.write(std::string_view(output_).substr(written_));
    if (status != Status::done) return wait_for(status);
    written_ += bytes;
  }
  if (!keep_alive_) {
    channel_.end_output();
    free_buffers();
    state_ = State::lingering;
    entry_.enter(Phase::unfinished, now_);
    return Wait::input;
  }
  if (output_.capacity() > kept_buffer_bytes) free_buffers();
  state_ = wire_.begun() ? State::reading : State::idle;
  entry_.enter(state_ == State::reading ? Phase::unfinished : Phase::idle, now_);
  return state_ == State::reading || channel_.holds_input() ? next_turn : Wait::input;
}

// Closing with input unread resets the connection, and the peer may lose our last answer.
Connection::Step Connection::linger() {
  std::array<char, std::size_t{64} << 10> discarded;
  const auto status = channel_.read(discarded).status;
  return status == Status::done ? Wait::input : wait_for(status);
}

Wait Connection::give_way() {
  commons_.metrics.count_overload(Overload::shed);
  if (state_ == State::reading) {
    wire_.answer({503, "this request was shed to make room for others\n"}, false, output_);
    commons_.metrics.count_http_error(503);
    channel_.write(output_);
  }
  return Wait::closed;
}

bool Connection::is_late() const {
  const auto& limits = commons_.limits;
  const auto passed = now_ - entry_.since();
  switch (state_) {
    case State::silent:
    case State::shaking_hands: return passed > limits.handshake;
    case State::idle: return passed > limits.idle;
    case State::lingering: return passed > lingering_time;
    default: return passed > limits.request;
  }
}

std::size_t Connection::needed_bytes() const {
  return session_bytes + std::max(wire_.capacity(), Wire::first_capacity) +
         std::max(output_.capacity(), usual_output_bytes);
}

void Connection::free_buffers() {
  if (!wire_.begun()) wire_.reserve(0);
  std::string().swap(output_);
  entry_.hold(needed_bytes(), now_);
}

}  // namespace appset::webhook
