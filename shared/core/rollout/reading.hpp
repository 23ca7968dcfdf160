#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/object.hpp"
#include "text/time.hpp"

// What Argo CD's controllers write into the status of sets and Applications.
namespace appset::rollout {

inline constexpr std::string_view set_controller = "applicationset-controller";

/// Parses a timestamp. One that is absent or unreadable gives a time long ago.
text::Time time_of(const document::Value& timestamp);

/// Whether a set's ErrorOccurred condition is True.
bool is_failing(const model::Object& set);

std::string_view sync_status(const model::Object& application);
std::string_view health_status(const model::Object& application);
inline bool is_synced(const model::Object& application) {
  return sync_status(application) == "Synced";
}
inline bool is_healthy(const model::Object& application) {
  return health_status(application) == "Healthy";
}

/// `status.operationState`: the running or the latest sync.
const document::Value& last_operation(const model::Object& application);
bool is_syncing(const model::Object& application);
bool last_sync_failed(const model::Object& application);
/// What older controllers ask of an Application, besides its entry, before the next step may begin.
bool has_settled(const model::Object& application);
/// Whether `operation` is set. The controller removes it when the sync ends.
bool sync_is_requested(const model::Object& application);

/// Whether an Application or a cluster Secret tells the application controller to pass it over.
bool skips_reconcile(const model::Object& object);

using Revisions = std::vector<std::string_view>;
/// What the Application was last compared with, which need not be what it deployed.
Revisions compared_revisions(const model::Object& application);
/// What its running or latest sync applied.
Revisions synced_revisions(const model::Object& application);
Revisions target_revisions(const document::Value& entry);

/// A controller's message about an object as one printable line of moderate length, with no credential.
std::string excerpt(const model::Object& object, const document::Value& message);

}  // namespace appset::rollout
