#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "health/health.hpp"
#include "model/object.hpp"

// The health checks that need no script, one for each kind. health.cpp has the table of them.
namespace appset::health::native {

/// An object that Argo CD's check would fail on, which makes it Unknown.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline Health healthy(std::string_view message = {}) {
  return {HealthStatus::healthy, std::string(message)};
}
inline Health progressing(std::string_view message = {}) {
  return {HealthStatus::progressing, std::string(message)};
}
inline Health degraded(std::string_view message = {}) {
  return {HealthStatus::degraded, std::string(message)};
}

/// 0 if it is absent. Throws Malformed if it is no whole number.
std::int64_t counter(const document::Value& parent, std::string_view field);

/// The first of `status.conditions` with this type and, if given, this status; or null.
const document::Value* condition(const model::Object& object, std::string_view type,
                                 std::string_view status = {});

// workloads.cpp
Health deployment(const model::Object& object);
Health stateful_set(const model::Object& object);
Health daemon_set(const model::Object& object);
Health replica_set(const model::Object& object);
Health pod(const model::Object& object);
Health job(const model::Object& object);
Health cron_job(const model::Object& object);

// services.cpp
Health autoscaler(const model::Object& object);
/// As older versions judge it: the first condition that says anything decides.
Health autoscaler_by_first_condition(const model::Object& object);
Health service(const model::Object& object);
Health ingress(const model::Object& object);
Health volume_claim(const model::Object& object);
Health api_service(const model::Object& object);
Health disruption_budget(const model::Object& object);
Health resource_definition(const model::Object& object);
Health workflow(const model::Object& object);
Health application_set(const model::Object& object);

// policies.cpp
inline constexpr std::string_view policy_group = "policy.open-cluster-management.io";
Health policy(const model::Object& object);
Health configuration_policy(const model::Object& object);
Health operator_policy(const model::Object& object);
Health certificate_policy(const model::Object& object);
std::string explain_policy(const model::Object& object, const Health& health);

}  // namespace appset::health::native
