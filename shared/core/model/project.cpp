#include "model/project.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "model/differences.hpp"
#include "model/glob.hpp"
#include "model/secret.hpp"
#include "model/selector.hpp"
#include "model/url.hpp"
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
  return !pattern.empty() && (!value || (!value->empty() && accepts(pattern, *value)));
}

/// The lists of kinds hold shell patterns, and not Argo CD's usual globs.
bool matches_shell_pattern(const Value& pattern, const std::string& text) {
  return ::fnmatch(std::string(pattern.text()).c_str(), text.c_str(), FNM_PATHNAME) == 0;
}

Value global_projects(const Installation& argo) {
  const auto setting = argo.setting("globalProjects");
  try {
    return setting ? document::read_yaml(*setting) : Value();
  } catch (const document::ReadError&) {
    return {};
  }
}

/// A URL as Argo CD compares it. It treats patterns in the same way.
std::string as_compared(std::string_view url) {
  return with_escaped_path(normalized_repository(url));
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
    : project_(std::move(project)),
      version_{argo.version.oldest, argo.version.newest},
      is_from_cluster_(world.origin() == World::Origin::cluster || project_->metadata()["uid"].is_string()),
      scoped_clusters_(world.clusters(argo.ns).scoped_to(project_->name())) {
  add_lists_of(*project_);
  inherit(world, argo);
  for (const auto& secret : world.repositories_of(argo.ns, project_->name())) {
    scoped_repositories_.push_back(as_compared(secret_entry(secret->root(), "url").value_or("")));
  }
  for (const auto& cluster : scoped_clusters_) {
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
    repositories_.push_back(is_veto(pattern) ? "!" + as_compared(pattern.substr(1)) : as_compared(pattern));
  }
  for (const auto& entry : project.spec()["destinations"].items()) {
    destinations_.push_back({std::string(entry["name"].text()), std::string(entry["server"].text()),
                             std::string(entry["namespace"].text())});
  }
}

void Project::inherit(const World& world, const Installation& argo) {
  if (!argo.settings || world.is_provisional(argo.settings->key())) {
    // Global projects are chosen by label.
    may_inherit_more_ =
        is_from_cluster_ ? !world.knows(Role::settings, argo.ns) : !project_->labels().members().empty();
  }
  const auto entries = global_projects(argo);
  for (const auto& entry : entries.items()) {
    if (!Selector(entry["labelSelector"], Selector::Over::labels).matches(project_->labels())) continue;
    const auto global = world.find(Role::project, argo.ns, entry["projectName"].text());
    if (global) add_lists_of(*with_globals_.emplace_back(global));
    if (global ? world.is_provisional(global->key()) : !is_from_cluster_) may_inherit_more_ = true;
    // Argo CD stops at the first global project that does not exist.
    if (!global && is_from_cluster_) return;
  }
}

Permission Project::repository(std::string_view url) const {
  const auto normal = as_compared(url);
  const auto passes = [&](const std::string& pattern) { return accepts(pattern, normal, "/"); };
  const auto vetoes = [&](const std::string& pattern) { return is_veto(pattern) && !passes(pattern); };
  if (std::ranges::any_of(repositories_, vetoes)) return Permission::denied;
  // The World keeps a Secret's URL without its user, which may be a token.
  const auto is_scoped = [&](const std::string& scoped) {
    return accepts(scoped, without_user(normal), "/");
  };
  const bool listed =
      std::ranges::any_of(repositories_, passes) || std::ranges::any_of(scoped_repositories_, is_scoped);
  return listed ? Permission::granted : Permission::unlisted;
}

Permission Project::destination(const Target& target) const {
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
    if (is_veto(entry.name) && !by_name) return Permission::denied;
    if (in_namespace ? is_veto(entry.server) : is_veto(entry.ns) && surely_this_server)
      return Permission::denied;
  }
  return allowed ? Permission::granted : Permission::unlisted;
}

bool Project::excludes(const Destination& cluster) const {
  const auto is_same = [&](const ClusterPtr& scoped) {
    return scoped->name == cluster.name || text::without_trailing_slashes(scoped->server) == cluster.server;
  };
  return project_->spec()["permitOnlyProjectScopedClusters"].is_true() &&
         std::ranges::none_of(scoped_clusters_, is_same);
}

bool Project::lists(std::string_view field, const ObjectKey& key) const {
  const auto matches = [&](const Value& entry) {
    return matches_shell_pattern(entry["kind"], key.kind) &&
           matches_shell_pattern(entry["group"], key.group) &&
           (key.name.empty() || entry["name"].text().empty() ||
            matches_shell_pattern(entry["name"], key.name));
  };
  return std::ranges::any_of(with_globals_, [&](const ObjectPtr& project) {
    return std::ranges::any_of(project->spec()[field].items(), matches);
  });
}

Permission Project::namespaced_resource(const ObjectKey& key) const {
  constexpr std::string_view whitelist = "namespaceResourceWhitelist";
  // These lists have no names.
  const ObjectKey kind{key.group, key.kind, "", ""};
  if (lists("namespaceResourceBlacklist", kind)) return Permission::denied;
  const auto has_entries = [&](const ObjectPtr& project) {
    return !project->spec()[whitelist].items().empty();
  };
  const bool restricts =
      project_->spec()[whitelist].is_list() || std::ranges::any_of(with_globals_, has_entries);
  return !restricts || lists(whitelist, kind) ? Permission::granted : Permission::unlisted;
}

Permission Project::cluster_resource(const ObjectKey& key) const {
  // Where an entry's name is pruned, it covers the whole kind. In doubt, the resource is permitted.
  const ObjectKey kind{key.group, key.kind, "", ""};
  const auto names = support(version_, since::names_cluster_resources);
  if (lists("clusterResourceBlacklist", names == Support::no ? kind : key)) return Permission::denied;
  return lists("clusterResourceWhitelist", names == Support::yes ? key : kind) ? Permission::granted
                                                                               : Permission::unlisted;
}

Listed Project::applications_in(std::string_view ns) const {
  return ns == project_->ns() ? Listed::yes : is_listed(ns, project_->spec()["sourceNamespaces"]);
}

}  // namespace appset::model
