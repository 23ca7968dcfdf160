#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "kube/client.hpp"
#include "kube/watch_state.hpp"
#include "text/thread.hpp"

namespace appset::kube {

struct WatchStatus {
  Query query;
  Sync sync = Sync::starting;
  std::string reason;
};

/// Keeps watches going through every failure, each on a thread of its own. Declare it after all that the
/// handlers use.
class Watches {
 public:
  using Id = std::size_t;

  explicit Watches(Client& client) : client_(client) {}
  ~Watches() { stop(); }

  /// The handlers are called from the watch's thread. When `on_sync` runs, `statuses` already shows the new
  /// state.
  Id start(Query query, WatchState::Handlers handlers);
  /// Ends one watch, which reports Sync::dropped and then forgets its objects. Not for a handler to call.
  void drop(Id id, const std::string& reason);
  /// Ends all watches, and keeps their objects. Not for a handler to call.
  void stop();

  std::vector<WatchStatus> statuses() const;
  std::size_t count(Sync sync) const;

 private:
  struct Watch {
    WatchStatus status;
    std::function<void(Sync, const std::string&)> on_sync;
    std::optional<WatchState> state;
    text::Thread thread;
  };

  Client& client_;
  mutable std::mutex mutex_;
  Id next_id_ = 0;
  std::map<Id, Watch> watches_;
};

}  // namespace appset::kube
