#include "model/world.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <ranges>
#include <set>
#include <shared_mutex>
#include <tuple>

#include "model/generator_kinds.hpp"
#include "model/keys.hpp"
#include "model/name_start.hpp"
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

std::string within(std::string_view ns, std::string_view name) {
  return std::string(ns).append("/").append(name);
}

// Each gives an object's shelf in one index, or nothing if it has no place there.

std::string shelf_by_owner(const Object& object) {
  const auto owner = object.owning_set();
  return owner.empty() ? "" : within(object.ns(), owner);
}

std::string shelf_by_project(const Object& object) {
  if (object.role() != Role::other_secret || object.labels()[keys::secret_type] != "repository") return "";
  const auto project = secret_entry(object.root(), "project");
  return project ? within(object.ns(), *project) : "";
}

std::string shelf_with_tenants(const Object& object) {
  const bool has_tenants =
      object.role() == Role::project && !object.spec()["sourceNamespaces"].items().empty();
  return has_tenants ? within(object.ns(), "") : "";
}

std::string shelf_reading_clusters(const Object& object) {
  return object.role() == Role::application_set && reads_clusters(object) ? within(object.ns(), "") : "";
}

std::string shelf_by_name_start(const Object& set) {
  return within(set.ns(), name_start(set));
}

struct Index {
  Role role;
  std::string (*shelf_of)(const Object&);
  Shelves shelves{};
};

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

std::vector<ObjectPtr> objects_on(const Shelves& shelves, std::string_view name) {
  std::vector<ObjectPtr> objects;
  append(objects, shelf_in(shelves, name));
  return objects;
}

/// Adds the shelves whose names `text` starts with. Each step leaps to the next name that can be one.
void find_prefixes(const Shelves& shelves, std::string_view text,
                   std::map<std::string_view, const Shelf*>& found) {
  for (auto next = shelves.upper_bound(text); next != shelves.begin(); next = shelves.upper_bound(text)) {
    const auto& [name, shelf] = *--next;
    const auto common = static_cast<std::size_t>(std::ranges::mismatch(name, text).in1 - name.begin());
    if (common == 0) return;
    if (common == name.size()) found.emplace(name, &shelf);
    text = text.substr(0, common == name.size() ? common - 1 : common);
  }
}

}  // namespace

struct World::State {
  Origin origin = Origin::files;
  std::shared_mutex mutex;
  std::array<Shelves, role_count> by_role;
  Index by_owner{Role::application, shelf_by_owner};
  Index by_project{Role::other_secret, shelf_by_project};
  Index with_tenants{Role::project, shelf_with_tenants};
  Index reading_clusters{Role::application_set, shelf_reading_clusters};
  Shelves childless_sets;
  std::set<ObjectKey> alternatives;
  std::array<std::set<std::string, std::less<>>, role_count> known;
  std::map<std::string, std::shared_ptr<const Clusters>, std::less<>> cluster_cache;
  std::size_t cluster_changes = 0;

  std::array<Index*, 4> indexes() { return {&by_owner, &by_project, &with_tenants, &reading_clusters}; }
  Shelves& shelves(Role role) { return by_role.at(static_cast<std::size_t>(role)); }

  ObjectPtr find(const ObjectKey& key) const {
    for (const auto& of_role : by_role) {
      const auto& shelf = shelf_in(of_role, key.ns);
      if (const auto found = shelf.find(local_key(key)); found != shelf.end()) return found->second;
    }
    return nullptr;
  }

  void update_childless(std::string_view ns, std::string_view set_name) {
    const auto set = find({"argoproj.io", "ApplicationSet", std::string(ns), std::string(set_name)});
    if (!set) return;
    if (by_owner.shelves.contains(within(ns, set_name))) {
      take_off(childless_sets, shelf_by_name_start(*set), set->key());
    } else {
      childless_sets[shelf_by_name_start(*set)].emplace(local_key(set->key()), set);
    }
  }

  void note_change(const Object& object) {
    if (object.role() == Role::application_set) update_childless(object.ns(), object.name());
    if (const auto owner = object.owning_set(); !owner.empty()) update_childless(object.ns(), owner);
    if (object.role() != Role::cluster_secret) return;
    cluster_cache.erase(object.ns());
    ++cluster_changes;
  }

  /// Returns the object, so that it is destroyed after the lock is released.
  ObjectPtr remove(const ObjectKey& key) {
    auto object = find(key);
    if (!object) return nullptr;
    take_off(shelves(object->role()), key.ns, key);
    for (auto* index : indexes()) take_off(index->shelves, index->shelf_of(*object), key);
    if (object->role() == Role::application_set) take_off(childless_sets, shelf_by_name_start(*object), key);
    note_change(*object);
    return object;
  }

  void add(const ObjectPtr& object) {
    const auto key = local_key(object->key());
    shelves(object->role())[object->ns()].emplace(key, object);
    for (auto* index : indexes()) {
      if (auto shelf = index->shelf_of(*object); !shelf.empty())
        index->shelves[std::move(shelf)].emplace(key, object);
    }
    note_change(*object);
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
  const auto is_kept = [&](Role role) { return std::ranges::find(left_out, role) == left_out.end(); };
  for (std::size_t index = 0; index < role_count; ++index) {
    if (!is_kept(static_cast<Role>(index))) continue;
    twin.state_->by_role.at(index) = state_->by_role.at(index);
    twin.state_->known.at(index) = state_->known.at(index);
  }
  const auto own = state_->indexes();
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (is_kept(own.at(index)->role)) *twin.state_->indexes().at(index) = *own.at(index);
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
  return objects_on(state_->by_owner.shelves, within(ns, set_name));
}

std::vector<ObjectPtr> World::childless_sets_naming(std::string_view ns,
                                                    std::span<const std::string_view> names,
                                                    std::size_t most) const {
  const std::shared_lock lock(state_->mutex);
  if (state_->childless_sets.empty()) return {};
  std::map<std::string_view, const Shelf*> found;
  for (const auto name : names) find_prefixes(state_->childless_sets, within(ns, name), found);
  std::vector<ObjectPtr> sets;
  // The longer the start that fits, the likelier the clash.
  for (const auto* shelf : found | std::views::values | std::views::reverse) {
    for (auto each = shelf->begin(); each != shelf->end() && sets.size() < most; ++each)
      sets.push_back(each->second);
  }
  return sets;
}

std::vector<ObjectPtr> World::repositories_of(std::string_view ns, std::string_view project) const {
  const std::shared_lock lock(state_->mutex);
  return objects_on(state_->by_project.shelves, within(ns, project));
}

std::vector<ObjectPtr> World::projects_with_tenants(std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  return objects_on(state_->with_tenants.shelves, within(ns, ""));
}

std::vector<ObjectPtr> World::sets_reading_clusters() const {
  const std::shared_lock lock(state_->mutex);
  std::vector<ObjectPtr> sets;
  for (const auto& entry : state_->reading_clusters.shelves) append(sets, entry.second);
  return sets;
}

std::shared_ptr<const Clusters> World::clusters(std::string_view ns) const {
  std::shared_lock reading(state_->mutex);
  if (const auto found = state_->cluster_cache.find(ns); found != state_->cluster_cache.end())
    return found->second;
  const auto secrets = objects_on(state_->shelves(Role::cluster_secret), ns);
  const auto changes = state_->cluster_changes;
  reading.unlock();
  // Outside the lock, so that no other verdict waits for it.
  auto clusters = std::make_shared<const Clusters>(secrets);
  // Callers choose the namespace, so caching empty answers could grow without end.
  if (secrets.empty()) return clusters;
  const std::unique_lock writing(state_->mutex);
  if (changes == state_->cluster_changes) state_->cluster_cache.emplace(ns, clusters);
  return clusters;
}

}  // namespace appset::model
