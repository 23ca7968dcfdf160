#include "kube/watcher.hpp"

#include <random>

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

}  // namespace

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

}  // namespace appset::kube
