#include "rollout/reading.hpp"

#include <algorithm>

#include "model/conditions.hpp"
#include "model/keys.hpp"
#include "redact/redactor.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rollout {
namespace {

using document::Value;
using model::Object;

Revisions texts_in(const Value& list) {
  Revisions texts;
  for (const auto& item : list.items()) texts.push_back(item.text());
  return texts;
}

Revisions revisions_in(const Value& holder) {
  auto revisions = texts_in(holder["revisions"]);
  if (const auto one = holder["revision"].text(); revisions.empty() && !one.empty()) revisions.push_back(one);
  return revisions;
}

}  // namespace

text::Time time_of(const Value& timestamp) {
  return text::parse_time(timestamp.text()).value_or(text::Time{});
}

bool is_failing(const Object& set) {
  return model::condition(set, {"ErrorOccurred"})["status"].text() == "True";
}

std::string_view sync_status(const Object& application) {
  return application.status()["sync"]["status"].text();
}

std::string_view health_status(const Object& application) {
  return application.status()["health"]["status"].text();
}

const Value& last_operation(const Object& application) {
  return application.status()["operationState"];
}

bool is_syncing(const Object& application) {
  return text::is_one_of(last_operation(application)["phase"].text(), {"Running", "Terminating"});
}

bool last_sync_failed(const Object& application) {
  return text::is_one_of(last_operation(application)["phase"].text(), {"Failed", "Error"});
}

bool has_settled(const Object& application) {
  return is_healthy(application) && !is_syncing(application) && !last_sync_failed(application);
}

bool sync_is_requested(const Object& application) {
  return !application.root()["operation"].is_null();
}

bool skips_reconcile(const Object& object) {
  return text::parse_bool(object.annotations()[model::keys::skip_reconcile].text()).value_or(false);
}

Revisions compared_revisions(const Object& application) {
  return revisions_in(application.status()["sync"]);
}

Revisions synced_revisions(const Object& application) {
  return revisions_in(last_operation(application)["syncResult"]);
}

Revisions target_revisions(const Value& entry) {
  return texts_in(entry["targetRevisions"]);
}

std::string excerpt(const Object& object, const Value& message) {
  constexpr std::size_t longest = 400;
  const auto whole = redact::Redactor(object.root()).text(text::trim(message.text()));
  std::size_t end = 0;
  while (end < std::min(whole.size(), longest)) end += text::first_rune(whole.substr(end)).size;
  return whole.empty() ? "no reason is given"
                       : text::printable(whole.substr(0, end)) + (end < whole.size() ? "..." : "");
}

}  // namespace appset::rollout
