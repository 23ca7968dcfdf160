#include "model/project.hpp"

#include <algorithm>

#include "model/glob.hpp"
#include "model/secret.hpp"
#include "model/selector.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

using document::Value;

bool is_veto(std::string_view pattern) {
  return pattern.starts_with('!');
}

bool accepts(std::string_view pattern, std::string_view value, std::string_view separators = {}) {
  if (is_veto(pattern)) return !matches_glob(pattern.substr(1), value, separators);
  return pattern == "*" || matches_glob(pattern, value, separators);
}

bool may_accept(std::string_view pattern, std::optional<std::string_view> value) {
  return value ? !value->empty() && accepts(pattern, *value) : !pattern.empty();
}

std::vector<ObjectPtr> global_projects_of(const Object& project, const World& world,
                                          const Installation& argo) {
  std::vector<ObjectPtr> globals;
  Value settings;
  try {
    settings = document::read_yaml(argo.setting("globalProjects").value_or(""));
  } catch (const document::ReadError&) {
    return globals;
  }
  for (const auto& entry : settings.items()) {
    if (!Selector(entry["labelSelector"], Selector::Over::labels).matches(project.labels())) continue;
    if (auto global = world.find(Role::project, argo.ns, entry["projectName"].text()))
      globals.push_back(global);
  }
  return globals;
}

}  // namespace

std::string normalized_repository(std::string_view url) {
  auto normal = text::ascii_lower(text::trim(url));
  if (normal.starts_with("ssh://")) {
    normal.erase(0, std::string_view("ssh://").size());
  } else if (const auto colon = normal.find(':'); normal.find('@') < colon && colon != std::string::npos) {
    normal[colon] = '/';
  }
  if (normal.ends_with(".git")) normal.resize(normal.size() - std::string_view(".git").size());
  return normal;
}

bool lacks_project(const World& world, std::string_view argo_namespace, std::string_view name) {
  if (name == "default" && world.origin() == World::Origin::files) return false;
  return world.knows(Role::project, argo_namespace) && !world.find(Role::project, argo_namespace, name);
}

Project::Project(ObjectPtr project, const World& world, const Installation& argo)
    : project_(std::move(project)) {
  add_lists_of(*project_);
  for (const auto& global : global_projects_of(*project_, world, argo)) add_lists_of(*global);
  for (const auto& secret : world.repositories_of(argo.ns, project_->name())) {
    repositories_.push_back(normalized_repository(secret_entry(secret->root(), "url").value_or("")));
  }
  for (const auto& cluster : world.clusters(argo.ns).scoped_to(project_->name())) {
    const auto listed = secret_entry(cluster->secret->root(), "namespaces").value_or("");
    auto namespaces = text::split_items(listed, ',');
    if (namespaces.empty()) namespaces.emplace_back("*");
    const std::string server(text::without_trailing_slashes(cluster->server));
    for (const auto ns : namespaces) destinations_.push_back({"", server, std::string(ns)});
  }
}

void Project::add_lists_of(const Object& project) {
  for (const auto& entry : project.spec()["sourceRepos"].items()) {
    const auto pattern = entry.text();
    repositories_.push_back(is_veto(pattern) ? "!" + normalized_repository(pattern.substr(1))
                                             : normalized_repository(pattern));
  }
  for (const auto& entry : project.spec()["destinations"].items()) {
    destinations_.push_back({std::string(entry["name"].text()), std::string(entry["server"].text()),
                             std::string(entry["namespace"].text())});
  }
}

bool Project::permits_repository(std::string_view url) const {
  const auto normal = normalized_repository(url);
  const auto passes = [&](const std::string& pattern) { return accepts(pattern, normal, "/"); };
  const auto vetoes = [&](const std::string& pattern) { return is_veto(pattern) && !passes(pattern); };
  return std::ranges::any_of(repositories_, passes) && std::ranges::none_of(repositories_, vetoes);
}

bool Project::may_permit(const Target& target) const {
  bool allowed = false;
  for (const auto& entry : destinations_) {
    const bool by_name = may_accept(entry.name, target.name);
    const bool by_server = may_accept(entry.server, target.server);
    const bool in_namespace = accepts(entry.ns, target.ns);
    if ((by_name || by_server) && in_namespace) {
      allowed = true;
      continue;
    }
    const bool surely_this_server = by_server && (target.server || entry.server == "*");
    if (is_veto(entry.name) && !by_name) return false;
    if (in_namespace ? is_veto(entry.server) : is_veto(entry.ns) && surely_this_server) return false;
  }
  return allowed;
}

bool Project::excludes(const Destination& cluster) const {
  return project_->spec()["permitOnlyProjectScopedClusters"].is_true() &&
         (!cluster.cluster || cluster.cluster->project != project_->name());
}

bool Project::permits_applications_in(std::string_view ns) const {
  return ns == project_->ns() ||
         std::ranges::any_of(project_->spec()["sourceNamespaces"].items(),
                             [&](const Value& pattern) { return matches_glob_or_regex(pattern.text(), ns); });
}

}  // namespace appset::model
