#include "certs/openssl.hpp"

#include <ctime>
#include <stdexcept>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

namespace appset::certs {
namespace {

Owned<BIO> reader_of(std::string_view bytes) {
  return Owned<BIO>(BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

std::string contents(const Owned<BIO>& memory) {
  char* data = nullptr;
  const auto size = BIO_get_mem_data(memory.get(), &data);
  return {data, static_cast<std::size_t>(size)};
}

// Without this, OpenSSL would wait for a pass phrase at the terminal.
int no_pass_phrase(char*, int, int, void*) {
  return -1;
}

text::Time time_of(const ASN1_TIME* time) {
  std::tm parts{};
  require(ASN1_TIME_to_tm(time, &parts) == 1, "the certificate's dates cannot be read");
  return text::Time(std::chrono::seconds(timegm(&parts)));
}

}  // namespace

void Free::operator()(BIO* bio) const {
  BIO_free(bio);
}

void Free::operator()(EVP_PKEY* key) const {
  EVP_PKEY_free(key);
}

void Free::operator()(SSL* session) const {
  SSL_free(session);
}

void Free::operator()(SSL_CTX* context) const {
  SSL_CTX_free(context);
}

void Free::operator()(X509* certificate) const {
  X509_free(certificate);
}

void Free::operator()(X509_STORE* store) const {
  X509_STORE_free(store);
}

void require(bool succeeded, std::string_view problem) {
  if (succeeded) return;
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  throw std::runtime_error(reason ? fmt::format("{} ({})", problem, reason) : std::string(problem));
}

std::vector<Owned<X509>> read_certificates(std::string_view pem) {
  const auto input = reader_of(pem);
  std::vector<Owned<X509>> chain;
  while (auto* certificate = PEM_read_bio_X509(input.get(), nullptr, no_pass_phrase, nullptr)) {
    chain.emplace_back(certificate);
  }
  const bool read_to_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  require(read_to_end && !chain.empty(), "the certificate is not valid PEM");
  ERR_clear_error();
  return chain;
}

Owned<EVP_PKEY> read_key(std::string_view pem) {
  Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_pass_phrase, nullptr));
  require(key != nullptr, "the key is not an unencrypted private key in PEM");
  return key;
}

std::string to_pem(const X509& certificate) {
  const Owned<BIO> output(BIO_new(BIO_s_mem()));
  require(PEM_write_bio_X509(output.get(), &certificate) == 1, "cannot encode the certificate");
  return contents(output);
}

std::string to_pem(const EVP_PKEY& key) {
  const Owned<BIO> output(BIO_new(BIO_s_mem()));
  require(PEM_write_bio_PrivateKey(output.get(), &key, nullptr, nullptr, 0, nullptr, nullptr) == 1,
          "cannot encode the key");
  return contents(output);
}

Validity validity_of(const X509& certificate) {
  return {time_of(X509_get0_notBefore(&certificate)), time_of(X509_get0_notAfter(&certificate))};
}

}  // namespace appset::certs
