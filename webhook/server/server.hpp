#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "certs/identity.hpp"
#include "webhook/server/http.hpp"
#include "webhook/telemetry/metrics.hpp"

namespace appset::webhook {

/// docs/reference/limits.md states these for users.
struct ServerLimits {
  /// An update carries two objects of up to 3 MiB, and JSON escapes can make each six times as long.
  std::size_t body_bytes = std::size_t{40} << 20;
  /// The API server drops idle connections after 90 s. If we closed first, we could race a request, which
  /// it would fail without a retry.
  std::chrono::milliseconds idle = std::chrono::seconds(120);
  std::chrono::milliseconds handshake = std::chrono::seconds(10);
  /// From a request's first byte to its answer's last. No webhook's timeout can be longer.
  std::chrono::milliseconds request = std::chrono::seconds(30);
  /// How long a deferred request may wait for a worker or for memory. After five seconds most callers have
  /// given up.
  std::chrono::milliseconds backlog = std::chrono::seconds(4);
  /// For all requests together: their connections, their bodies, and the budgets of deferred ones.
  std::size_t memory_bytes = std::size_t{256} << 20;
};

/// HTTP/1.1 with one coroutine a connection. A request is answered on the I/O thread that read it, unless the
/// handler defers it to a worker. It knows nothing of admission.
class Server {
 public:
  Server(unsigned threads, const ServerLimits& limits, Metrics& metrics);
  /// Stops listening, closes idle connections and waits for the requests that are under way.
  ~Server();

  /// Starts to answer at HOST:PORT, over TLS if there is an identity. Returns the address, in which port 0
  /// has become the one chosen. Throws std::runtime_error if it cannot be had.
  std::string listen(std::string_view address, HttpHandler handler,
                     const certs::Identity* identity = nullptr);

  /// From now on every answer says `Connection: close`, the one way to shed a client that loses no request.
  void drain();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace appset::webhook
