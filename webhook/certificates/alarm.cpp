#include "webhook/certificates/alarm.hpp"

#include <string>

#include "kube/watcher.hpp"
#include "webhook/log.hpp"

namespace appset::webhook {

Alarm::Alarm(kube::Client& client, const std::vector<kube::Query>& queries) {
  threads_.reserve(queries.size());
  for (const auto& query : queries) {
    threads_.emplace_back(
        [this, &client, query](const std::stop_token& stop) { watch(client, query, stop); });
  }
}

void Alarm::wait(std::chrono::milliseconds longest, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, stop, longest, [this] { return rung_; });
  rung_ = false;
}

void Alarm::watch(kube::Client& client, const kube::Query& query, const std::stop_token& stop) {
  const auto changed = [this](const auto&) { ring(); };
  const auto on_sync = [&](kube::Sync sync, const std::string& reason) {
    if (sync == kube::Sync::forbidden) {
      log::warning("cannot watch, so changes are noticed late",
                   {{"kind", query.resource.kind}, {"cause", reason}});
    }
    ring();
  };
  kube::WatchState state(
      query.resource, {.on_put = changed, .on_departure = changed, .on_forget = changed, .on_sync = on_sync});
  kube::keep_watching(client, query, state, stop);
}

void Alarm::ring() {
  const std::scoped_lock lock(mutex_);
  rung_ = true;
  wake_.notify_one();
}

}  // namespace appset::webhook
