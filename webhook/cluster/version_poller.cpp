#include "webhook/cluster/version_poller.hpp"

#include <chrono>
#include <exception>
#include <utility>

#include "kube/versions.hpp"
#include "model/installation.hpp"
#include "model/version_records.hpp"
#include "webhook/telemetry/log.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto period = 1min;

}  // namespace

VersionPoller::VersionPoller(kube::Client& client, model::World& world, const kube::InformerCache& cache,
                             std::vector<std::string> argo_namespaces)
    : client_(client),
      world_(world),
      cache_(cache),
      argo_namespaces_(std::move(argo_namespaces)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void VersionPoller::run(const std::stop_token& stop) {
  std::vector<std::string> asked_about;
  Clock::time_point due;
  for (; !stop.stop_requested(); kube::pause(settled_ ? 1000ms : 20ms, stop)) {
    if (cache_.fresh()) {
      auto namespaces = argo_namespaces_.empty() ? argo_namespaces(world_) : argo_namespaces_;
      if (namespaces == asked_about && Clock::now() < due) continue;
      look(namespaces, stop);
      asked_about = std::move(namespaces);
      due = Clock::now() + period;
      settled_ = true;
    } else if (cache_.settled() && !cache_.fresh()) {
      // The API server is away, and readiness must not wait for it.
      settled_ = true;
    }
  }
}

void VersionPoller::look(const std::vector<std::string>& namespaces, const std::stop_token& stop) {
  try {
    kube::find_versions(client_, world_, namespaces, stop);
  } catch (const std::exception& error) {
    if (!stop.stop_requested())
      log::warning("cannot ask for the version of Argo CD", {{"cause", error.what()}});
  }
  for (const auto& ns : namespaces) {
    const auto version = installation_in(world_, ns).version;
    if (std::exchange(logged_[ns], version) == version) continue;
    log::info("following Argo CD", {{"namespace", ns},
                                    {"version", version.text()},
                                    {"source", version.is_assumed() ? "assumed" : version.source}});
  }
}

}  // namespace appset::webhook
