#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/value.hpp"

// Why the API server cannot call the webhook. Most entries fail open, and the API server tells a client
// nothing about such a failure, so the cause is inferred from the objects that a call passes through.
namespace appset::doctor {

/// What is known about a call that failed. Whatever could not be read is nullopt.
struct FailedCall {
  document::Value configuration;  ///< The validating one.
  std::string error;              ///< The API server's, if it gave one.
  bool timed_out = false;
  std::string server_version;  ///< Its `gitVersion`, which shows the provider.

  /// In the namespace of the Service that the configuration names.
  using Objects = std::optional<std::vector<document::Value>>;
  Objects services;
  Objects deployments;
  Objects pods;
  Objects network_policies;
};

struct LikelyCause {
  std::string text;  ///< One printable clause.
  std::string remedy;
};

/// The `clientConfig.service` of the entries. Null if they have a URL instead.
const document::Value& service_reference(const document::Value& configuration);

/// Nothing if the evidence points nowhere.
std::optional<LikelyCause> likely_cause(const FailedCall& call);

}  // namespace appset::doctor
