#include "health/health.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include <fmt/format.h>

#include "health/native.hpp"
#include "model/api_version.hpp"
#include "model/differences.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::health {
namespace {

constexpr std::array<std::string_view, 7> status_names = {"",        "Healthy",  "Suspended", "Progressing",
                                                          "Missing", "Degraded", "Unknown"};

namespace since = model::since;

using Judge = Health (*)(const model::Object&);

struct NativeCheck {
  std::string_view group;
  std::string_view kind;
  Judge judge;
  /// The API versions that Argo CD's check accepts; it fails on any other. Empty means all.
  std::array<std::string_view, 2> versions{};
  /// Before this, `former` judges, or with none the kind has no health.
  std::optional<model::Since> since{};
  Judge former = nullptr;
};

constexpr NativeCheck native_checks[] = {
    {"", "Pod", native::pod, {"v1"}},
    {"", "Service", native::service, {"v1"}},
    {"", "PersistentVolumeClaim", native::volume_claim, {"v1"}},
    {"apps", "Deployment", native::deployment, {"v1"}},
    {"apps", "StatefulSet", native::stateful_set, {"v1"}},
    {"apps", "DaemonSet", native::daemon_set, {"v1"}},
    {"apps", "ReplicaSet", native::replica_set, {"v1"}},
    {"batch", "Job", native::job, {"v1"}},
    {"batch", "CronJob", native::cron_job, {}, since::judges_cron_jobs},
    {"autoscaling",
     "HorizontalPodAutoscaler",
     native::autoscaler,
     {"v1", "v2"},
     since::puts_autoscaler_failures_first,
     native::autoscaler_by_first_condition},
    {"networking.k8s.io", "Ingress", native::ingress},
    {"extensions", "Ingress", native::ingress},
    {"policy",
     "PodDisruptionBudget",
     native::disruption_budget,
     {},
     since::judges_disruption_budgets_and_policies},
    {"apiregistration.k8s.io", "APIService", native::api_service, {"v1", "v1beta1"}},
    {"apiextensions.k8s.io",
     "CustomResourceDefinition",
     native::resource_definition,
     {},
     since::judges_resource_definitions},
    {"argoproj.io", "Workflow", native::workflow},
    {"argoproj.io", "ApplicationSet", native::application_set},
    {native::policy_group, "Policy", native::policy, {}, since::judges_disruption_budgets_and_policies},
    {native::policy_group,
     "ConfigurationPolicy",
     native::configuration_policy,
     {},
     since::judges_disruption_budgets_and_policies},
    {native::policy_group,
     "OperatorPolicy",
     native::operator_policy,
     {},
     since::judges_disruption_budgets_and_policies},
    {native::policy_group,
     "CertificatePolicy",
     native::certificate_policy,
     {},
     since::judges_disruption_budgets_and_policies},
};

bool accepts(const NativeCheck& check, std::string_view api_version) {
  const auto version = model::ApiVersion(api_version).version;
  return check.versions[0].empty() || std::ranges::count(check.versions, version) > 0;
}

std::optional<Health> judged_by(Judge judge, const model::Object& object) {
  try {
    return judge ? std::optional(judge(object)) : std::nullopt;
  } catch (const native::Malformed& error) {
    return Health{HealthStatus::unknown, error.what()};
  }
}

std::optional<Health> judged_on(const model::VersionRange& version, const NativeCheck& check,
                                const model::Object& object) {
  if (!check.since || surely_has(version, *check.since)) return judged_by(check.judge, object);
  auto former = judged_by(check.former, object);
  if (surely_lacks(version, *check.since) || former == judged_by(check.judge, object)) return former;
  return Health{HealthStatus::unknown,
                fmt::format("The releases of Argo CD {} differ on it; say which with --argocd-version",
                            version.text())};
}

}  // namespace

std::string_view name_of(HealthStatus status) {
  return status_names.at(static_cast<std::size_t>(status));
}

std::optional<HealthStatus> parse_health_status(std::string_view name) {
  for (std::size_t index = 1; index < status_names.size(); ++index) {
    if (status_names[index] == name) return static_cast<HealthStatus>(index);
  }
  return std::nullopt;
}

std::optional<Health> recorded_health(const document::Value& health) {
  const auto name = health["status"].text();
  if (name.empty()) return std::nullopt;
  return Health{parse_health_status(name).value_or(HealthStatus::unknown),
                std::string(health["message"].text())};
}

std::optional<Health> native_health(const model::Object& object, const model::VersionRange& version) {
  for (const auto& check : native_checks) {
    if (!object.is(check.group, check.kind)) continue;
    if (const auto api_version = object.root()["apiVersion"].text(); !accepts(check, api_version)) {
      return Health{HealthStatus::unknown,
                    fmt::format("Argo CD cannot judge version {}", text::quote(api_version))};
    }
    return judged_on(version, check, object);
  }
  return std::nullopt;
}

bool has_native_check(std::string_view group, std::string_view kind) {
  return std::ranges::any_of(
      native_checks, [&](const NativeCheck& check) { return check.kind == kind && check.group == group; });
}

bool is_custom_group(std::string_view group) {
  if (text::is_one_of(group, {"certmanager.k8s.io", "gateway.networking.k8s.io", "snapshot.storage.k8s.io",
                              "sparkoperator.k8s.io"})) {
    return true;
  }
  return text::contains(group, ".") && !group.ends_with(".k8s.io");
}

std::string explain_health(const model::Object& object, const Health& health) {
  if (health.status == HealthStatus::empty)
    return "The script gave no status, so a sync wave waits for ever.";
  if (object.terminating()) return {};
  return object.is(native::policy_group, "Policy") ? native::explain_policy(object, health) : std::string();
}

std::int64_t native::counter(const document::Value& parent, std::string_view field) {
  const auto& value = parent[field];
  if (value.is_null()) return 0;
  // Far beyond any real count, and small enough that two can be subtracted.
  constexpr std::int64_t largest = std::int64_t{1} << 61;
  if (const auto number = value.integer(); number && *number > -largest && *number < largest) return *number;
  throw Malformed(fmt::format("{} is not a count", field));
}

const document::Value* native::condition(const model::Object& object, std::string_view type,
                                         std::string_view status) {
  for (const auto& each : object.status()["conditions"].items()) {
    if (each["type"].text() == type && (status.empty() || each["status"].text() == status)) return &each;
  }
  return nullptr;
}

}  // namespace appset::health
