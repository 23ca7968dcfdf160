#include "kube/informer_cache.hpp"

#include <algorithm>

namespace appset::kube {

using model::Role;

InformerCache::InformerCache(Client& client, model::World& world, Options options)
    : world_(world), options_(std::move(options)), watches_(client) {
  const std::scoped_lock lock(mutex_);
  start(application_set_feed(options_.ns));
  start(application_feed(options_.ns));
  std::set<std::string> scopes(options_.argo_namespaces.begin(), options_.argo_namespaces.end());
  if (scopes.empty()) scopes.emplace();
  for (const auto& ns : scopes) {
    start(project_feed(ns));
    for (auto& feed : settings_feeds(ns)) start(std::move(feed));
  }
  follower_ = std::jthread([this](const std::stop_token& stop) { follow_instances(stop); });
}

InformerCache::~InformerCache() {
  follower_ = {};
  watches_.stop();
  for (const auto& running : running_) {
    for (const auto role : running.status.feed.roles)
      world_.set_known(role, running.status.feed.query.ns, false);
  }
}

void InformerCache::start(Feed feed, bool follows_instance) {
  if (options_.fields) feed.query.fields = options_.fields(feed.query.resource.kind);
  auto& running = running_.emplace_back(Running{{std::move(feed)}, follows_instance});
  running.watch = watches_.start(
      running.status.feed.query,
      {.on_put = [this](document::Value value) { put(std::move(value)); },
       .on_departure = [this](const model::ObjectKey& key) { depart(key); },
       .on_forget = [this](const model::ObjectKey& key) { world_.erase(key); },
       .on_sync = [this, &running](Sync sync,
                                   const std::string& reason) { set_sync(running, sync, reason); }});
}

void InformerCache::put(document::Value value) {
  value.edit("metadata").erase("managedFields");
  if (options_.trim) options_.trim(value);
  const auto object = std::make_shared<const model::Object>(std::move(value));
  auto before = world_.find(object->key());
  world_.put(object);
  note_change(*object);
  if (!options_.on_change) return;
  if (before && before->metadata()["uid"] != object->metadata()["uid"]) {
    options_.on_change({std::exchange(before, nullptr), nullptr});
  }
  options_.on_change({std::move(before), world_.find(object->key())});
}

void InformerCache::depart(const model::ObjectKey& key) {
  const auto before = world_.find(key);
  if (!before) return;
  world_.erase(key);
  note_change(*before);
  if (options_.on_change) options_.on_change({before, nullptr});
}

void InformerCache::note_change(const model::Object& object) {
  if (object.role() != Role::settings && object.role() != Role::project) return;
  const std::scoped_lock lock(mutex_);
  look_again_ = true;
  wake_.notify_all();
}

void InformerCache::set_sync(Running& running, Sync sync, const std::string& reason) {
  const auto& feed = running.status.feed;
  {
    const std::scoped_lock lock(mutex_);
    running.status.sync = sync;
    running.status.reason = reason;
    const bool known = sync == Sync::current && std::ranges::all_of(running_, [&](const Running& other) {
                         const auto& status = other.status;
                         return status.feed.roles != feed.roles || status.feed.query.ns != feed.query.ns ||
                                status.sync == Sync::current;
                       });
    for (const auto role : feed.roles) world_.set_known(role, feed.query.ns, known);
    update_freshness(settled_);
    look_again_ = true;
    wake_.notify_all();
  }
  if (options_.on_sync) options_.on_sync({feed, sync, reason});
}

void InformerCache::update_freshness(bool settled) {
  const bool fresh = settled && std::ranges::none_of(running_, [](const Running& running) {
                       return running.status.sync == Sync::stale;
                     });
  const bool changed = fresh_.exchange(fresh) != fresh;
  // Second, since whoever sees it settled and not fresh takes that for an outage.
  settled_ = settled;
  if (changed && options_.on_fresh) options_.on_fresh(fresh);
}

bool InformerCache::is_starting(Role role) const {
  return std::ranges::any_of(running_, [role](const Running& running) {
    return running.status.sync == Sync::starting && running.status.feed.roles.front() == role;
  });
}

std::set<std::string> InformerCache::instance_namespaces() const {
  auto namespaces = options_.argo_namespaces;
  if (namespaces.empty()) namespaces = world_.namespaces_with(Role::settings);
  if (namespaces.empty() && !is_starting(Role::settings)) namespaces = world_.namespaces_with(Role::project);
  return {namespaces.begin(), namespaces.end()};
}

void InformerCache::follow_instances(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::list<Running> ended;
    std::unique_lock lock(mutex_);
    if (!wake_.wait(lock, stop, [this] { return std::exchange(look_again_, false); })) return;
    auto wanted = instance_namespaces();
    for (auto next = running_.begin(); next != running_.end();) {
      const auto each = next++;
      if (each->follows_instance && wanted.erase(each->status.feed.query.ns) == 0) {
        ended.splice(ended.end(), running_, each);
      }
    }
    for (const auto& ns : wanted) start(secret_feed(ns), true);
    const auto is_untried = [](const Running& running) { return running.status.sync == Sync::starting; };
    update_freshness(settled_ || std::ranges::none_of(running_, is_untried));
    // Dropping a watch calls its handlers, which take the lock.
    lock.unlock();
    for (const auto& each : ended) watches_.drop(each.watch, "Argo CD is no longer there");
  }
}

}  // namespace appset::kube
