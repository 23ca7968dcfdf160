#include "model/world.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <shared_mutex>

#include "model/cluster_index.hpp"
#include "model/instance_sign.hpp"
#include "model/keys.hpp"
#include "model/multi_index.hpp"
#include "model/name_start.hpp"
#include "model/secret.hpp"
#include "model/secret_source.hpp"
#include "model/selector.hpp"
#include "model/set_view.hpp"
#include "model/status_resources.hpp"
#include "model/version_signs.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

constexpr std::size_t role_count = static_cast<std::size_t>(Role::other) + 1;

/// The name of a bucket that is looked up within one namespace.
std::string within(std::string_view ns, std::string_view subject) {
  return std::string(ns).append("/").append(subject);
}

/// The name of a bucket that is looked up across namespaces. Without `ns`, the prefix that those names share.
std::string across(std::string_view subject, std::string_view ns = {}) {
  return std::string(subject).append("\n").append(ns);
}

std::vector<ObjectPtr> objects_across(const MultiIndex& buckets, const std::set<std::string>& subjects) {
  std::vector<ObjectPtr> objects;
  for (const auto& subject : subjects)
    std::ranges::move(buckets.objects_under(across(subject)), std::back_inserter(objects));
  std::ranges::sort(objects, {}, &Object::key);
  objects.erase(std::ranges::unique(objects).begin(), objects.end());
  return objects;
}

// Each gives an object's buckets in one index.
using BucketNames = std::vector<std::string>;

BucketNames buckets_by_owner(const Object& application) {
  const auto owner = application.owning_set();
  return owner.empty() ? BucketNames{} : BucketNames{within(application.ns(), owner)};
}

std::string bucket_of_place(const Object& application, std::string_view ns) {
  const auto& destination = application.spec()["destination"];
  const auto server = text::without_trailing_slashes(destination["server"].text());
  return across(server.empty() ? destination["name"].text() : server, across(ns, application.ns()));
}

BucketNames buckets_by_destination(const Object& application) {
  return {bucket_of_place(application, application.spec()["destination"]["namespace"].text())};
}

BucketNames buckets_by_data_elsewhere(const Object& application) {
  const auto home = application.spec()["destination"]["namespace"].text();
  std::set<std::string> names;
  for (const auto& resource : resources_of(application)) {
    if (resource.holds_data() && resource.ns != home) names.insert(bucket_of_place(application, resource.ns));
  }
  return {names.begin(), names.end()};
}

BucketNames buckets_by_project_named(const Object& application) {
  const auto project = application.spec()["project"].text();
  return {across(project.empty() ? "default" : project, application.ns())};
}

BucketNames buckets_by_project(const Object& secret) {
  if (secret.labels()[keys::secret_type] != "repository") return {};
  const auto project = secret_entry(secret.root(), "project");
  return project ? BucketNames{within(secret.ns(), *project)} : BucketNames{};
}

BucketNames buckets_with_tenants(const Object& project) {
  return project.spec()["sourceNamespaces"].items().empty() ? BucketNames{} : BucketNames{project.ns()};
}

BucketNames buckets_by_cluster_tag(const Object& set) {
  BucketNames names;
  for (const auto& tag : SetView(set).cluster_tags_read()) names.push_back(across(tag, set.ns()));
  return names;
}

BucketNames buckets_by_instance(const Object& object) {
  const auto ns = instance_installed_by(object);
  return ns ? BucketNames{across(*ns, object.ns())} : BucketNames{};
}

BucketNames buckets_by_secret_type(const Object& source) {
  BucketNames names;
  for (const auto& type : secret_types_made_by(source))
    names.push_back(within(namespace_of_secrets(source), type));
  return names;
}

std::string bucket_by_name_start(const Object& set) {
  return within(set.ns(), name_start(set));
}

struct Index {
  std::optional<Role> role;  ///< Nothing for every role.
  BucketNames (*buckets_for)(const Object&);
  bool is_kept = true;
  MultiIndex buckets{};

  BucketNames buckets_of(const Object& object) const {
    return is_kept && (!role || object.role() == role) ? buckets_for(object) : BucketNames{};
  }
  void add(const ObjectPtr& object) {
    for (const auto& bucket : buckets_of(*object)) buckets.add(bucket, object);
  }
};

/// Files that hold some of an instance's projects, or some of its clusters, are taken to hold them all.
void infer_knowledge(World& world, Role role) {
  const auto instances = world.instance_namespaces();
  const auto with_applications = world.namespaces_with(Role::application);
  const auto with_sets = world.namespaces_with(Role::application_set);
  for (const auto& ns : world.namespaces_with(role)) {
    const bool is_instance = is_usual_instance_namespace(ns) || text::is_one_of(ns, instances) ||
                             text::is_one_of(ns, with_applications) || text::is_one_of(ns, with_sets);
    // Objects in a namespace that no instance uses were probably meant for the default instance.
    for (const auto home : {std::string_view(ns), is_instance ? std::string_view(ns) : default_namespace})
      world.set_known(role, home, role != Role::cluster_secret || !awaits_secret(world, home, "cluster"));
  }
}

}  // namespace

struct World::State {
  Origin origin = Origin::files;
  ClusterIndex clusters;
  std::shared_mutex mutex;
  std::array<MultiIndex, role_count> by_role;
  Index by_owner{Role::application, buckets_by_owner};
  // Only losses are counted through these three, so in files they are made when first asked for.
  Index by_destination{Role::application, buckets_by_destination, false};
  Index by_data_elsewhere{Role::application, buckets_by_data_elsewhere, false};
  Index by_project_named{Role::application, buckets_by_project_named, false};
  std::once_flag has_all_indexes;
  Index by_project{Role::other_secret, buckets_by_project};
  Index with_tenants{Role::project, buckets_with_tenants};
  Index by_cluster_tag{Role::application_set, buckets_by_cluster_tag};
  Index by_instance{std::nullopt, buckets_by_instance};
  Index by_secret_type{std::nullopt, buckets_by_secret_type};
  MultiIndex childless_sets;
  std::set<ObjectKey> provisional;
  std::array<std::set<std::string, std::less<>>, role_count> known;

  auto indexes() {
    return std::array{&by_owner,     &by_destination, &by_data_elsewhere, &by_project_named, &by_project,
                      &with_tenants, &by_cluster_tag, &by_instance,       &by_secret_type};
  }
  MultiIndex& buckets(Role role) { return by_role.at(static_cast<std::size_t>(role)); }

  void keep_all_indexes() {
    std::call_once(has_all_indexes, [this] {
      const std::unique_lock lock(mutex);
      const auto applications = buckets(Role::application).objects_under("");
      for (auto* index : {&by_destination, &by_data_elsewhere, &by_project_named}) {
        index->is_kept = true;
        for (const auto& application : applications) index->add(application);
      }
    });
  }

  ObjectPtr find(Role role, const ObjectKey& key) const {
    const auto& bucket = by_role.at(static_cast<std::size_t>(role))[key.ns];
    const auto found = bucket.find(MultiIndex::key_of(key));
    return found == bucket.end() ? nullptr : found->second;
  }

  ObjectPtr find(const ObjectKey& key) const {
    for (std::size_t role = 0; role < role_count; ++role) {
      if (auto found = find(static_cast<Role>(role), key)) return found;
    }
    return nullptr;
  }

  void update_childless(const Object& changed) {
    const auto name =
        changed.role() == Role::application_set ? changed.name() : std::string(changed.owning_set());
    if (name.empty()) return;
    const auto set = find(Role::application_set, {"argoproj.io", "ApplicationSet", changed.ns(), name});
    if (!set) return;
    if (by_owner.buckets[within(set->ns(), name)].empty()) {
      childless_sets.add(bucket_by_name_start(*set), set);
    } else {
      childless_sets.remove(bucket_by_name_start(*set), set->key());
    }
  }

  void remove(const Object& object) {
    const auto& key = object.key();
    buckets(object.role()).remove(key.ns, key);
    for (auto* index : indexes()) {
      for (const auto& bucket : index->buckets_of(object)) index->buckets.remove(bucket, key);
    }
    if (object.role() == Role::application_set) childless_sets.remove(bucket_by_name_start(object), key);
    update_childless(object);
  }

  void add(const ObjectPtr& object) {
    buckets(object->role()).add(object->ns(), object);
    for (auto* index : indexes()) index->add(object);
    update_childless(*object);
  }

  /// A null object only removes. Returns whether there was one before.
  bool replace(const ObjectKey& key, const ObjectPtr& object) {
    const auto is_cluster = [](const ObjectPtr& each) {
      return each && each->role() == Role::cluster_secret;
    };
    const auto cluster = is_cluster(object) ? std::make_shared<const Cluster>(object) : nullptr;
    ObjectPtr former;  // Destroyed after the lock is released.
    const std::unique_lock lock(mutex);
    // Only a Secret's role can change.
    former = object && !object->is_secret() ? find(object->role(), key) : find(key);
    if (former) remove(*former);
    if (object) add(object);
    if (cluster || is_cluster(former)) clusters.set(key, cluster);
    return former != nullptr;
  }

  bool put(ObjectPtr object) {
    if (object->is_secret()) object = std::make_shared<Object>(without_credentials(*object));
    return replace(object->key(), object);
  }
};

World::World(Origin origin) : state_(std::make_shared<State>()) {
  state_->origin = origin;
  if (origin == Origin::cluster) state_->keep_all_indexes();
}

World::World(std::shared_ptr<State> state, ClusterOverride supposition)
    : state_(std::move(state)), supposed_(std::make_unique<const ClusterOverride>(std::move(supposition))) {}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World World::from_files(std::span<const ObjectPtr> objects) {
  World world;
  std::set<Role> roles;
  for (const auto& object : objects) {
    if (world.state_->put(object)) world.set_provisional(object->key());
    roles.insert(object->role());
  }
  for (const auto role : roles) {
    if (role != Role::project && role != Role::cluster_secret) world.set_known(role, all_namespaces, true);
  }
  for (auto& sign : version_signs_in(objects)) world.put(std::move(sign.record));
  infer_knowledge(world, Role::project);
  infer_knowledge(world, Role::cluster_secret);
  return world;
}

World World::copy() const {
  World twin(origin());
  const std::shared_lock lock(state_->mutex);
  twin.state_->known = state_->known;
  twin.state_->provisional = state_->provisional;
  for (const auto& of_role : state_->by_role) {
    for (const auto& object : of_role.objects_under("")) twin.state_->replace(object->key(), object);
  }
  return twin;
}

const World World::with_override(ClusterOverride supposition) const {
  return {state_, std::move(supposition)};
}

void World::put(ObjectPtr object) {
  state_->put(std::move(object));
}

void World::erase(const ObjectKey& key) {
  state_->replace(key, nullptr);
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

void World::set_provisional(const ObjectKey& key) {
  const std::unique_lock lock(state_->mutex);
  state_->provisional.insert(key);
}

World::Origin World::origin() const {
  return state_->origin;
}

bool World::knows(Role role, std::string_view ns) const {
  // A hypothetical change of a cluster Secret implies that the files hold the clusters, even if none is left.
  if (supposed_ && role == Role::cluster_secret && origin() == Origin::files) return true;
  const std::shared_lock lock(state_->mutex);
  const auto& namespaces = state_->known.at(static_cast<std::size_t>(role));
  return namespaces.contains(all_namespaces) || namespaces.contains(ns);
}

bool World::is_provisional(const ObjectKey& key) const {
  const std::shared_lock lock(state_->mutex);
  return state_->provisional.contains(key);
}

ObjectPtr World::find(const ObjectKey& key) const {
  const std::shared_lock lock(state_->mutex);
  return state_->find(key);
}

ObjectPtr World::find(Role role, std::string_view ns, std::string_view name) const {
  const std::shared_lock lock(state_->mutex);
  const auto& bucket = state_->buckets(role)[ns];
  const auto found = bucket.lower_bound({name, {}, {}});
  return found != bucket.end() && found->second->name() == name ? found->second : nullptr;
}

std::vector<ObjectPtr> World::all(Role role, std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  const auto& buckets = state_->buckets(role);
  return ns == all_namespaces ? buckets.objects_under("") : buckets.objects_in(ns);
}

std::vector<std::string> World::namespaces_with(Role role) const {
  const std::shared_lock lock(state_->mutex);
  auto namespaces = state_->buckets(role).names();
  if (supposed_ && role == Role::cluster_secret && !text::is_one_of(supposed_->secret.ns, namespaces))
    namespaces.push_back(supposed_->secret.ns);
  return namespaces;
}

std::vector<std::string> World::instance_namespaces() const {
  const std::shared_lock lock(state_->mutex);
  auto namespaces = state_->buckets(Role::settings).names();
  for (const auto& bucket : state_->by_instance.buckets.names())
    namespaces.push_back(bucket.substr(0, bucket.find('\n')));
  std::ranges::sort(namespaces);
  namespaces.erase(std::ranges::unique(namespaces).begin(), namespaces.end());
  return namespaces;
}

std::vector<ObjectPtr> World::secret_sources(std::string_view ns, std::string_view type) const {
  const std::shared_lock lock(state_->mutex);
  const auto& buckets = state_->by_secret_type.buckets;
  auto sources = buckets.objects_in(within(ns, type));
  std::ranges::move(buckets.objects_in(within("", type)), std::back_inserter(sources));
  return sources;
}

std::vector<ObjectPtr> World::owned_by(std::string_view ns, std::string_view set_name) const {
  const std::shared_lock lock(state_->mutex);
  return state_->by_owner.buckets.objects_in(within(ns, set_name));
}

std::vector<ObjectPtr> World::childless_sets_naming(std::string_view ns,
                                                    std::span<const std::string_view> names,
                                                    std::size_t most) const {
  const std::shared_lock lock(state_->mutex);
  if (state_->childless_sets.empty()) return {};
  MultiIndex::Found found;
  for (const auto name : names) state_->childless_sets.find_starts_of(within(ns, name), found);
  std::vector<ObjectPtr> sets;
  // The longer the matching prefix, the likelier a name clash, so those sets come first.
  for (const auto* bucket : found | std::views::values | std::views::reverse) {
    for (auto each = bucket->begin(); each != bucket->end() && sets.size() < most; ++each)
      sets.push_back(each->second);
  }
  return sets;
}

std::vector<ObjectPtr> World::repositories_of(std::string_view ns, std::string_view project) const {
  const std::shared_lock lock(state_->mutex);
  return state_->by_project.buckets.objects_in(within(ns, project));
}

std::vector<ObjectPtr> World::projects_with_tenants(std::string_view ns) const {
  const std::shared_lock lock(state_->mutex);
  return state_->with_tenants.buckets.objects_in(ns);
}

std::vector<ObjectPtr> World::sets_reading(std::span<const ClusterPtr> clusters) const {
  std::set<std::string> tags{""};
  for (const auto& cluster : clusters)
    std::ranges::move(tags_of(cluster->secret->labels()), std::inserter(tags, tags.end()));
  const std::shared_lock lock(state_->mutex);
  return objects_across(state_->by_cluster_tag.buckets, tags);
}

std::vector<ObjectPtr> World::applications_naming(std::span<const ClusterPtr> clusters) const {
  std::set<std::string> destinations;
  for (const auto& cluster : clusters) {
    destinations.emplace(cluster->name);
    if (text::without_trailing_slashes(cluster->server) == local_cluster_server)
      destinations.emplace(local_cluster_name);
    destinations.emplace(text::without_trailing_slashes(cluster->server));
  }
  state_->keep_all_indexes();
  const std::shared_lock lock(state_->mutex);
  return objects_across(state_->by_destination.buckets, destinations);
}

std::vector<ObjectPtr> World::applications_on(std::string_view cluster, std::size_t most) const {
  state_->keep_all_indexes();
  const std::shared_lock lock(state_->mutex);
  return state_->by_destination.buckets.objects_under(across(cluster), most);
}

std::vector<ObjectPtr> World::applications_deploying_to(std::string_view cluster, std::string_view ns) const {
  state_->keep_all_indexes();
  const std::shared_lock lock(state_->mutex);
  const auto place = across(cluster, across(ns));
  auto applications = state_->by_destination.buckets.objects_under(place);
  std::ranges::move(state_->by_data_elsewhere.buckets.objects_under(place), std::back_inserter(applications));
  return applications;
}

std::vector<ObjectPtr> World::applications_of_project(std::string_view project) const {
  state_->keep_all_indexes();
  const std::shared_lock lock(state_->mutex);
  return state_->by_project_named.buckets.objects_under(across(project));
}

Clusters World::clusters(std::string_view ns) const {
  return {state_->clusters, ns, supposed_.get()};
}

}  // namespace appset::model
