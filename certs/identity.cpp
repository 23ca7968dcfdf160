#include "certs/identity.hpp"

#include <span>
#include <utility>

#include <openssl/ssl.h>

namespace appset::certs {
namespace {

Owned<SSL_CTX> server_context() {
  Owned<SSL_CTX> context(SSL_CTX_new(TLS_server_method()));
  // The cipher list governs TLS 1.2 alone: forward secrecy and AEAD, as in TLS 1.3.
  require(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) &&
              SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20"),
          "cannot set up TLS");
  // The API server never resumes a session.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  return context;
}

}  // namespace

text::Time Identity::present(const Pair& pair, text::Time now) {
  const auto chain = read_certificates(pair.certificate);
  const auto key = read_key(pair.key);
  auto* leaf = chain.front().get();
  require(X509_check_private_key(leaf, key.get()) == 1, "the key does not belong to the certificate");
  const auto expiry = expiry_of(*leaf);
  require(now < expiry, "the certificate expired at " + text::format_time(expiry));

  auto context = server_context();
  require(SSL_CTX_use_cert_and_key(context.get(), leaf, key.get(), nullptr, 1) == 1,
          "the certificate cannot be used");
  for (const auto& issuer : std::span(chain).subspan(1)) {
    require(SSL_CTX_add1_chain_cert(context.get(), issuer.get()) == 1, "the chain cannot be used");
  }
  const std::scoped_lock lock(mutex_);
  context_ = std::move(context);  // Open sessions hold their own reference to the old one.
  return expiry;
}

Owned<SSL> Identity::new_session() const {
  const std::scoped_lock lock(mutex_);
  Owned<SSL> session(SSL_new(context_.get()));
  require(session != nullptr, "cannot start a TLS session");
  return session;
}

}  // namespace appset::certs
