#include <algorithm>

#include <fmt/format.h>

#include "document/read.hpp"
#include "health/native.hpp"
#include "text/strings.hpp"

namespace appset::health::native {
namespace {

using document::Value;
using model::Object;

bool stops_scaling(const Value& each) {
  const auto type = each["type"].text();
  const auto reason = each["reason"].text();
  if (type == "AbleToScale") return text::is_one_of(reason, {"FailedGetScale", "FailedUpdateScale"});
  return type == "ScalingActive" && text::is_one_of(reason, {"FailedGetResourceMetric", "InvalidSelector"});
}

bool lacks_other_metrics(const Value& each) {
  return each["type"].text() == "ScalingActive" &&
         text::is_one_of(each["reason"].text(), {"FailedGetObjectMetric", "FailedGetPodsMetric",
                                                 "FailedGetExternalMetric", "FailedComputeMetricsReplicas"});
}

bool allows_scaling(const Value& each) {
  return text::is_one_of(each["type"].text(), {"AbleToScale", "ScalingLimited"}) &&
         each["status"].text() == "True";
}

Value scaling_conditions(const Object& object) {
  if (object.root()["apiVersion"].text() != "autoscaling/v1") return object.status()["conditions"];
  const auto* annotation = object.annotations().find("autoscaling.alpha.kubernetes.io/conditions");
  if (!annotation) return nullptr;
  try {
    auto conditions = document::read_json(annotation->text());
    if (!conditions.is_list() && !conditions.is_null())
      throw Malformed("The conditions annotation is no list");
    return conditions;
  } catch (const document::ReadError& error) {
    throw Malformed(fmt::format("The conditions annotation is not JSON: {}", error.what()));
  }
}

Health by_first_condition(const Value& conditions) {
  for (const auto& each : conditions.items()) {
    if (stops_scaling(each)) return degraded(each["message"].text());
    if (allows_scaling(each)) return healthy(each["message"].text());
  }
  return progressing("Not scaling yet");
}

}  // namespace

Health autoscaler(const Object& object) {
  const auto conditions = scaling_conditions(object);
  for (const auto& each : conditions.items()) {
    if (stops_scaling(each) || lacks_other_metrics(each)) return degraded(each["message"].text());
  }
  return by_first_condition(conditions);
}

Health autoscaler_by_first_condition(const Object& object) {
  return by_first_condition(scaling_conditions(object));
}

Health ingress(const Object& object) {
  return object.status()["loadBalancer"]["ingress"].items().empty() ? progressing("No address yet")
                                                                    : healthy();
}

Health service(const Object& object) {
  return object.spec()["type"].text() == "LoadBalancer" ? ingress(object) : healthy();
}

Health volume_claim(const Object& object) {
  const auto phase = object.status()["phase"].text();
  if (phase == "Bound") return healthy();
  if (phase == "Pending") return progressing("No volume yet");
  return phase == "Lost" ? degraded("The volume is lost") : Health{HealthStatus::unknown, ""};
}

Health api_service(const Object& object) {
  const auto* available = condition(object, "Available");
  if (!available) return progressing("No status yet");
  const auto message = fmt::format("{}: {}", (*available)["reason"].text(), (*available)["message"].text());
  return (*available)["status"].text() == "True" ? healthy(message) : progressing(message);
}

Health disruption_budget(const Object& object) {
  const auto conditions = object.status()["conditions"].items();
  for (const auto& each : conditions) {
    const auto reason = each["reason"].text();
    if (each["status"].text() == "False" && reason != "InsufficientPods") return degraded(reason);
  }
  return conditions.empty() ? progressing("No status yet") : healthy(conditions.back()["reason"].text());
}

Health resource_definition(const Object& object) {
  if (object.terminating()) return progressing("Terminating");
  if (object.status().is_null()) throw Malformed("There is no status");
  const auto conditions = object.status()["conditions"].items();
  if (conditions.empty()) return progressing("No status yet");
  for (const auto& each : conditions) {
    const auto type = each["type"].text();
    const auto status = each["status"].text();
    const auto message = each["message"].text();
    if (type == "Terminating" && status == "True") return progressing(message);
    if (type == "NamesAccepted" && status == "False") return degraded(message);
    if (type == "NonStructuralSchema" && status == "True") return degraded(message);
    if (type == "Established" && status != "True" && each["reason"].text() == "Installing") {
      return progressing("Installing");
    }
  }
  return condition(object, "Established", "True") ? healthy() : degraded("Not established");
}

Health workflow(const Object& object) {
  const auto phase = object.status()["phase"].text();
  const auto message = object.status()["message"].text();
  if (text::is_one_of(phase, {"", "Pending", "Running"})) return progressing(message);
  if (text::is_one_of(phase, {"Failed", "Error"})) return degraded(message);
  return {phase == "Succeeded" ? HealthStatus::healthy : HealthStatus::unknown, std::string(message)};
}

Health application_set(const Object& object) {
  struct Row {
    std::string_view type, status;
    HealthStatus verdict;
  };
  for (const auto& [type, status, verdict] : {Row{"ErrorOccurred", "True", HealthStatus::degraded},
                                              Row{"ResourcesUpToDate", "False", HealthStatus::degraded},
                                              Row{"RolloutProgressing", "True", HealthStatus::progressing},
                                              Row{"ResourcesUpToDate", "True", HealthStatus::healthy}}) {
    if (const auto* found = condition(object, type, status))
      return {verdict, std::string((*found)["message"].text())};
  }
  return progressing("No status yet");
}

}  // namespace appset::health::native
