#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "kube/client.hpp"
#include "kube/feeds.hpp"
#include "kube/watches.hpp"
#include "model/world.hpp"

namespace appset::kube {

/// `before` is null for a new object, and `after` for one that is gone. Both are as the World holds them.
struct Change {
  model::ObjectPtr before;
  model::ObjectPtr after;
};

struct FeedStatus {
  Feed feed;
  Sync sync = Sync::starting;
  std::string reason;
};

/// Keeps a World in step with a cluster, on threads of its own, for as long as it lives. A role is known only
/// while its watches are current. Secrets are read only in the namespaces of Argo CD's instances.
class InformerCache {
 public:
  /// The functions are optional. They are called from several threads at once, and should be brief.
  struct Options {
    /// The namespace of the sets and Applications; empty for all.
    std::string ns;
    /// Where Argo CD is installed. If none is given: wherever its ConfigMaps are, or else its projects.
    std::vector<std::string> argo_namespaces;
    /// The fields to read of a kind, which must include `metadata.resourceVersion`. Null means all.
    std::function<const document::FieldMask*(std::string_view kind)> fields;
    /// Removes from an object whatever else need not be kept.
    std::function<void(document::Value&)> trim;
    /// Called after the World has changed. An object that was deleted and recreated gives a removal, then an
    /// addition.
    std::function<void(const Change&)> on_change;
    std::function<void(const FeedStatus&)> on_sync;
    /// Called when `fresh` changes. It must not call the cache.
    std::function<void(bool fresh)> on_fresh;
  };

  InformerCache(Client& client, model::World& world, Options options);
  ~InformerCache();

  /// Whether every feed has been tried once, successfully or not. It then stays true.
  bool settled() const { return settled_; }
  /// Whether `settled` holds and no feed is stale. Some roles may still be unknown, but no object is out of
  /// date.
  bool fresh() const { return fresh_; }

 private:
  struct Running {
    FeedStatus status;
    bool follows_instance = false;
    Watches::Id watch = 0;
  };

  void start(Feed feed, bool follows_instance = false);
  void put(document::Value value);
  void depart(const model::ObjectKey& key);
  void note_change(const model::Object& object);
  void set_sync(Running& running, Sync sync, const std::string& reason);
  void update_freshness(bool settled);
  bool is_starting(model::Role role) const;
  std::set<std::string> instance_namespaces() const;
  void follow_instances(const std::stop_token& stop);

  model::World& world_;
  Options options_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  bool look_again_ = false;
  std::atomic<bool> settled_ = false;
  std::atomic<bool> fresh_ = false;
  std::list<Running> running_;
  Watches watches_;
  std::jthread follower_;
};

}  // namespace appset::kube
