#pragma once

#include <atomic>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "kube/client.hpp"
#include "kube/informer_cache.hpp"
#include "model/version.hpp"
#include "model/world.hpp"

namespace appset::webhook {

/// Asks the cluster for the versions of its Argo CDs, now and then, on a thread of its own. An upgrade shows
/// in a Deployment and in the CRDs, which we may not watch.
class VersionPoller {
 public:
  /// With no namespaces, it takes those that the World shows. The other arguments must outlive it.
  VersionPoller(kube::Client& client, model::World& world, const kube::InformerCache& cache,
                std::vector<std::string> argo_namespaces);

  /// Whether it has asked once, with or without an answer.
  bool settled() const { return settled_; }

 private:
  void run(const std::stop_token& stop);
  void look(const std::vector<std::string>& namespaces, const std::stop_token& stop);

  kube::Client& client_;
  model::World& world_;
  const kube::InformerCache& cache_;
  std::vector<std::string> argo_namespaces_;
  model::VersionsByNamespace logged_;
  std::atomic<bool> settled_ = false;
  std::jthread thread_;
};

}  // namespace appset::webhook
