#include "plugin/status/live_world.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "kube/watcher.hpp"
#include "plugin/status/resources.hpp"

namespace appset::plugin {
namespace {

using kube::Sync;

// Each costs a thread and a connection.
constexpr std::size_t most_watches = 200;

}  // namespace

LiveWorld::LiveWorld(kube::Client& client, kube::Mirror::Options options)
    : client_(client), discovery_(client), mirror_(client, world_, reporting(std::move(options))) {}

kube::Mirror::Options LiveWorld::reporting(kube::Mirror::Options options) {
  options.on_change = [this](const kube::Change&) { changed_ = true; };
  options.on_sync = [this](const kube::FeedStatus& status) {
    const std::scoped_lock lock(mutex_);
    feeds_.insert_or_assign(status.feed.name + "/" + status.feed.query.ns, status);
    changed_ = true;
  };
  return options;
}

void LiveWorld::follow(std::span<const status::Node> trees) {
  unwatched_.clear();
  for (const auto& need : status::needs_of(trees)) {
    try {
      follow(need);
    } catch (const kube::Error& error) {
      unwatched_.push_back(fmt::format("objects of kind {} are unknown: {}", need.kind, error.what()));
    }
  }
}

const LiveWorld::Watch* LiveWorld::find(const kube::Resource& resource, const std::string& ns) const {
  const auto found = std::ranges::find_if(watches_, [&](const Watch& watch) {
    return watch.query.ns == ns && watch.query.resource.kind == resource.kind &&
           watch.query.resource.api_version == resource.api_version;
  });
  return found == watches_.end() ? nullptr : &*found;
}

void LiveWorld::follow(const status::Need& need) {
  auto queries = queries_for(need, discovery_, true);
  if (queries.empty()) return;
  bool cluster_wide = need.namespaces.size() > few_namespaces;
  if (const auto* wide = find(queries.front().resource, "")) {
    const std::scoped_lock lock(mutex_);
    cluster_wide = wide->sync != Sync::forbidden;
  }
  if (!cluster_wide) queries = queries_for(need, discovery_, false);
  for (auto& query : queries) {
    if (find(query.resource, query.ns)) continue;
    if (watches_.size() == most_watches) {
      unwatched_.push_back(
          fmt::format("some objects of kind {} are unknown: they would take more than {} watches", need.kind,
                      most_watches));
      return;
    }
    auto& watch = watches_.emplace_back(Watch{std::move(query)});
    watch.thread = std::jthread([this, &watch](const std::stop_token& stop) { run(watch, stop); });
  }
}

void LiveWorld::run(Watch& watch, const std::stop_token& stop) {
  const auto put = [this](document::Value item) {
    world_.put(slim_object(std::move(item)));
    changed_ = true;
  };
  const auto erase = [this](const model::ObjectKey& key) {
    world_.erase(key);
    changed_ = true;
  };
  const auto note = [&](Sync sync, const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    watch.sync = sync;
    watch.reason = reason;
    changed_ = true;
  };
  kube::WatchState state(watch.query.resource, {put, erase, erase, note});
  keep_watching(client_, watch.query, state, stop);
}

bool LiveWorld::settled() const {
  const std::scoped_lock lock(mutex_);
  return mirror_.settled() && std::ranges::count(watches_, Sync::starting, &Watch::sync) == 0;
}

status::Coverage LiveWorld::coverage() const {
  const std::scoped_lock lock(mutex_);
  status::Coverage coverage;
  for (const auto& watch : watches_) {
    const auto& resource = watch.query.resource;
    if (watch.sync == Sync::current)
      coverage.insert({std::string(resource.group()), resource.kind, watch.query.ns, ""});
  }
  return coverage;
}

std::vector<std::string> LiveWorld::gaps() const {
  std::set<std::string> lines(unwatched_.begin(), unwatched_.end());
  const auto add = [&](const kube::Query& query, Sync sync, const std::string& reason) {
    if (sync == Sync::stale) lines.insert("this may be out of date: " + reason);
    if (sync == Sync::forbidden) lines.insert("you may not watch " + query.describe());
    if (sync == Sync::not_served) lines.insert(reason);
  };
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, status] : feeds_) add(status.feed.query, status.sync, status.reason);
  for (const auto& watch : watches_) add(watch.query, watch.sync, watch.reason);
  return {lines.begin(), lines.end()};
}

}  // namespace appset::plugin
