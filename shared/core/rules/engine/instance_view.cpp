#include "rules/engine/instance_view.hpp"

#include <tuple>

namespace appset::rules {

using model::Role;

InstanceView::InstanceView(const model::World& world, std::string_view ns)
    : world_(world),
      argo_(installation_for(world, ns)),
      clusters_(world.clusters(argo_.ns)),
      knows_clusters_(world.knows(Role::cluster_secret, argo_.ns)),
      knows_projects_(world.knows(Role::project, argo_.ns)) {}

std::size_t InstanceView::DestinationHash::operator()(
    const std::tuple<std::string_view, std::string_view>& server_and_name) const {
  const auto& [server, name] = server_and_name;
  const std::hash<std::string_view> hash;
  return name.empty() ? hash(server) : hash(server) + 3 * hash(name);
}

const model::Destination& InstanceView::resolve(const document::Value& destination) const {
  const std::tuple key(destination["server"].text(), destination["name"].text());
  if (const auto found = destinations_.find(key); found != destinations_.end()) return found->second;
  auto resolved = resolve_destination(destination, clusters(), argo_.local_cluster_enabled());
  return destinations_.emplace(key, std::move(resolved)).first->second;
}

model::Permission InstanceView::permission(const model::Project& project, std::string_view repository) {
  const std::tuple key(&project, repository);
  if (const auto found = permissions_.find(key); found != permissions_.end()) return found->second;
  return permissions_.emplace(key, project.repository(repository)).first->second;
}

const model::Project* InstanceView::project(std::string_view name) {
  auto found = projects_.find(name);
  if (found == projects_.end()) {
    found = projects_.try_emplace(std::string(name)).first;
    if (auto object = world_.find(Role::project, argo_.ns, name))
      found->second.emplace(std::move(object), world_, argo_);
  }
  return found->second ? &*found->second : nullptr;
}

Severity clash_severity(const model::Object& one, const model::Object& other) {
  const bool separate = one.source() && other.source() && one.source()->name() != other.source()->name();
  return separate ? Severity::warning : Severity::error;
}

bool comes_first(const model::Object& one, const model::Object& other) {
  return one.source() && other.source() &&
         std::tie(one.source()->name(), one.root().span()) <
             std::tie(other.source()->name(), other.root().span());
}

}  // namespace appset::rules
