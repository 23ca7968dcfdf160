#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "model/object.hpp"
#include "text/time.hpp"

// What an Application's sync shows of the webhook's refusals.
namespace appset::deletion {

/// Whether a message quotes a denial of ours that waiting will not lift.
bool quotes_refusal(std::string_view message);

/// The message of the Application's running or failed sync, if it quotes such a denial and the Application
/// has not come into sync since. Otherwise empty.
std::string_view refusal_of_sync(const model::Object& application);

/// Whether Argo CD is going to prune what the Application's status marks, or has tried since `since` and was
/// refused.
bool is_pruning(const model::Object& application, text::Time since);

/// When its running sync began, if it has one.
std::optional<text::Time> start_of_sync(const model::Object& application);
/// Whether its running sync is in its first try, and would get another.
bool will_retry(const model::Object& application);

/// The names that the refusals in the Application's sync offer for approval, separated by commas.
std::string names_to_approve(const model::Object& application);

/// A merge patch that starts the Application's last sync again. It fails if the Application has changed.
document::Value restart_patch(const model::Object& application);

}  // namespace appset::deletion
