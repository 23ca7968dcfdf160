#include "model/world.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <tuple>

#include "model/secret.hpp"

namespace appset::model {
namespace {

constexpr std::size_t role_count = static_cast<std::size_t>(Role::other) + 1;

// Name, kind and group: views into the object that they lead to.
using LocalKey = std::tuple<std::string_view, std::string_view, std::string_view>;
using Shelf = std::map<LocalKey, ObjectPtr>;
using Shelves = std::map<std::string, Shelf, std::less<>>;

LocalKey local_key(const ObjectKey& key) {
  return {key.name, key.kind, key.group};
}

std::string owner_key(std::string_view ns, std::string_view set_name) {
  return std::string(ns).append("/").append(set_name);
}

const Shelf& shelf_in(const Shelves& shelves, std::string_view name) {
  static const Shelf empty;
  const auto found = shelves.find(name);
  return found == shelves.end() ? empty : found->second;
}

void take_off(Shelves& shelves, std::string_view name, const ObjectKey& key) {
  const auto shelf = shelves.find(name);
  if (shelf == shelves.end()) return;
  shelf->second.erase(local_key(key));
  if (shelf->second.empty()) shelves.erase(shelf);
}

void append(std::vector<ObjectPtr>& objects, const Shelf& shelf) {
  for (const auto& entry : shelf) objects.push_back(entry.second);
}

}  // namespace

struct World::State {
  Origin origin = Origin::files;
  std::shared_mutex mutex;
  std::array<Shelves, role_count> by_role;
  Shelves by_owner;
  Shelves childless_sets;
  std::set<ObjectKey> alternatives;
  std::array<std::set<std::string, std::less<>>, role_count> known;
  std::map<std::string, std::shared_ptr<const Clusters>, std::less<>> cluster_cache;

  Shelves& shelves(Role role) { return by_role.at(static_cast<std::size_t>(role)); }

  ObjectPtr find(const ObjectKey& key) const {
    for (const auto& of_role : by_role) {
      const auto& shelf = shelf_in(of_role, key.ns);
      if (const auto found = shelf.find(local_key(key)); found != shelf.end()) return found->second;
    }
    return nullptr;
  }

  void update_childless(const Object& changed) {
    const auto name =
        changed.role() == Role::application_set ? changed.name() : std::string(changed.owning_set());
    if (name.empty()) return;
    const ObjectKey key{"argoproj.io", "ApplicationSet", changed.ns(), name};
    take_off(childless_sets, key.ns, key);
    const auto set = by_owner.contains(owner_key(key.ns, name)) ? nullptr : find(key);
    if (set) childless_sets[key.ns].emplace(local_key(set->key()), set);
  }

  /// Returns the object, so that it is destroyed after the lock is released.
  ObjectPtr remove(const ObjectKey& key) {
    auto object = find(key);
    if (!object) return nullptr;
    take_off(shelves(object->role()), key.ns, key);
    if (const auto owner = object->owning_set(); !owner.empty())
      take_off(by_owner, owner_key(key.ns, owner), key);
    if (object->role() == Role::cluster_secret) cluster_cache.erase(key.ns);
    update_childless(*object);
    return object;
  }

  void add(const ObjectPtr& object) {
    const auto& key = object->key();
    shelves(object->role())[key.ns].emplace(local_key(key), object);
    if (const auto owner = object->owning_set(); !owner.empty()) {
      by_owner[owner_key(key.ns, owner)].emplace(local_key(key), object);
    }
    if (object->role() == Role::cluster_secret) cluster_cache.erase(key.ns);
    update_childless(*object);
  }
};

World::World(Origin origin) : state_(std::make_unique<State>()) {
  state_->origin = origin;
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::from_files(std::span<const ObjectPtr> objects) {
  World world;
  for (const auto& object : objects) {
    if (world.find(object->key())) world.state_->alternatives.insert(object->key());
    world.put(object);
    world.set_known(object->role(), all_namespaces, true);
  }
  return world;
}

World World::copy(std::initializer_list<Role> left_out) const {
  World twin(origin());
  const std::shared_lock lock(state_->mutex);
  for (std::size_t index = 0; index < role_count; ++index) {
    const auto role = static_cast<Role>(index);
    if (std::ranges::find(left_out, role) != left_out.end()) continue;
    twin.state_->by_role.at(index) = state_->by_role.at(index);
    twin.state_->known.at(index) = state_->known.at(index);
    if (role == Role::application) twin.state_->by_owner = state_->by_owner;
  }
  return twin;
}

void World::put(ObjectPtr object) {
  if (object->is_secret()) object = std::make_shared<Object>(without_credentials(*object));
  ObjectPtr replaced;
  const std::unique_lock lock(state_->mutex);
  replaced = state_->remove(object->key());
  state_->add(object);
}

void World::erase(const ObjectKey& key) {
  ObjectPtr removed;
  const std::unique_lock lock(state_->mutex);
  removed = state_->remove(key);
}

void World::set_known(Role role, std::string_view ns, bool known) {
  const std::unique_lock lock(state_->mutex);
  auto& namespaces = state_->known.at(static_cast<std::size_t>(role));
  if (known) {
    namespaces.emplace(ns);
  } else {
    namespaces.erase(std::string(ns));
  }
}

World::Origin World::origin() const {
  return state_->origin;
}

bool World::knows(Role role, std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  const auto& namespaces = state_->known.at(static_cast<std::size_t>(role));
  return namespaces.contains(all_namespaces) || namespaces.contains(ns);
}

bool World::has_alternatives(const ObjectKey& key) const {
  return state_->alternatives.contains(key);
}

ObjectPtr World::find(const ObjectKey& key) const {
  const std::shared_lock lock(state_->mutex);
  return state_->find(key);
}

ObjectPtr World::find(Role role, std::string_view ns, std::string_view name) const {
  const std::shared_lock lock(state_->mutex);
  const auto& shelf = shelf_in(state_->shelves(role), ns);
  const auto found = shelf.lower_bound({name, {}, {}});
  return found != shelf.end() && found->second->name() == name ? found->second : nullptr;
}

std::vector<ObjectPtr> World::all(Role role, std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  std::vector<ObjectPtr> objects;
  if (ns != all_namespaces) {
    append(objects, shelf_in(state_->shelves(role), ns));
  } else {
    for (const auto& entry : state_->shelves(role)) append(objects, entry.second);
  }
  return objects;
}

std::vector<std::string> World::namespaces_with(Role role) const {
  const std::shared_lock lock(state_->mutex);
  std::vector<std::string> namespaces;
  for (const auto& entry : state_->shelves(role)) namespaces.push_back(entry.first);
  return namespaces;
}

std::vector<ObjectPtr> World::owned_by(std::string_view ns, std::string_view set_name) const {
  const std::shared_lock lock(state_->mutex);
  std::vector<ObjectPtr> applications;
  append(applications, shelf_in(state_->by_owner, owner_key(ns, set_name)));
  return applications;
}

std::vector<ObjectPtr> World::sets_without_applications(std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  std::vector<ObjectPtr> sets;
  append(sets, shelf_in(state_->childless_sets, ns));
  return sets;
}

std::shared_ptr<const Clusters> World::clusters(std::string_view ns) const {
  {
    const std::shared_lock lock(state_->mutex);
    if (const auto found = state_->cluster_cache.find(ns); found != state_->cluster_cache.end())
      return found->second;
  }
  const std::unique_lock lock(state_->mutex);
  std::vector<ObjectPtr> secrets;
  append(secrets, shelf_in(state_->shelves(Role::cluster_secret), ns));
  auto clusters = std::make_shared<const Clusters>(secrets);
  // Callers choose the namespace, so caching empty answers could grow without end.
  if (!secrets.empty()) state_->cluster_cache.insert_or_assign(std::string(ns), clusters);
  return clusters;
}

}  // namespace appset::model
