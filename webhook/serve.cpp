#include "webhook/serve.hpp"

#include <chrono>
#include <csignal>
#include <ctime>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "files/io.hpp"
#include "files/manifests.hpp"
#include "rules/engine/table.hpp"
#include "webhook/admission/deletion_guard.hpp"
#include "webhook/certificates/certificates.hpp"
#include "webhook/certificates/entries/entry_keeper.hpp"
#include "webhook/cluster/cluster_source.hpp"
#include "webhook/cluster/live_cluster_source.hpp"
#include "webhook/cluster/mark_writer.hpp"
#include "webhook/rollouts/supervisor.hpp"
#include "webhook/server/reloader.hpp"
#include "webhook/server/routes.hpp"
#include "webhook/server/server.hpp"
#include "webhook/telemetry/log.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;

constexpr auto reload_period = 500ms;
// For Keeper and EntryKeeper, which read one object at a time and retry.
constexpr auto short_timeout = 10s;

// Must be made before any thread starts, so that every thread leaves these signals to `wait`.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
  }

  std::optional<int> wait(std::chrono::nanoseconds time) const {
    const timespec limit{.tv_sec = time / 1s, .tv_nsec = (time % 1s).count()};
    const int signal = sigtimedwait(&signals_, nullptr, &limit);
    return signal > 0 ? std::optional(signal) : std::nullopt;
  }

 private:
  sigset_t signals_{};
};

std::optional<kube::Config> cluster_of(const ServeOptions& options, std::chrono::seconds timeout) {
  const kube::Overrides overrides{.kubeconfig = options.kubeconfig, .request_timeout = timeout};
  return options.kubeconfig.empty() ? kube::in_cluster_config(overrides) : kube::load_config(overrides);
}

std::unique_ptr<ClusterSource> open_cluster_source(const ServeOptions& options, Metrics& metrics,
                                                   DeletionGuard& guard) {
  if (!options.state.empty()) {
    const auto objects = files::load_manifests(options.state, model::default_namespace).objects();
    auto world = model::World::from_files(objects);
    for (const auto& application : world.all(model::Role::application))
      guard.observe(nullptr, application, world);
    return std::make_unique<FixedClusterSource>(std::move(world));
  }
  auto config = cluster_of(options, 60s);
  if (!config) {
    log::warning("no cluster and no --state, so every object is judged alone");
    return std::make_unique<FixedClusterSource>();
  }
  const auto observe = [&guard](const kube::Change& change, const model::World& world) {
    guard.observe(change.before, change.after, world);
  };
  return std::make_unique<LiveClusterSource>(
      std::move(*config), LiveClusterSource::Options{options.mode, options.argo_namespaces, observe},
      metrics);
}

std::unique_ptr<EntryKeeper> keep_entries(const ServeOptions& options, Metrics& metrics) {
  if (!options.entries.enabled) return nullptr;
  auto config = cluster_of(options, short_timeout);
  if (!config)
    throw std::runtime_error("--private-entries needs a cluster: run in a Pod, or give --kubeconfig");
  return std::make_unique<EntryKeeper>(options.entries, options.certificates.ns,
                                       options.certificates.configuration, std::move(*config), metrics);
}

std::unique_ptr<Supervisor> supervise(ClusterSource& cluster_source, const ServeOptions& options,
                                      Metrics& metrics) {
  auto* cluster = dynamic_cast<LiveClusterSource*>(&cluster_source);
  if (!cluster && options.rollouts.requeue)
    throw std::runtime_error("--requeue-stale-entries needs a cluster");
  if (!cluster || (!options.rollouts.requeue && options.metrics_listen.empty())) return nullptr;
  return std::make_unique<Supervisor>(*cluster, options.rollouts, metrics);
}

std::unique_ptr<MarkWriter> write_marks(ClusterSource& cluster_source, const ServeOptions& options,
                                        DeletionGuard& guard) {
  auto* cluster = dynamic_cast<LiveClusterSource*>(&cluster_source);
  if (!cluster || options.mode != Mode::enforce || options.no_marks) return nullptr;
  return std::make_unique<MarkWriter>(*cluster, guard);
}

}  // namespace

void serve(const ServeOptions& options, std::string_view version) {
  const StopSignals signals;
  Metrics metrics(options.metrics_name_objects);
  metrics.set_info(version, name_of(options.mode));

  Certificates certificates(options.certificates, cluster_of(options, short_timeout), metrics);
  const auto entries = keep_entries(options, metrics);
  std::vector<Reloader> reloaders;
  DeletionGuard guard(options.mode, metrics);
  const auto cluster_source = open_cluster_source(options, metrics, guard);
  const auto supervisor = supervise(*cluster_source, options, metrics);
  Routes routes(options.mode, *cluster_source, metrics, &guard);
  const doctor::Facts facts{std::string(version), std::string(name_of(options.mode))};
  routes.set_self({.has_certificate = [&] { return certificates.ready(); },
                   .facts = [&] { return certificates.dated(facts); }});
  if (entries) {
    routes.set_gate({.ready = [&] { return entries->ready(); },
                     .find = [&](std::string_view path) { return entries->find(path); }});
  }
  if (!options.policy.empty()) {
    const auto load_policy = [&] {
      auto policy = files::parse_file(options.policy, rules::parse_policy);
      cluster_source->overrule_versions(policy.argocd_versions());
      routes.set_policy(std::move(policy));
    };
    reloaders.push_back({"policy", {options.policy}, load_policy, metrics});
  }

  Server server(options.threads, {.memory_bytes = std::size_t{options.request_memory_mib} << 20}, metrics);
  log::Fields started = {{"version", version}, {"mode", name_of(options.mode)}, {"threads", options.threads}};
  const auto reviews = [&](const HttpRequest& request) { return routes.serve(request); };
  started.push_back({"listen", server.listen(options.listen, reviews, &certificates.identity())});
  if (!options.metrics_listen.empty()) {
    const auto scrapes = [&](const HttpRequest& request) { return routes.serve_metrics(request); };
    started.push_back({"metrics_listen", server.listen(options.metrics_listen, scrapes)});
  }
  log::info("serving", std::move(started));
  const auto mark_writer = write_marks(*cluster_source, options, guard);

  std::optional<int> signal;
  std::size_t dropped_lines = 0;
  while (!(signal = signals.wait(reload_period))) {
    if (const auto count = log::dropped_lines() - dropped_lines; count > 0) {
      dropped_lines += count;
      metrics.count_dropped_log_lines(count);
      log::warning("dropped lines of the log", {{"total", dropped_lines}});
    }
    certificates.poll();
    for (auto& reloader : reloaders) reloader.poll();
    for (const auto& hold : guard.take_holds(cluster_source->view())) cluster_source->report_hold(hold);
  }

  routes.begin_draining();
  server.drain();
  if (signal == SIGTERM) {
    // API servers go on calling until they hear that this Pod has left the Service.
    log::info("draining", {{"seconds", options.drain_seconds}});
    signals.wait(std::chrono::seconds(options.drain_seconds));
  }
  log::info("stopping");
}

}  // namespace appset::webhook
