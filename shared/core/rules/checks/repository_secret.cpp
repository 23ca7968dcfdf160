#include <array>

#include <fmt/format.h>

#include "model/keys.hpp"
#include "model/secret.hpp"
#include "rules/engine/rule.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

constexpr auto switches = std::to_array<std::string_view>(
    {"insecure", "insecureIgnoreHostKey", "insecureOCIForceHttp", "enableLfs", "enableOCI",
     "forceHttpBasicAuth", "useAzureWorkloadIdentity", "webhookManifestCacheWarmDisabled"});
constexpr auto numbers = std::to_array<std::string_view>({"githubAppID", "githubAppInstallationID", "depth"});
constexpr auto texts = std::to_array<std::string_view>(
    {"url", "name", "type", "project", "username", "password", "bearerToken", "sshPrivateKey",
     "tlsClientCertData", "tlsClientCertKey", "githubAppPrivateKey", "githubAppEnterpriseBaseUrl",
     "gcpServiceAccountKey", "proxy", "noProxy", "azureActiveDirectoryEndpoint",
     "azureServicePrincipalClientSecret"});

/// Argo CD spells two keys one way for a repository, and another for a template of credentials.
std::vector<std::string_view> keys_read(bool is_template) {
  std::vector<std::string_view> keys{
      is_template ? "azureServicePrincipalClientID" : "azureServicePrincipalClientId",
      is_template ? "azureServicePrincipalTenantID" : "azureServicePrincipalTenantId"};
  keys.insert(keys.end(), texts.begin(), texts.end());
  keys.insert(keys.end(), switches.begin(), switches.end());
  keys.insert(keys.end(), numbers.begin(), numbers.end());
  return keys;
}

void check_entry(const Value& secret, const document::Member& entry, std::span<const std::string_view> keys,
                 Problems& problems) {
  if (!text::is_one_of(entry.key, keys)) {
    const auto meant = text::closest(entry.key, keys);
    if (!meant || model::secret_entry(secret, *meant)) return;
    problems.push_back({.at = entry,
                        .message = fmt::format("Argo CD does not read the key {}", text::quote(entry.key)),
                        .remedy = did_you_mean(meant),
                        .fix = *meant});
    return;
  }
  const auto value = model::secret_entry(secret, entry.key).value_or("");
  if (value.empty() || model::is_placeholder(value)) return;
  const auto unreadable = [&](std::string_view form) {
    problems.push_back({entry, fmt::format("{} is not {}, so Argo CD cannot use the Secret", entry.key, form),
                        "fix the value, with no line break after it"});
  };
  if (text::is_one_of(entry.key, switches) && !text::parse_bool(value)) unreadable("true or false");
  if (text::is_one_of(entry.key, numbers) && !text::parse_decimal(value)) unreadable("a whole number");
  if (entry.key == "type" && !text::is_one_of(value, {"git", "helm", "oci"})) unreadable("git, helm or oci");
  if (entry.key == "url" && text::trim(value) != value) unreadable("a clean URL");
}

void check(const Subject& subject, Problems& problems) {
  // A cluster's repository Secrets are read without their credentials, so only a file shows all the keys.
  if (subject.role() != model::Role::other_secret || !subject.object.source()) return;
  const auto type = subject.object.labels()[model::keys::secret_type].text();
  if (!text::is_one_of(type, {"repository", "repository-write", "repo-creds", "repo-write-creds"})) return;
  const auto& secret = subject.object.root();
  const auto keys = keys_read(type.ends_with("creds"));
  std::size_t entries = 0;
  for (const auto* section : {"data", "stringData"}) {
    for (const auto& entry : secret[section].members()) {
      if (++entries < most_advised) check_entry(secret, entry, keys, problems);
    }
  }
  if (problems.empty() && entries > 0 && subject.is_complete() && !model::secret_entry(secret, "url")) {
    problems.push_back({{secret, {secret.find("stringData") ? "stringData" : "data", "url"}},
                        "the Secret has no url, so it serves no repository",
                        "add the repository's URL as url"});
  }
}

}  // namespace

extern const Rule repository_secret{
    .name = "repository-secret",
    .severity = Severity::warning,
    .scope = Scope::written,
    .summary = "A repository Secret has a key that is never read, or a value that cannot be.",
    .explanation =
        "Keys are case-sensitive, and any other spelling is passed over. These Secrets are checked in files "
        "only: they never reach the webhook. Messages never show what the Secret holds.",
    .remedy = "spell the key as Argo CD does",
    .bad = R"(kind: Secret
metadata:
  labels:
    argocd.argoproj.io/secret-type: repository
stringData: {url: registry.example.com, type: helm, enableOci: 'true'}
)",
    .good = R"(kind: Secret
metadata:
  labels:
    argocd.argoproj.io/secret-type: repository
stringData: {url: registry.example.com, type: helm, enableOCI: 'true'}
)",
    .check = check,
};

}  // namespace appset::rules::checks
