#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "kube/client.hpp"
#include "kube/informer_cache.hpp"
#include "model/world.hpp"
#include "webhook/admission/answer.hpp"
#include "webhook/cluster/cluster_source.hpp"
#include "webhook/cluster/version_poller.hpp"
#include "webhook/telemetry/event_sender.hpp"
#include "webhook/telemetry/live_metrics.hpp"

namespace appset::webhook {

/// A live cluster: watches keep the World up to date, and warnings are written back as Events.
class LiveClusterSource final : public ClusterSource {
 public:
  struct Options {
    Mode mode = Mode::enforce;
    /// Empty to find the instances of Argo CD by their ConfigMaps.
    std::vector<std::string> argo_namespaces;
    /// Called for each added, changed and removed object, on the watches' threads. Calls may begin before the
    /// constructor returns.
    std::function<void(const kube::Change&, const model::World&)> on_change;
  };

  LiveClusterSource(kube::Config config, Options options, Metrics& metrics);

  WorldView view() const override;
  /// Stays true while the API server is away, because objects can still be judged without the others.
  bool ready() const override { return versions_.settled(); }
  void overrule_versions(const model::VersionsByNamespace& versions) override;
  void report(const Review& review, const Decision& decision) override;
  void report_hold(const deletion::Hold& hold) override;

  EventSender& events() { return events_; }
  /// The client's calls block on the API server, so never use it while answering a review.
  kube::Client& client() { return client_; }

 private:
  void report_sync(const kube::FeedStatus& status);
  void report_fresh(bool fresh);

  Mode mode_;
  std::atomic<bool> lacks_application_crd_ = false;
  LiveMetrics metrics_;
  kube::Client client_;
  model::World world_{model::World::Origin::cluster};
  EventSender events_;
  kube::InformerCache cache_;
  VersionPoller versions_;
};

}  // namespace appset::webhook
