#include <fmt/format.h>

#include "document/read.hpp"
#include "model/customizations.hpp"
#include "model/keys.hpp"
#include "model/secret.hpp"
#include "rules/engine/rule.hpp"
#include "text/base64.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;
using model::Role;

/// How many times PEM text has been encoded. Nothing for anything else, which may be a placeholder.
std::optional<int> layers_of_base64(std::string text) {
  for (int layers = 0; layers < 4; ++layers) {
    if (text::contains(text, "-----BEGIN ")) return layers;
    auto decoded = text::base64_decode(text);
    if (!decoded || decoded->empty()) break;
    text = *std::move(decoded);
  }
  return std::nullopt;
}

void check_pem(const Where& where, std::string_view name, std::string_view value, int wanted,
               Problems& problems) {
  const auto layers = layers_of_base64(std::string(value));
  if (!layers || *layers == wanted || problems.size() >= most_problems) return;
  problems.push_back(
      {where,
       fmt::format("{} is {}, so Argo CD cannot load it", name,
                   *layers > wanted ? "encoded in base64 once too often" : "not encoded in base64"),
       wanted == 0 ? "give the PEM text itself" : "encode the PEM text once"});
}

Where entry_at(const Value& secret, std::string_view key) {
  return {secret, {secret["stringData"].find(key) ? "stringData" : "data", key}};
}

void check_cluster(const Value& secret, Problems& problems) try {
  const auto config = document::read_json(model::secret_entry(secret, "config").value_or("{}"));
  const auto& tls = model::field_in_any_case(config, "tlsClientConfig");
  for (const auto* field : {"caData", "certData", "keyData"})
    check_pem(entry_at(secret, "config"), field, model::field_in_any_case(tls, field).text(), 1, problems);
} catch (const document::ReadError&) {
  return;
}

void check(const Subject& subject, Problems& problems) {
  const auto& root = subject.object.root();
  if (subject.role() == Role::cluster_secret) check_cluster(root, problems);
  if (subject.role() == Role::other_secret &&
      subject.object.labels()[model::keys::secret_type].text().starts_with("repo")) {
    for (const auto* key : {"tlsClientCertData", "tlsClientCertKey", "sshPrivateKey", "githubAppPrivateKey"})
      check_pem(entry_at(root, key), key, model::secret_entry(root, key).value_or(""), 0, problems);
  }
  if (subject.role() == Role::other_config_map && subject.object.name() == "argocd-tls-certs-cm") {
    for (const auto& entry : root["data"].members())
      check_pem(entry, "the certificate", entry.value.text(), 0, problems);
  }
}

}  // namespace

extern const Rule tls_data{
    .name = "tls-data",
    .severity = Severity::error,
    .scope = Scope::written,
    .summary = "A certificate or a key is encoded too often, or not enough.",
    .explanation =
        "In a cluster's config, caData, certData and keyData are PEM text in base64, once. In a repository "
        "Secret and in argocd-tls-certs-cm they are the PEM text itself. Under data, Kubernetes' own base64 "
        "comes on top.",
    .remedy = "encode the PEM text as often as the field asks",
    .bad = R"(kind: Secret
metadata:
  labels:
    argocd.argoproj.io/secret-type: cluster
stringData:
  name: north
  server: https://north.example.com
  config: '{"tlsClientConfig": {"caData": "-----BEGIN CERTIFICATE-----"}}'
)",
    .good = R"(kind: Secret
metadata:
  labels:
    argocd.argoproj.io/secret-type: cluster
stringData:
  name: north
  server: https://north.example.com
  config: '{"tlsClientConfig": {"caData": "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t"}}'
)",
    .check = check,
};

}  // namespace appset::rules::checks
