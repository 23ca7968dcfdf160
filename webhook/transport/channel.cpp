#include "webhook/transport/channel.hpp"

#include <cerrno>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

namespace appset::webhook {
namespace {

Channel::Result result_of(ssize_t returned, Channel::Status blocked) {
  if (returned > 0) return {Channel::Status::done, static_cast<std::size_t>(returned)};
  return {returned < 0 && (errno == EAGAIN || errno == EINTR) ? blocked : Channel::Status::ended};
}

// OpenSSL would take an error that is left over on this thread for the next call's.
void forget_errors() {
  if (ERR_peek_error() != 0) ERR_clear_error();
}

}  // namespace

void Channel::start_tls(certs::Owned<SSL> session) {
  certs::require(SSL_set_fd(session.get(), socket_.number()) == 1, "cannot start a TLS session");
  SSL_set_accept_state(session.get());
  // Otherwise a record takes two system calls: one for its header, and one for the rest.
  SSL_set_read_ahead(session.get(), 1);
  SSL_set_mode(session.get(), SSL_MODE_RELEASE_BUFFERS);
  // HTTP's own framing shows whether a request was cut off.
  SSL_set_options(session.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  session_ = std::move(session);
}

Channel::Status Channel::status_of(int returned) const {
  if (returned == 1) return Status::done;
  switch (SSL_get_error(session_.get(), returned)) {
    case SSL_ERROR_WANT_READ: return Status::needs_input;
    case SSL_ERROR_WANT_WRITE: return Status::needs_output;
    default: return Status::ended;
  }
}

Channel::Status Channel::shake_hands() {
  forget_errors();
  return status_of(SSL_do_handshake(session_.get()));
}

bool Channel::has_answered_hello() const {
  return BIO_number_written(SSL_get_wbio(session_.get())) > 0;
}

std::string Channel::handshake_failure() {
  const auto error = ERR_peek_last_error();
  const char* reason = ERR_GET_LIB(error) == ERR_LIB_SSL ? ERR_reason_error_string(error) : nullptr;
  return reason ? reason : "";
}

Channel::Result Channel::read(std::span<char> space) {
  if (!session_)
    return result_of(::recv(socket_.number(), space.data(), space.size(), 0), Status::needs_input);
  forget_errors();
  std::size_t bytes = 0;
  const int returned = SSL_read_ex(session_.get(), space.data(), space.size(), &bytes);
  return {status_of(returned), bytes};
}

Channel::Result Channel::write(std::string_view bytes) {
  if (!session_)
    return result_of(::send(socket_.number(), bytes.data(), bytes.size(), 0), Status::needs_output);
  forget_errors();
  std::size_t written = 0;
  const int returned = SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &written);
  return {status_of(returned), written};
}

bool Channel::holds_input() const {
  return session_ && SSL_has_pending(session_.get()) == 1;
}

void Channel::end_output() {
  if (session_) SSL_shutdown(session_.get());
  session_.reset();
  ::shutdown(socket_.number(), SHUT_WR);
}

}  // namespace appset::webhook
