#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "certs/identity.hpp"
#include "webhook/server.hpp"
#include "webhook/transport/channel.hpp"
#include "webhook/transport/connections.hpp"
#include "webhook/transport/wire.hpp"
#include "webhook/transport/workers.hpp"

namespace appset::webhook {

/// What the connections of one server have in common.
struct Commons {
  ServerLimits limits;
  /// For a handler's first call.
  Room room;
  Metrics& metrics;
  Connections connections;
  Workers workers;
  std::atomic<bool> draining = false;
  std::atomic<bool> stopping = false;
  /// Since the last sweep. Only the first few are logged.
  std::atomic<unsigned> failed_handshakes = 0;
};

/// What is spoken at one address.
struct Service {
  HttpHandler handler;
  const certs::Identity* identity;
};

/// One connection, from its handshake to its close. It never blocks: each call says what it waits for.
class Connection {
 public:
  using Time = Connections::Clock::time_point;

  enum class Wait {
    input,
    output,
    memory,  ///< Others are being shed, so `tend` should be called again shortly.
    worker,
    closed,
  };

  /// `alert` asks, from any thread, for a call of `tend`. It may be called after the connection has gone.
  Connection(Descriptor socket, const Service& service, Commons& commons, std::function<void()> alert,
             Time now);

  /// When the socket is ready.
  Wait advance(Time now);
  /// Now and then, and when alerted: looks after all that does not come from the socket.
  Wait tend(Time now);

  const Descriptor& socket() const { return channel_.socket(); }

 private:
  enum class State { silent, shaking_hands, idle, reading, deferred, writing, lingering };
  /// Nothing if the state has changed and the next step can follow at once.
  using Step = std::optional<Wait>;

  Step step();
  Step open();
  Step shake_hands();
  Step read();
  Step grow_buffer();
  Step handle();
  Step defer(Deferral need);
  Step take_deferred_answer();
  Step answer(const HttpResponse& response);
  Step write();
  Step linger();
  Wait give_way();
  bool is_late() const;
  std::size_t needed_bytes() const;
  void free_buffers();

  const Service& service_;
  Commons& commons_;
  std::function<void()> alert_;
  // Before the members that it accounts for, so that they are freed first.
  Connections::Entry entry_;
  Channel channel_;
  Wire wire_;
  std::string output_;
  std::size_t written_ = 0;
  bool keep_alive_ = false;
  State state_ = State::silent;
  Wait wait_ = Wait::input;
  Time now_;
  std::optional<HttpResponse> deferred_answer_;
  std::atomic<bool> deferred_finished_ = false;
};

}  // namespace appset::webhook
