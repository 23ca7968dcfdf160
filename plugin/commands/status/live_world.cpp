#include "plugin/commands/status/live_world.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "model/version_records.hpp"
#include "plugin/commands/status/resources.hpp"

namespace appset::plugin {
namespace {

using kube::Sync;

// Each watch costs a thread and a connection.
constexpr std::size_t most_watches = 200;

}  // namespace

LiveWorld::LiveWorld(kube::Client& client, kube::InformerCache::Options options, const model::World& listed)
    : discovery_(client), watches_(client), cache_(client, world_, reporting(std::move(options))) {
  copy_versions(listed, world_);
}

kube::InformerCache::Options LiveWorld::reporting(kube::InformerCache::Options options) {
  options.on_change = [this](const kube::Change&) { changed_ = true; };
  options.on_sync = [this](const kube::FeedStatus& status) {
    const std::scoped_lock lock(mutex_);
    feeds_.insert_or_assign(status.feed.name + "/" + status.feed.query.ns, status);
    changed_ = true;
  };
  return options;
}

void LiveWorld::follow(std::span<const tree::Node> trees) {
  unwatched_.clear();
  for (const auto& need : tree::needs_of(trees)) {
    try {
      follow(need);
    } catch (const kube::Error& error) {
      unwatched_.push_back(fmt::format("objects of kind {} are unknown: {}", need.kind, error.what()));
    }
  }
}

std::optional<Sync> LiveWorld::sync_of(const kube::Resource& resource, const std::string& ns) const {
  for (const auto& [query, sync, reason] : watches_.statuses()) {
    if (query.ns == ns && query.resource.kind == resource.kind &&
        query.resource.api_version == resource.api_version)
      return sync;
  }
  return std::nullopt;
}

void LiveWorld::follow(const tree::Need& need) {
  auto queries = queries_for(need, discovery_, true);
  if (queries.empty()) return;
  bool cluster_wide = need.namespaces.size() > few_namespaces;
  if (const auto wide = sync_of(queries.front().resource, "")) cluster_wide = wide != Sync::forbidden;
  if (!cluster_wide) queries = queries_for(need, discovery_, false);
  for (auto& query : queries) {
    if (sync_of(query.resource, query.ns)) continue;
    if (watches_.statuses().size() == most_watches) {
      unwatched_.push_back(
          fmt::format("some objects of kind {} are unknown: they would take more than {} watches", need.kind,
                      most_watches));
      return;
    }
    watch(std::move(query));
  }
}

void LiveWorld::watch(kube::Query query) {
  const auto put = [this](document::Value item) {
    world_.put(slim_object(std::move(item)));
    changed_ = true;
  };
  const auto erase = [this](const model::ObjectKey& key) {
    world_.erase(key);
    changed_ = true;
  };
  watches_.start(std::move(query),
                 {put, erase, erase, [this](Sync, const std::string&) { changed_ = true; }});
}

bool LiveWorld::settled() const {
  return cache_.settled() && watches_.count(Sync::starting) == 0;
}

tree::Coverage LiveWorld::coverage() const {
  tree::Coverage coverage;
  for (const auto& each : watches_.statuses()) {
    const auto& resource = each.query.resource;
    if (each.sync == Sync::current)
      coverage.insert({std::string(resource.group()), resource.kind, each.query.ns, ""});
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
  for (const auto& each : watches_.statuses()) add(each.query, each.sync, each.reason);
  return {lines.begin(), lines.end()};
}

}  // namespace appset::plugin
