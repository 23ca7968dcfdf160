#include "repository/expansion/traversal_cache.hpp"

#include <algorithm>

#include "model/set_view.hpp"
#include "render/render.hpp"
#include "repository/expansion/installation_world.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

/// How much of a World decides what a set generates. Each includes the one before.
enum class Reads { version, settings, objects };

Reads reads_of(const model::Object& set, const Installation& installation) {
  auto most = Reads::version;
  for (const auto& entry : model::SetView(set).generator_entries()) {
    for (const auto* generator : entry.generators()) {
      if (text::is_one_of(generator->key, {"list", "matrix", "merge"})) continue;
      if (generator->key != "git" || installation.projects_are_complete) return Reads::objects;
      most = Reads::settings;
    }
  }
  return most;
}

render::Result rendered(const model::Object& set, const Installation& installation,
                        const Expander::Render& render) {
  auto result = render(set, installation.world);
  const bool lacks_project =
      std::ranges::count(result.failures, render::Failure::Kind::missing_project, &render::Failure::kind) > 0;
  if (!lacks_project || installation.projects_are_complete) return result;
  return render(set, with_projects_unknown(installation.world));
}

}  // namespace

const model::Installation& TraversalCache::instance_for(const model::World& world, std::string_view ns) {
  return intern(model::installation_for(world, ns));
}

const model::Installation& TraversalCache::intern(model::Installation instance) {
  return *instances_.get({instance.ns, instance.settings, instance.parameters,
                          instance.parameters_are_complete, instance.version.text(), instance.version.source},
                         [&] { return std::make_shared<const model::Installation>(std::move(instance)); });
}

std::shared_ptr<const TraversalCache::Generated> TraversalCache::generated_by(
    const model::ObjectPtr& set, const Installation& installation) {
  const auto generate = [&] {
    Generated generated{rendered(*set, installation, expander.render)};
    for (auto& application : generated.rendered.applications) {
      application.built.share();
      generated.objects.push_back(
          std::make_shared<model::Object>(render::as_written(*set, application), set->ns()));
    }
    return std::make_shared<const Generated>(std::move(generated));
  };
  const auto reads = reads_of(*set, installation);
  if (reads == Reads::objects) return generate();
  const auto& instance = instance_for(installation.world, set->ns());
  return generated_.get({set, reads == Reads::settings ? &instance : &intern({.version = instance.version})},
                        generate);
}

Reach TraversalCache::reach_of(const model::ObjectPtr& application, const model::Installation& instance) {
  const Key key(application, &instance);
  if (auto known = reaches_.find(key)) return *std::move(known);
  auto reach = expander.builder.reach(*application, instance);
  // One with no files is found sooner than it is looked up.
  return reach.files.empty() ? reach : reaches_.store(key, reach);
}

void TraversalCache::build(const Installation& installation,
                           std::span<DeployedApplication* const> applications) {
  // There, a project or a cluster may forbid the build.
  if (installation.clusters_are_complete || installation.projects_are_complete)
    return expander.build(installation, applications);
  const auto key_of = [&](const Deployed& each) {
    return Key(each.object, &instance_for(installation.world, each.object->ns()));
  };
  for (auto* each : applications) each->manifests = builds_.find(key_of(*each)).value_or(nullptr);
  expander.build(installation, applications);
  for (const auto* each : applications) builds_.store(key_of(*each), each->manifests);
}

}  // namespace appset::repository
