#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "certs/folder.hpp"
#include "certs/identity.hpp"
#include "certs/issue.hpp"
#include "files/io.hpp"
#include "tests/support/scratch.hpp"
#include "text/strings.hpp"

namespace appset::certs {
namespace {

namespace fs = std::filesystem;
using std::chrono::days;
using std::chrono::minutes;
using testing::HasSubstr;
using testing::ThrowsMessage;

const text::Time start = *text::parse_time("2030-01-01T00:00:00Z");
const std::vector<std::string> hosts = {"guard.example.com", "127.0.0.1", "::1"};

// OpenSSL's strictest verdict on a server's certificate.
int verify(const std::string& serving, const std::string& authority, const std::string& host,
           text::Time when) {
  const auto leaf = read_certificates(serving);
  auto* store = X509_STORE_new();
  X509_STORE_add_cert(store, read_certificates(authority).front().get());
  auto* check = X509_STORE_CTX_new();
  X509_STORE_CTX_init(check, store, leaf.front().get(), nullptr);
  auto* wanted = X509_STORE_CTX_get0_param(check);
  X509_VERIFY_PARAM_set_flags(wanted, X509_V_FLAG_X509_STRICT);
  X509_VERIFY_PARAM_set_purpose(wanted, X509_PURPOSE_SSL_SERVER);
  X509_VERIFY_PARAM_set_time(wanted, when.time_since_epoch().count());
  if (!X509_VERIFY_PARAM_set1_ip_asc(wanted, host.c_str()))
    X509_VERIFY_PARAM_set1_host(wanted, host.c_str(), 0);
  X509_verify_cert(check);
  const int verdict = X509_STORE_CTX_get_error(check);
  X509_STORE_CTX_free(check);
  X509_STORE_free(store);
  return verdict;
}

std::string presented_by(const Identity& identity) {
  return to_pem(*SSL_get_certificate(identity.new_session().get()));
}

class Certs : public testing::Test {
 protected:
  Pair authority = make_authority(start, days(100));
  Pair serving = make_serving(authority, hosts, start, days(10));
};

TEST_F(Certs, AreGoodForTheirHostsAndTimeOnly) {
  const auto check = [&](const std::string& host, text::Time when) {
    return verify(serving.certificate, authority.certificate, host, when);
  };
  for (const auto& host : hosts) EXPECT_EQ(check(host, start), X509_V_OK) << host;
  EXPECT_EQ(check(hosts[0], start - minutes(30)), X509_V_OK);
  EXPECT_EQ(check(hosts[0], start + days(11)), X509_V_ERR_CERT_HAS_EXPIRED);
  EXPECT_EQ(check("other.example.com", start), X509_V_ERR_HOSTNAME_MISMATCH);
  EXPECT_NE(verify(serving.certificate, make_authority(start, days(1)).certificate, hosts[0], start),
            X509_V_OK);
}

TEST_F(Certs, EndNoLaterThanTheirAuthority) {
  const auto long_lived = make_serving(authority, hosts, start, days(1000));
  EXPECT_EQ(validity_of(*read_certificates(long_lived.certificate).front()).until, start + days(100));
}

TEST_F(Certs, AreNotIssuedFromBadInput) {
  const struct {
    Pair authority;
    std::vector<std::string> hosts;
    text::Time now;
    std::string problem;
  } cases[] = {
      {authority, {}, start, "at least one host"},
      {authority, {"a.example.com,DNS:b.example.com"}, start, "is no DNS name"},
      {authority, {"https://a.example.com"}, start, "is no DNS name"},
      {authority, {""}, start, "is no DNS name"},
      {authority, hosts, start + days(101), "the CA expired at 2030-04-11"},
      {serving, hosts, start, "may not sign"},
      {{authority.certificate, serving.key}, hosts, start, "does not belong"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { make_serving(bad.authority, bad.hosts, bad.now, days(1)); },
                ThrowsMessage<std::runtime_error>(HasSubstr(bad.problem)));
  }
}

TEST_F(Certs, IdentityKeepsTheLastGoodPair) {
  Identity identity;
  EXPECT_EQ(identity.present(serving, start), start + days(10));
  const auto next = make_serving(authority, hosts, start, days(20));
  const std::pair<Pair, std::string> broken[] = {
      {{next.certificate, serving.key}, "does not belong"},
      {{"", next.key}, "not valid PEM"},
      {{next.certificate.substr(0, 200), next.key}, "not valid PEM"},
      {{next.certificate + authority.certificate.substr(0, 200), next.key}, "not valid PEM"},
      {{next.certificate, next.certificate}, "not an unencrypted private key"},
      {make_serving(authority, hosts, start - days(2), days(1)), "expired at 2029-12-31"},
  };
  for (const auto& bad : broken) {
    EXPECT_THAT([&] { identity.present(bad.first, start); },
                ThrowsMessage<std::runtime_error>(HasSubstr(bad.second)));
    EXPECT_EQ(presented_by(identity), serving.certificate);
  }

  const auto open_session = identity.new_session();
  identity.present(next, start);
  EXPECT_EQ(presented_by(identity), next.certificate);
  EXPECT_EQ(to_pem(*SSL_get_certificate(open_session.get())), serving.certificate);
}

TEST_F(Certs, IdentityTakesAChainWithWindowsLineEnds) {
  Identity identity;
  identity.present(
      {text::replace_all(serving.certificate + authority.certificate, "\n", "\r\n"), serving.key}, start);
  const auto session = identity.new_session();
  STACK_OF(X509)* chain = nullptr;
  SSL_get0_chain_certs(session.get(), static_cast<void*>(&chain));
  EXPECT_EQ(sk_X509_num(chain), 1);
}

TEST(Folder, RenewalKeepsTheAuthorityAndKeysArePrivate) {
  const support::Scratch scratch;
  const auto folder = fs::path(scratch.path()) / "tls";
  EXPECT_TRUE(issue_into(folder, hosts, start, days(10)).new_authority);
  const auto authority = files::read_bytes(folder / "ca.crt");

  const auto renewed = issue_into(folder, hosts, start + days(9), days(10));
  EXPECT_FALSE(renewed.new_authority);
  EXPECT_EQ(renewed.expiry, start + days(19));
  EXPECT_EQ(verify(files::read_bytes(folder / "tls.crt"), authority, hosts[0], start + days(15)), X509_V_OK);
  for (const auto* key : {"ca.key", "tls.key"}) {
    EXPECT_EQ(fs::status(folder / key).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 4);
}

TEST(Folder, HalfAnAuthorityIsNeverReplaced) {
  const support::Scratch scratch;
  issue_into(scratch.path(), hosts, start, days(10));
  const auto authority = files::read_bytes(fs::path(scratch.path()) / "ca.crt");
  fs::remove(fs::path(scratch.path()) / "ca.key");
  EXPECT_THAT([&] { issue_into(scratch.path(), hosts, start, days(10)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("ca.key")));
  EXPECT_EQ(files::read_bytes(fs::path(scratch.path()) / "ca.crt"), authority);
}

}  // namespace
}  // namespace appset::certs
