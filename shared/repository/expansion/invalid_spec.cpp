#include "repository/expansion/invalid_spec.hpp"

#include <fmt/format.h>

#include "model/application_view.hpp"
#include "model/installation.hpp"
#include "model/project.hpp"
#include "text/unicode.hpp"

namespace appset::repository {

std::optional<manifests::Problem> invalid_spec(const model::Object& application,
                                               const Installation& installation) {
  using model::Permission;
  using Outcome = model::Destination::Outcome;
  const auto problem = [](std::string message, document::Path field) {
    return manifests::Problem{manifests::Problem::Kind::invalid_spec, std::move(message), std::move(field)};
  };
  if (!installation.clusters_are_complete && !installation.projects_are_complete) return std::nullopt;
  const auto& world = installation.world;
  const auto& spec = application.spec();
  const auto argo = model::installation_for(world, application.ns());

  const auto cluster =
      model::resolve_destination(spec["destination"], world.clusters(argo.ns), argo.local_cluster_enabled());
  const bool knows_clusters =
      installation.clusters_are_complete && world.knows(model::Role::cluster_secret, argo.ns);
  if (knows_clusters && cluster.outcome == Outcome::not_found)
    return problem("its destination is not among the clusters", {"spec", "destination"});

  if (!installation.projects_are_complete) return std::nullopt;
  const auto name = spec["project"].text().empty() ? "default" : spec["project"].text();
  if (model::lacks_project(world, argo.ns, name))
    return problem("there is no project " + text::quote(name), {"spec", "project"});
  const auto object = world.find(model::Role::project, argo.ns, name);
  if (!object) return std::nullopt;
  const model::Project project(object, world, argo);
  if (project.may_inherit_more()) return std::nullopt;
  const auto forbidden = [&](std::string_view what, document::Path field) {
    return problem(fmt::format("the project {} does not permit its {}", text::quote(name), what),
                   std::move(field));
  };
  for (const auto& source : model::ApplicationView(spec).sources()) {
    if (!source.repo_url().empty() && project.repository(source.repo_url()) != Permission::granted)
      return forbidden("repository", source.field() / "repoURL");
  }
  const model::Project::Target target{cluster.name, cluster.server, spec["destination"]["namespace"].text()};
  if (cluster.resolved() && (project.destination(target) != Permission::granted || project.excludes(cluster)))
    return forbidden("destination", {"spec", "destination"});
  return std::nullopt;
}

}  // namespace appset::repository
