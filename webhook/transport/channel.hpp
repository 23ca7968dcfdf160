#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "certs/openssl.hpp"
#include "webhook/transport/socket.hpp"

namespace appset::webhook {

/// A non-blocking socket, with or without TLS.
class Channel {
 public:
  enum class Status { done, needs_input, needs_output, ended };
  struct Result {
    Status status;
    std::size_t bytes = 0;
  };

  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  void start_tls(certs::Owned<SSL> session);
  Status shake_hands();
  bool has_answered_hello() const;
  /// Why a handshake has just ended. Empty if the peer simply hung up.
  static std::string handshake_failure();

  Result read(std::span<char> space);
  /// After `needs_output`, it must be called again with the same bytes.
  Result write(std::string_view bytes);
  /// Whether input has been taken from the socket that `read` has not yet given.
  bool holds_input() const;
  /// Tells the peer that no more will come. From then on, `read` gives raw bytes.
  void end_output();

  const Descriptor& socket() const { return socket_; }

 private:
  Status status_of(int returned) const;

  Descriptor socket_;
  certs::Owned<SSL> session_;
};

}  // namespace appset::webhook
