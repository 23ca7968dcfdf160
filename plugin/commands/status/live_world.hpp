#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kube/discovery.hpp"
#include "kube/informer_cache.hpp"
#include "kube/watches.hpp"
#include "model/world.hpp"
#include "tree/needs.hpp"
#include "tree/tree.hpp"

namespace appset::plugin {

/// A World that watches keep in step: Argo CD's objects, and the resources that trees turn out to need.
class LiveWorld {
 public:
  /// `listed` gives the versions of Argo CD, which no watch shows.
  LiveWorld(kube::Client& client, kube::InformerCache::Options options, const model::World& listed);

  const model::World& world() const { return world_; }

  /// Starts the watches that these trees need and that are not running yet.
  void follow(std::span<const tree::Node> trees);

  /// Whether every watch has been tried once.
  bool settled() const;
  /// Whether anything has changed since the last call.
  bool take_change() { return changed_.exchange(false); }
  tree::Coverage coverage() const;
  /// A line for each thing that is missing or may be out of date.
  std::vector<std::string> gaps() const;

 private:
  kube::InformerCache::Options reporting(kube::InformerCache::Options options);
  std::optional<kube::Sync> sync_of(const kube::Resource& resource, const std::string& ns) const;
  void follow(const tree::Need& need);
  void watch(kube::Query query);

  kube::Discovery discovery_;
  model::World world_{model::World::Origin::cluster};
  std::atomic<bool> changed_ = true;
  std::vector<std::string> unwatched_;
  mutable std::mutex mutex_;  ///< Guards `feeds_`.
  std::map<std::string, kube::FeedStatus> feeds_;
  kube::Watches watches_;
  kube::InformerCache cache_;
};

}  // namespace appset::plugin
