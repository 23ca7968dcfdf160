#include "certs/issue.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "certs/openssl.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::certs {
namespace {

// An API server whose clock is behind ours must not find a new certificate "not yet valid".
constexpr std::chrono::hours clock_skew{1};

struct Extension {
  int id;
  std::string value;  ///< In the syntax of x509v3_config.
};

struct Signer {
  Owned<X509> certificate;
  Owned<EVP_PKEY> key;
};

bool is_address(const std::string& host) {
  in6_addr parsed{};
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1 || inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

bool is_dns_name(std::string_view host) {
  if (host.starts_with("*.")) host.remove_prefix(2);
  return std::ranges::all_of(text::split(host, '.'), [](std::string_view label) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-";
    return !label.empty() && text::ascii_lower(label).find_first_not_of(allowed) == std::string::npos;
  });
}

std::string alternative_names(std::span<const std::string> hosts) {
  check_hosts(hosts);
  std::vector<std::string> names;
  names.reserve(hosts.size());
  for (const auto& host : hosts) names.push_back((is_address(host) ? "IP:" : "DNS:") + host);
  return fmt::to_string(fmt::join(names, ","));
}

std::uint64_t random_serial() {
  std::uint64_t serial = 0;
  require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1, "no random numbers");
  return serial | 1;
}

bool set_time(ASN1_TIME* field, text::Time time) {
  return ASN1_TIME_set(field, time.time_since_epoch().count()) != nullptr;
}

void extend(X509& certificate, X509& issuer, const Extension& extension) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, &issuer, &certificate, nullptr, nullptr, 0);
  auto* encoded = X509V3_EXT_conf_nid(nullptr, &context, extension.id, extension.value.c_str());
  const bool added = encoded && X509_add_ext(&certificate, encoded, -1) == 1;
  X509_EXTENSION_free(encoded);
  require(added, fmt::format("cannot set {}", OBJ_nid2sn(extension.id)));
}

// With no signer, the certificate signs itself.
Pair issue(const std::string& name, std::span<const Extension> extensions, text::Time now, text::Time end,
           const Signer* signer) {
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509> owned(X509_new());
  require(key && owned, "cannot make a key");
  auto* certificate = owned.get();
  auto* issuer = signer ? signer->certificate.get() : certificate;
  require(X509_set_version(certificate, X509_VERSION_3) &&
              ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), random_serial()) &&
              X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, MBSTRING_UTF8,
                                         reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) &&
              X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) &&
              set_time(X509_getm_notBefore(certificate), now - clock_skew) &&
              set_time(X509_getm_notAfter(certificate), end) && X509_set_pubkey(certificate, key.get()),
          "cannot make a certificate");
  extend(*certificate, *issuer, {NID_subject_key_identifier, "hash"});
  for (const auto& extension : extensions) extend(*certificate, *issuer, extension);
  require(X509_sign(certificate, (signer ? signer->key : key).get(), EVP_sha256()) > 0,
          "cannot sign the certificate");
  return {to_pem(*certificate), to_pem(*key)};
}

}  // namespace

void check_hosts(std::span<const std::string> hosts) {
  require(!hosts.empty(), "a serving certificate needs at least one host");
  for (const auto& host : hosts) {
    require(is_address(host) || is_dns_name(host), text::quote(host) + " is no DNS name or IP address");
  }
}

Pair make_authority(text::Time now, std::chrono::seconds lifetime) {
  const std::array<Extension, 2> extensions{{
      {NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
      {NID_key_usage, "critical,keyCertSign,cRLSign"},
  }};
  return issue("AppSet Guard CA " + text::format_time(now), extensions, now, now + lifetime, nullptr);
}

Pair make_serving(const Pair& authority, std::span<const std::string> hosts, text::Time now,
                  std::chrono::seconds lifetime) {
  const Signer signer{std::move(read_certificates(authority.certificate).front()), read_key(authority.key)};
  require(X509_check_ca(signer.certificate.get()) != 0, "the CA's certificate may not sign others");
  require(X509_check_private_key(signer.certificate.get(), signer.key.get()) == 1,
          "the CA's key does not belong to its certificate");
  const auto authority_end = validity_of(*signer.certificate).until;
  require(now < authority_end, "the CA expired at " + text::format_time(authority_end));
  const std::array<Extension, 5> extensions{{
      {NID_basic_constraints, "critical,CA:FALSE"},
      {NID_key_usage, "critical,digitalSignature"},
      {NID_ext_key_usage, "serverAuth"},
      {NID_authority_key_identifier, "keyid,issuer"},
      {NID_subject_alt_name, alternative_names(hosts)},
  }};
  return issue("appset-guard", extensions, now, std::min(now + lifetime, authority_end), &signer);
}

}  // namespace appset::certs
