#include "deletion/syncs.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "deletion/refusal.hpp"
#include "deletion/resources.hpp"
#include "model/keys.hpp"
#include "text/strings.hpp"

namespace appset::deletion {
namespace {

using document::Value;

const Value& last_sync(const model::Object& application) {
  return application.status()["operationState"];
}

}  // namespace

bool quotes_refusal(std::string_view message) {
  constexpr std::string_view denied = "appset-guard.io\" denied the request: ";
  for (auto at = message.find(denied); at != std::string_view::npos; at = message.find(denied, at + 1)) {
    if (!message.substr(at + denied.size()).starts_with(checking_words)) return true;
  }
  return false;
}

std::string_view refusal_of_sync(const model::Object& application) {
  const auto message = last_sync(application)["message"].text();
  const bool is_open = last_sync(application)["phase"].text() == "Running" ||
                       application.status()["sync"]["status"].text() != "Synced";
  return is_open && quotes_refusal(message) ? message : "";
}

bool is_pruning(const model::Object& application, text::Time since) {
  const auto* operation = application.root().find("operation");
  const auto was_refused = [&] {
    return !refusal_of_sync(application).empty() &&
           text::parse_time(last_sync(application)["finishedAt"].text()) >= since;
  };
  return (operation ? (*operation)["sync"]["prune"].is_true() : was_refused()) &&
         !application.terminating() && !prunes_of(application).empty();
}

std::optional<text::Time> start_of_sync(const model::Object& application) {
  if (last_sync(application)["phase"].text() != "Running") return std::nullopt;
  return text::parse_time(last_sync(application)["startedAt"].text());
}

bool will_retry(const model::Object& application) {
  const bool is_retrying = last_sync(application)["phase"].text() == "Running" &&
                           last_sync(application)["retryCount"].integer().value_or(0) > 0;
  return application.root()["operation"]["retry"]["limit"].integer().value_or(0) != 0 && !is_retrying;
}

std::string names_to_approve(const model::Object& application) {
  const auto start = fmt::format("{}: \"", model::keys::allow_delete);
  const auto message = refusal_of_sync(application);
  std::set<std::string_view> names;
  for (auto at = message.find(start); at != std::string_view::npos; at = message.find(start, at + 1)) {
    const auto rest = message.substr(at + start.size());
    for (const auto name : text::split_items(rest.substr(0, rest.find('"')), ',')) names.insert(name);
  }
  return fmt::to_string(fmt::join(names, ","));
}

Value restart_patch(const model::Object& application) {
  auto operation = last_sync(application)["operation"];
  operation.set("initiatedBy", Value::map({{"username", "kubectl-appset"}}));
  return Value::map({
      {"metadata", Value::map({{"resourceVersion", application.metadata()["resourceVersion"]}})},
      {"operation", std::move(operation)},
      // Cleared as Argo CD's API does. Otherwise the new sync can inherit the results of the last.
      {"status", Value::map({{"operationState", nullptr}})},
  });
}

}  // namespace appset::deletion
