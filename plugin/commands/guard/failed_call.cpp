#include "plugin/commands/guard/failed_call.hpp"

#include <algorithm>
#include <utility>

namespace appset::plugin::guard {
namespace {

using document::Value;

template <typename Read>
auto if_readable(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const kube::Error&) {
    return std::nullopt;
  }
}

}  // namespace

doctor::FailedCall read_failed_call(kube::Client& client, const Value& configuration, std::string error,
                                    std::chrono::steady_clock::duration elapsed) {
  const auto ran_out = [&](const Value& entry) {
    return elapsed >= std::chrono::seconds(entry["timeoutSeconds"].integer().value_or(10));
  };
  doctor::FailedCall call{.configuration = configuration,
                          .error = std::move(error),
                          .timed_out = std::ranges::any_of(configuration["webhooks"].items(), ran_out)};
  const std::string ns(doctor::service_reference(configuration)["namespace"].text());
  if (ns.empty()) return call;

  const auto list = [&](const kube::Resource& resource) {
    return if_readable([&] { return client.list({.resource = resource, .ns = ns}); });
  };
  call.services = list({"v1", "Service", "services"});
  call.deployments = list({"apps/v1", "Deployment", "deployments"});
  call.pods = list({"v1", "Pod", "pods"});
  call.network_policies = list({"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"});
  if (const auto version = if_readable([&] { return client.get_path("/version"); }))
    call.server_version = (*version)["gitVersion"].text();
  return call;
}

}  // namespace appset::plugin::guard
