#include "kube/watches.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace appset::kube {
namespace {

using std::chrono::milliseconds;

// A parsed page takes several times its size in JSON, and an Application can be large.
constexpr int page_size = 100;

// So that replicas do not all return to a recovering server at the same moment.
milliseconds jittered(milliseconds delay) {
  std::random_device chance;
  return milliseconds(std::uniform_int_distribution(delay.count() / 2, delay.count())(chance));
}

void take_step(Client& client, const Query& query, WatchState& state, const std::stop_token& stop) {
  const auto step = state.next();
  if (!pause(jittered(step.delay), stop)) return;
  if (step.call == WatchState::Step::Call::list) {
    state.listed(client.list_page(query, step.from, page_size, stop));
    return;
  }
  const auto began = std::chrono::steady_clock::now();
  client.watch(
      query, step.from, step.watch_length, [&](WatchEvent event) { state.received(std::move(event)); }, stop);
  state.watch_ended(std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - began));
}

void keep_watching(Client& client, const Query& query, WatchState& state, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      take_step(client, query, state, stop);
    } catch (const Error& error) {
      if (!stop.stop_requested()) state.failed(error);
    } catch (const ConfigError& error) {
      state.failed({Error::Cause::unauthorized, error.what()});
    } catch (const std::exception& error) {
      // A handler failed, so an object may be missing: start afresh.
      state.failed({Error::Cause::rejected, error.what()});
      state.forget();
    }
  }
}

}  // namespace

Watches::Id Watches::start(Query query, WatchState::Handlers handlers) {
  const std::scoped_lock lock(mutex_);
  auto& watch = watches_[next_id_];
  watch.status.query = std::move(query);
  watch.on_sync = std::exchange(handlers.on_sync, [this, &watch](Sync sync, const std::string& reason) {
    {
      const std::scoped_lock noting(mutex_);
      watch.status.sync = sync;
      watch.status.reason = reason;
    }
    watch.on_sync(sync, reason);
  });
  auto& state = watch.state.emplace(watch.status.query.resource, std::move(handlers));
  watch.thread = text::Thread([this, &watch, &state](const std::stop_token& stop) {
    keep_watching(client_, watch.status.query, state, stop);
  });
  return next_id_++;
}

void Watches::drop(Id id, const std::string& reason) {
  std::unique_lock lock(mutex_);
  const auto node = watches_.extract(id);
  lock.unlock();
  auto& watch = node.mapped();
  watch.thread = {};
  watch.on_sync(Sync::dropped, reason);
  if (watch.state) watch.state->forget();
}

void Watches::stop() {
  std::unique_lock lock(mutex_);
  auto ending = std::exchange(watches_, {});
  lock.unlock();
  // Every thread is asked to stop before any is joined.
  for (auto& entry : ending) entry.second.thread.request_stop();
}

std::vector<WatchStatus> Watches::statuses() const {
  const std::scoped_lock lock(mutex_);
  std::vector<WatchStatus> all;
  all.reserve(watches_.size());
  for (const auto& entry : watches_) all.push_back(entry.second.status);
  return all;
}

std::size_t Watches::count(Sync sync) const {
  return static_cast<std::size_t>(std::ranges::count(statuses(), sync, &WatchStatus::sync));
}

}  // namespace appset::kube
