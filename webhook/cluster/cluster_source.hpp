#pragma once

#include <optional>
#include <utility>

#include "deletion/memory.hpp"
#include "model/version_records.hpp"
#include "model/world.hpp"
#include "webhook/admission/decision.hpp"
#include "webhook/admission/review.hpp"

namespace appset::webhook {

/// Gives reviews the cluster's other objects, from watches or from files. It is called from any thread while
/// a request waits, so it must never block.
class ClusterSource {
 public:
  virtual ~ClusterSource() = default;

  /// The World in the result outlives the request.
  virtual WorldView view() const = 0;
  virtual bool ready() const { return true; }
  /// Takes the policy's versions of Argo CD, in place of those of an earlier policy.
  virtual void overrule_versions(const model::VersionsByNamespace& /*versions*/) {}
  /// Called with every decision on a request that is not a dry run.
  virtual void report(const Review& /*review*/, const Decision& /*decision*/) {}
  virtual void report_hold(const deletion::Hold& /*hold*/) {}
};

/// A World whose objects never change, or none at all.
class FixedClusterSource final : public ClusterSource {
 public:
  FixedClusterSource() = default;
  explicit FixedClusterSource(model::World world) : world_(std::move(world)) {}

  WorldView view() const override {
    return world_ ? WorldView{&*world_} : WorldView{nullptr, "the webhook was started with no cluster"};
  }
  void overrule_versions(const model::VersionsByNamespace& versions) override {
    if (world_) set_versions(*world_, model::Evidence::policy, versions);
  }

 private:
  std::optional<model::World> world_;
};

}  // namespace appset::webhook
