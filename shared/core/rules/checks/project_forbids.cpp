#include <algorithm>

#include <fmt/format.h>

#include "model/application_view.hpp"
#include "model/project.hpp"
#include "model/secret_source.hpp"
#include "model/tenancy.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;
using model::Permission;
using model::Role;

/// What could make a refusal wrong, in words that follow "unless". Empty if nothing could.
using Doubt = std::string_view;

constexpr Doubt scoped_repository = "a repository Secret that was not read is scoped to it";
constexpr Doubt scoped_cluster = "a cluster Secret that was not read is scoped to it";

// Such a project leaves its repositories to scoped Secrets, which people make with `argocd repo add`.
bool expects_scoped_repositories(const Value& project) {
  const auto grants_repositories = [](const Value& role) {
    return std::ranges::any_of(role["policies"].items(), [](const Value& policy) {
      return text::contains(policy.text(), "repositories,");
    });
  };
  return project["sourceRepos"].items().empty() ||
         std::ranges::any_of(project["roles"].items(), grants_repositories);
}

class Checker {
 public:
  Checker(const Subject& subject, const model::Project& project, Problems& problems)
      : subject_(subject), world_(subject.context.world), project_(project), problems_(problems) {}

  void check_namespace() {
    const auto listed = project_.applications_in(subject_.object.ns());
    if (listed == model::Listed::yes) return;
    // In files the namespace is often left to kustomize or to -n.
    const auto names_one = [](const model::Object& object) {
      return !object.source() || object.metadata().find("namespace");
    };
    if (subject_.completeness != model::Completeness::whole || !names_one(subject_.written()) ||
        !names_one(project_.object()))
      return;
    forbid({subject_.object.root(), {"metadata", "namespace"}},
           "Applications in the namespace " + text::quote(subject_.object.ns()), "sourceNamespaces",
           listed == model::Listed::no ? "" : "a regular expression that could not be evaluated matches");
  }

  void check_repository(const Value& url) {
    subject_.context.checkpoint();
    if (url.text().empty() || !subject_.is_final(url.text())) return;
    const auto permission = subject_.instance_view().permission(project_, url.text());
    if (permission == Permission::granted) return;
    const bool sees_scoped =
        !awaits_secret(world_, home(), "repository") &&
        (project_.is_from_cluster() ? world_.knows(Role::other_secret, home())
                                    : !expects_scoped_repositories(project_.object().spec()));
    forbid(url, "this repository", "sourceRepos",
           doubt_about(permission, sees_scoped ? "" : scoped_repository));
  }

  void check_destination(const Value& destination) {
    using Outcome = model::Destination::Outcome;
    const auto ns = destination["namespace"].text();
    const auto& cluster = subject_.instance_view().resolve(destination);
    if (!subject_.is_final(ns) || cluster.outcome == Outcome::both_fields ||
        cluster.outcome == Outcome::neither_field)
      return;
    const bool is_known =
        cluster.cluster || (cluster.resolved() && subject_.instance_view().knows_clusters());
    const auto known = [&](const std::string& value, std::string_view field) {
      const bool told = is_known || (!destination[field].text().empty() && subject_.is_final(value));
      return told ? std::optional<std::string_view>(value) : std::nullopt;
    };
    const model::Project::Target target{known(cluster.name, "name"), known(cluster.server, "server"), ns};
    if (const auto permission = permission_for(target); permission != Permission::granted) {
      const bool for_any_cluster =
          project_.destination({std::nullopt, std::nullopt, ns}) != Permission::granted;
      const auto by = destination["name"].text().empty() ? "server" : "name";
      const auto place = for_any_cluster ? "the destination namespace " + text::quote(ns)
                                         : fmt::format("the namespace {} on {}", text::quote(ns),
                                                       text::quote(destination[by].text()));
      forbid({destination, {for_any_cluster ? "namespace" : by}}, place, "destinations",
             may_be_renamed(cluster, target)
                 ? "a Secret that was not read gives the local cluster another name"
                 : doubt_about(permission, doubt_about_scope(cluster)));
    } else if (is_known && project_.excludes(cluster)) {
      forbid(destination, "a cluster that is not scoped to it", "permitOnlyProjectScopedClusters",
             doubt_about_scope(cluster));
    }
  }

 private:
  const std::string& home() const { return project_.object().ns(); }

  /// Of several Secrets for one server, Argo CD takes the name of any.
  Permission permission_for(model::Project::Target target) const {
    auto best = project_.destination(target);
    if (best == Permission::granted || !target.server) return best;
    for (const auto& twin : subject_.instance_view().clusters().serving(*target.server))
      best = std::min(best, project_.destination({twin->name, target.server, target.ns}));
    return best;
  }

  bool sees_every_cluster() const {
    return project_.is_from_cluster() && subject_.instance_view().knows_clusters();
  }

  bool may_be_renamed(const model::Destination& cluster, const model::Project::Target& target) const {
    return cluster.is_local() && !cluster.cluster && !sees_every_cluster() &&
           project_.destination({std::nullopt, cluster.server, target.ns}) == Permission::granted;
  }

  Doubt doubt_about_scope(const model::Destination& cluster) const {
    // Every cluster but the local one has a Secret, whether or not the files hold it.
    const bool sees_secret =
        cluster.cluster ? !world_.is_provisional(cluster.cluster->secret->key()) : cluster.is_local();
    const bool sees_scope = project_.is_from_cluster() ? sees_every_cluster() : sees_secret;
    return sees_scope && !awaits_secret(world_, home(), "cluster") ? "" : scoped_cluster;
  }

  Doubt doubt_about(Permission permission, Doubt about_scoped) const {
    if (permission == Permission::denied) return "";
    return project_.may_inherit_more() ? "it inherits that from a global project" : about_scoped;
  }

  /// Every instance has a default project, so that name does not show which instance is meant.
  bool may_be_another_instance() const {
    const auto& ns = subject_.object.ns();
    if (project_.applications_in(ns) == model::Listed::yes ||
        lists_namespace(subject_.instance_view().argo(), ns))
      return false;
    if (world_.origin() == model::World::Origin::cluster && !world_.knows(Role::settings, ns)) return true;
    return !project_.is_from_cluster() && project_.object().name() == "default";
  }

  void forbid(Where where, const std::string& what, std::string_view field, Doubt doubt) {
    const auto& project = project_.object();
    if (world_.is_provisional(project.key())) doubt = "an overlay changes the project";
    if (doubt.empty() && may_be_another_instance()) doubt = "another Argo CD serves this namespace";
    problems_.push_back(
        {.at = std::move(where),
         .message = fmt::format("the project {} does not permit {}, so the Application never syncs{}{}",
                                text::quote(project.name()), what, doubt.empty() ? "" : ", unless ", doubt),
         .remedy = fmt::format("change the Application, or the project's {}", field),
         .at_most = doubt.empty() ? Severity::error : Severity::warning,
         .proof = Proof::other_objects});
  }

  const Subject& subject_;
  const model::World& world_;
  const model::Project& project_;
  Problems& problems_;
};

/// Null if there is nothing to check against.
const model::Project* project_of(const Subject& subject) {
  auto& instance_view = subject.instance_view();
  if (!subject.is_complete() || !instance_view.knows_projects()) return nullptr;
  const auto& name = subject.spec()["project"];
  return instance_view.project(!subject.set && name == "" ? "default" : name.text());
}

// If the namespace is refused, Argo CD reveals no more of the project, which may be another tenant's. Nor do
// we.
const model::Project* revealed_project_of(const Subject& subject) {
  const auto* project = project_of(subject);
  if (!project || !subject.context.at_admission) return project;
  Problems refusals;
  Checker(subject, *project, refusals).check_namespace();
  return refusals.empty() ? project : nullptr;
}

void check_namespace(const Subject& subject, Problems& problems) {
  if (const auto* project = project_of(subject)) Checker(subject, *project, problems).check_namespace();
}

void check_destination(const Subject& subject, Problems& problems) {
  if (const auto* project = revealed_project_of(subject))
    Checker(subject, *project, problems).check_destination(subject.spec()["destination"]);
}

void check_repositories(const Subject& subject, Problems& problems) {
  const auto* project = revealed_project_of(subject);
  if (!project) return;
  Checker checker(subject, *project, problems);
  const model::ApplicationView application(subject.spec());
  for (const auto& source : application.sources()) checker.check_repository(source.value["repoURL"]);
  if (application.source_field() == model::ApplicationView::SourceField::source_hydrator)
    checker.check_repository(application.sync_source().value["repoURL"]);
}

constexpr RulePart parts[] = {
    {check_namespace, {"metadata.namespace", "spec.project"}},
    {check_destination, {"metadata.namespace", "spec.project", "spec.destination"}},
    {check_repositories,
     {"metadata.namespace", "spec.project", "spec.source.repoURL", "spec.sources", "spec.sourceHydrator"}},
};

}  // namespace

extern const Rule project_forbids{
    .name = "project-forbids",
    .severity = Severity::error,
    .scope = Scope::applications,
    .summary = "An Application's project forbids its repository, destination or namespace.",
    .explanation =
        "The Application is created, but never syncs, and its set reports nothing. Global projects, and "
        "repositories and clusters scoped to the project, count too. Where one of those may exist unseen, "
        "this is a warning that says which. At admission it only warns, because the project may be changed "
        "next.",
    .remedy = "change the Application, or have the project allow it",
    .bad = R"(kind: AppProject
spec:
  destinations: [{server: '*', namespace: 'shop-*'}]
---
kind: Application
spec:
  destination: {namespace: payments}
)",
    .good = R"(kind: AppProject
spec:
  destinations: [{server: '*', namespace: 'shop-*'}]
---
kind: Application
spec:
  destination: {namespace: shop-prod}
)",
    .check = check_parts<parts>,
    .parts = parts,
};

}  // namespace appset::rules::checks
