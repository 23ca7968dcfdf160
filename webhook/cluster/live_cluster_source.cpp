#include "webhook/cluster/live_cluster_source.hpp"

#include <utility>

#include "deletion/refusal.hpp"
#include "model/version_records.hpp"
#include "webhook/cluster/kept_fields.hpp"
#include "webhook/telemetry/log.hpp"
#include "webhook/telemetry/warning_event.hpp"

namespace appset::webhook {

LiveClusterSource::LiveClusterSource(kube::Config config, Options options, Metrics& metrics)
    : mode_(options.mode),
      metrics_(metrics, options.argo_namespaces.empty()),
      client_(std::move(config)),
      events_(client_, [this](std::string_view result) { metrics_.count_event(result); }),
      cache_(client_, world_,
             {.argo_namespaces = options.argo_namespaces,
              .fields = needed_fields,
              .trim = drop_unneeded,
              .on_change =
                  [this, notify = std::move(options.on_change)](const kube::Change& change) {
                    if (notify) notify(change, world_);
                  },
              .on_sync = [this](const kube::FeedStatus& status) { report_sync(status); },
              .on_fresh = [this](bool fresh) { report_fresh(fresh); }}),
      versions_(client_, world_, cache_, std::move(options.argo_namespaces)) {}

WorldView LiveClusterSource::view() const {
  if (cache_.fresh()) return {.world = &world_, .lacks_application_crd = lacks_application_crd_};
  return {nullptr, cache_.settled() ? "the webhook's view of the cluster is stale"
                                    : "the webhook is still listing the cluster's objects"};
}

void LiveClusterSource::overrule_versions(const model::VersionsByNamespace& versions) {
  set_versions(world_, model::Evidence::policy, versions);
}

void LiveClusterSource::report(const Review& review, const Decision& decision) {
  if (auto event = warning_event(review, decision, mode_)) events_.send(std::move(*event));
  if (auto event = refused_sync_event(review, decision, mode_)) events_.send(std::move(*event));
}

void LiveClusterSource::report_hold(const deletion::Hold& hold) {
  events_.send({reference_to(*hold.set), std::string(deletion::hold_event_reason),
                deletion::hold_event_message(hold)});
}

void LiveClusterSource::report_sync(const kube::FeedStatus& status) {
  if (status.feed.roles.front() == model::Role::application) {
    lacks_application_crd_ = status.sync == kube::Sync::not_served;
  }
  metrics_.set_sync(status);
  log::Fields fields{
      {"watch", status.feed.name}, {"namespace", status.feed.query.ns}, {"state", name_of(status.sync)}};
  if (!status.reason.empty()) fields.push_back({"cause", status.reason});
  const bool sound = status.sync == kube::Sync::current || status.sync == kube::Sync::dropped;
  log::write(sound ? log::Level::info : log::Level::warning, "watch", std::move(fields));
}

void LiveClusterSource::report_fresh(bool fresh) {
  metrics_.set_fresh(fresh);
  if (fresh) {
    log::info("the view of the cluster is fresh");
  } else {
    log::warning("the view of the cluster is stale, so every object is judged alone");
  }
}

}  // namespace appset::webhook
