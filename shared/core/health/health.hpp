#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "model/object.hpp"
#include "model/version.hpp"

namespace appset::health {

/// From best to worst. `empty` is what Argo CD makes of a script that returns nothing.
enum class HealthStatus { empty, healthy, suspended, progressing, missing, degraded, unknown };

/// As Argo CD spells it: "Healthy".
std::string_view name_of(HealthStatus status);
std::optional<HealthStatus> parse_health_status(std::string_view name);

struct Health {
  HealthStatus status;
  std::string message;

  friend bool operator==(const Health&, const Health&) = default;
};

/// What a controller wrote in a `health` field, if anything.
std::optional<Health> recorded_health(const document::Value& health);

/// The check that needs no script, if the kind has one. It leaves out the rule for objects being deleted.
/// It is Unknown where the releases of the range differ.
std::optional<Health> native_health(const model::Object& object, const model::VersionRange& version);

bool has_native_check(std::string_view group, std::string_view kind);

/// Whether a group is not one of Kubernetes' own, so that only a script could judge its kinds.
bool is_custom_group(std::string_view group);

/// What an operator should know about a verdict and Argo CD does not say; mostly empty.
std::string explain_health(const model::Object& object, const Health& health);

}  // namespace appset::health
