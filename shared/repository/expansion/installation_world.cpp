#include "repository/expansion/installation_world.hpp"

#include <filesystem>
#include <memory>
#include <vector>

#include "document/expect.hpp"
#include "model/differences.hpp"
#include "model/installation.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/strings.hpp"

namespace appset::repository {

namespace {

using model::Role;
using model::World;

/// The configuration gives only the settings that it overrules.
model::ObjectPtr laid_over(const model::ObjectPtr& found, const model::ObjectPtr& configured) {
  if (!found) return configured;
  auto root = found->root();
  for (const auto& [key, value, span] : configured->root()["data"].members())
    root.edit("data").set(key, value);
  return std::make_shared<model::Object>(std::move(root), found->ns());
}

/// Argo CD keeps this label up to date itself, so an upgrade rewrites 1.30 as v1.30.PATCH.
void relabel_clusters(World& world) {
  constexpr std::string_view label = "argocd.argoproj.io/kubernetes-version";
  for (const auto& secret : world.all(Role::cluster_secret)) {
    const auto version = secret->labels()[label].text();
    if (secret->labels()["argocd.argoproj.io/auto-label-cluster-info"].text() != "true" ||
        version.starts_with('v') || text::split(version, '.').size() != 2)
      continue;
    const auto argo_cd = installation_in(world, secret->ns()).version;
    if (argo_cd.is_assumed() || !surely_has(argo_cd, model::since::labels_full_kubernetes_version)) continue;
    auto root = secret->root();
    root.edit("metadata").edit("labels").set(label, "v" + std::string(version) + ".0");
    world.put(std::make_shared<model::Object>(std::move(root), secret->ns()));
  }
}

}  // namespace

void fill_world(Installation& installation, std::span<const model::Manifest> objects,
                const Background& background) {
  const auto& configured = background.configured;
  std::vector<model::ObjectPtr> usable(background.secret_sources.begin(), background.secret_sources.end());
  std::vector<model::ObjectPtr> unfilled;
  for (const auto& manifest : objects)
    (has_placeholders(*manifest.object) ? unfilled : usable).push_back(manifest.object);

  auto& world = installation.world =
      background.cluster ? background.cluster->copy() : World::from_files(usable);
  if (background.cluster) {
    for (const auto& object : usable) world.put(object);
  }
  for (const auto& [object, completeness] : objects) {
    if (completeness == model::Completeness::base) world.set_provisional(object->key());
  }
  for (const auto& object : configured.objects) {
    world.put(object->role() == Role::settings ? laid_over(world.find(object->key()), object) : object);
    world.set_known(object->role(), object->ns(), true);
  }
  for (const auto& record : configured.versions) world.put(record);
  for (const auto& sign : background.version_signs) world.put(sign.record);
  relabel_clusters(world);
  if (!background.cluster) {
    for (const auto& secret : unfilled) world.set_known(Role::cluster_secret, secret->ns(), false);
  }
  if (configured.clusters_are_complete) world.set_known(Role::cluster_secret, World::all_namespaces, true);
  if (configured.projects_are_complete) world.set_known(Role::project, World::all_namespaces, true);

  const bool trusts_world = background.cluster || background.takes_given_for_all;
  installation.clusters_are_complete = configured.clusters_are_complete || trusts_world;
  installation.projects_are_complete = configured.projects_are_complete || trusts_world;
}

std::vector<model::ObjectPtr> encrypted_secrets(std::span<const files::SkippedFile> skipped) {
  using document::Value;
  std::vector<model::ObjectPtr> secrets;
  for (const auto& [name, reason] : skipped) {
    if (reason != files::SkippedFile::Reason::encrypted || !std::filesystem::is_regular_file(name)) continue;
    for (const auto& object : files::load_leniently({&name, 1}, model::default_namespace).objects()) {
      if (!object->is_secret()) continue;
      secrets.push_back(std::make_shared<model::Object>(Value::map({{"apiVersion", document::format_version},
                                                                    {"kind", "EncryptedSecret"},
                                                                    {"metadata", object->metadata()}}),
                                                        object->ns()));
    }
  }
  return secrets;
}

World with_projects_unknown(const World& world) {
  auto copy = world.copy();
  copy.set_known(Role::project, model::default_namespace, false);
  for (const auto& ns : copy.namespaces_with(Role::project)) copy.set_known(Role::project, ns, false);
  return copy;
}

bool shows_every_cluster(const Background& background, std::string_view argo_namespace) {
  return background.configured.clusters_are_complete ||
         (background.cluster && background.cluster->knows(Role::cluster_secret, argo_namespace));
}

}  // namespace appset::repository
