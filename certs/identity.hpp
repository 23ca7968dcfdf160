#pragma once

#include <mutex>

#include "certs/issue.hpp"
#include "certs/openssl.hpp"
#include "text/time.hpp"

namespace appset::certs {

/// The certificate that a server presents, with its TLS settings. Safe to use from any thread.
class Identity {
 public:
  /// Presents `pair` to new connections, leaves open ones alone, and returns when it expires. A pair that is
  /// malformed, mismatched or expired throws std::runtime_error, and the last good one stays.
  text::Time present(const Pair& pair, text::Time now);

  /// The TLS state for one new connection. Some pair must have been presented.
  Owned<SSL> new_session() const;

 private:
  mutable std::mutex mutex_;
  Owned<SSL_CTX> context_;
};

}  // namespace appset::certs
