#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "health/native.hpp"

namespace appset::health::native {
namespace {

using document::Value;
using model::Object;

constexpr std::string_view not_observed = "The controller has not seen this generation yet";

bool is_stale(const Object& object) {
  return counter(object.metadata(), "generation") > counter(object.status(), "observedGeneration");
}

std::optional<std::int64_t> wanted_replicas(const Object& object) {
  if (object.spec()["replicas"].is_null()) return std::nullopt;
  return counter(object.spec(), "replicas");
}

Health only(std::int64_t done, std::int64_t wanted, std::string_view what) {
  return progressing(fmt::format("{} of {} {}", done, wanted, what));
}

/// The messages of containers that cannot start or keep crashing.
std::vector<std::string_view> start_failures(const Value& status) {
  std::vector<std::string_view> messages;
  for (const auto& container : status["containerStatuses"].items()) {
    const auto& waiting = container["state"]["waiting"];
    const auto reason = waiting["reason"].text();
    if (reason.starts_with("Err") || reason.ends_with("Error") || reason.ends_with("BackOff")) {
      messages.push_back(waiting["message"].text());
    }
  }
  return messages;
}

std::string first_container_failure(const Value& status) {
  for (const auto* list : {"initContainerStatuses", "containerStatuses"}) {
    for (const auto& container : status[list].items()) {
      const auto& ended = container["state"]["terminated"];
      if (!ended["message"].text().empty()) return std::string(ended["message"].text());
      if (ended["reason"].text() == "OOMKilled") return "OOMKilled";
      if (const auto code = counter(ended, "exitCode"); code != 0) {
        return fmt::format("Container {} exited with code {}", container["name"].text(), code);
      }
    }
  }
  return {};
}

bool has_restarted(const Value& status) {
  return std::ranges::any_of(status["containerStatuses"].items(), [](const Value& container) {
    return container["lastState"]["terminated"].is_map();
  });
}

}  // namespace

Health deployment(const Object& object) {
  const auto& paused = object.spec()["paused"];
  if (!paused.is_null() && !paused.is_bool()) throw Malformed("paused is not a boolean");
  const auto wanted = wanted_replicas(object);
  if (paused.is_true()) return {HealthStatus::suspended, "Deployment is paused"};
  if (is_stale(object)) return progressing(not_observed);
  if (const auto* progress = condition(object, "Progressing");
      progress && (*progress)["reason"].text() == "ProgressDeadlineExceeded") {
    return degraded("The rollout exceeded its progress deadline");
  }
  const auto updated = counter(object.status(), "updatedReplicas");
  const auto running = counter(object.status(), "replicas");
  const auto available = counter(object.status(), "availableReplicas");
  if (wanted && updated < *wanted) return only(updated, *wanted, "replicas are updated");
  if (running > updated) return only(running - updated, running, "replicas are old and have yet to stop");
  if (available < updated) return only(available, updated, "updated replicas are available");
  return healthy();
}

Health stateful_set(const Object& object) {
  const auto& status = object.status();
  const auto wanted = wanted_replicas(object);
  if (counter(status, "observedGeneration") == 0 || is_stale(object)) return progressing(not_observed);
  const auto ready = counter(status, "readyReplicas");
  const auto updated = counter(status, "updatedReplicas");
  if (wanted && ready < *wanted) return only(ready, *wanted, "Pods are ready");

  const auto& strategy = object.spec()["updateStrategy"];
  const auto& rolling = strategy["rollingUpdate"];
  if (strategy["type"].text() == "RollingUpdate" && rolling.is_map()) {
    if (wanted && !rolling["partition"].is_null()) {
      const auto due = *wanted - counter(rolling, "partition");
      if (updated < due) return only(updated, due, "Pods of the partition are updated");
    }
    return healthy();
  }
  if (strategy["type"].text() == "OnDelete") return healthy();
  if (status["updateRevision"].text() == status["currentRevision"].text()) return healthy();
  return progressing(fmt::format("Updating to revision {}", status["updateRevision"].text()));
}

Health daemon_set(const Object& object) {
  if (is_stale(object)) return progressing(not_observed);
  const auto wanted = counter(object.status(), "desiredNumberScheduled");
  const auto updated = counter(object.status(), "updatedNumberScheduled");
  const auto available = counter(object.status(), "numberAvailable");
  if (object.spec()["updateStrategy"]["type"].text() == "OnDelete") {
    return healthy(fmt::format("{} of {} Pods are updated", updated, wanted));
  }
  if (updated < wanted) return only(updated, wanted, "Pods are updated");
  if (available < wanted) return only(available, wanted, "updated Pods are available");
  return healthy();
}

Health replica_set(const Object& object) {
  const auto wanted = wanted_replicas(object);
  if (is_stale(object)) return progressing(not_observed);
  if (const auto* failure = condition(object, "ReplicaFailure");
      failure && (*failure)["status"].text() == "True") {
    return degraded((*failure)["message"].text());
  }
  const auto available = counter(object.status(), "availableReplicas");
  return wanted && available < *wanted ? only(available, *wanted, "replicas are available") : healthy();
}

Health pod(const Object& object) {
  const auto& status = object.status();
  const auto restart = object.spec()["restartPolicy"].text();
  if (restart == "Always") {
    const auto failures = start_failures(status);
    if (!failures.empty()) return degraded(fmt::to_string(fmt::join(failures, ", ")));
  }
  const auto phase = status["phase"].text();
  const auto message = status["message"].text();
  if (phase == "Pending") return progressing(message);
  if (phase == "Succeeded") return healthy(message);
  if (phase == "Failed")
    return message.empty() ? degraded(first_container_failure(status)) : degraded(message);
  if (phase == "Running" && restart == "Always") {
    const auto* ready = condition(object, "Ready");
    if (ready && (*ready)["status"].text() == "True") return healthy(message);
    return has_restarted(status) ? degraded(message) : progressing(message);
  }
  if (phase == "Running" && (restart == "OnFailure" || restart == "Never")) return progressing(message);
  return {HealthStatus::unknown, std::string(message)};
}

Health job(const Object& object) {
  if (const auto* failed = condition(object, "Failed")) return degraded((*failed)["message"].text());
  if (condition(object, "Suspended", "True")) return {HealthStatus::suspended, ""};
  // A resumed Job keeps its Suspended condition, so Argo CD calls it Healthy while it still runs.
  const Value* last = nullptr;
  for (const auto& each : object.status()["conditions"].items()) {
    if (each["type"].text() == "Complete" || each["type"].text() == "Suspended") last = &each;
  }
  return last ? healthy((*last)["message"].text()) : progressing();
}

Health cron_job(const Object& object) {
  const auto& status = object.status();
  if (object.spec().is_null()) throw Malformed("There is no spec");
  if (object.spec()["suspend"].is_true()) return healthy("Suspended");
  if (status.is_null()) return progressing("No status yet");
  const auto scheduled = status["lastScheduleTime"].text();
  const auto succeeded = status["lastSuccessfulTime"].text();
  if (scheduled.empty()) return healthy("Never run");
  if (succeeded.empty()) return healthy("No run has succeeded yet");
  if (!status["active"].items().empty()) return healthy("Running");
  return succeeded < scheduled ? degraded("The last run did not succeed") : healthy("The last run succeeded");
}

}  // namespace appset::health::native
