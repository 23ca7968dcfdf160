#include "repository/comparison/builds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <re2/re2.h>

#include "diff/update.hpp"
#include "document/write.hpp"
#include "files/parallel.hpp"
#include "model/application_view.hpp"
#include "model/differences.hpp"
#include "repository/comparison/live.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using Kind = Transition::Kind;

model::Installation argo_of(const Version& version) {
  return model::installation_for(version.installation->world, version.object->ns());
}

/// Builds for all installations at once, since a change often touches one Application in each of many.
class Batch {
 public:
  void add(const Side& side, const Version& version) {
    if (version.deployed) jobs_[{&side, version.installation}].insert(version.deployed);
  }

  void run() const {
    const std::vector<decltype(jobs_)::value_type> jobs(jobs_.begin(), jobs_.end());
    files::for_each_in_parallel(
        jobs.size(),
        [&](std::size_t index) {
          const auto& [place, applications] = jobs[index];
          place.first->expander.build(*place.second, std::vector(applications.begin(), applications.end()));
        },
        1);
  }

 private:
  std::map<std::pair<const Side*, const Installation*>, std::set<DeployedApplication*>> jobs_;
};

void find_reach(const Side& side, const Version& version) {
  if (version.deployed && version.deployed->reach.digest.empty())
    version.deployed->reach = side.expander.builder.reach(*version.deployed->object, argo_of(version));
}

/// What of argocd-cm and of the cluster Secrets changes the manifests of an Application, or where they go.
class BuildSettings {
 public:
  bool differ(const Transition& transition) {
    const auto& before = of(transition.before);
    const auto& after = of(transition.after);
    const auto old_cluster = before.destinations->resolve(*transition.before.object);
    const auto new_cluster = after.destinations->resolve(*transition.after.object);
    const bool can_be_built = !transition.after.deployed->reach.files.empty();
    return (before.tracks_by_default_label != after.tracks_by_default_label && can_be_built) ||
           (before.settings && after.settings && *before.settings != *after.settings) ||
           (old_cluster.resolved() && new_cluster.resolved() && old_cluster.server != new_cluster.server);
  }

 private:
  struct Instance {
    std::optional<document::Value> settings;
    bool tracks_by_default_label = false;
    std::unique_ptr<diff::Destinations> destinations;
  };

  const Instance& of(const Version& version) {
    auto& instance = instances_[{version.installation, version.object->ns()}];
    if (instance.destinations) return instance;
    instance.destinations = std::make_unique<diff::Destinations>(version.installation->world);
    const auto argo = argo_of(version);
    instance.tracks_by_default_label = surely_lacks(argo.version, model::since::tracks_by_annotation);
    if (!argo.settings) return instance;
    static const RE2 steers_builds(
        R"((kustomize|helm|jsonnet)\..*|application\.(instanceLabelKey|resourceTrackingMethod)|installationID|resource\.(ex|in)clusions)");
    instance.settings = document::Value::map();
    for (const auto& entry : argo.settings->root()["data"].members()) {
      if (RE2::FullMatch(entry.key, steers_builds)) instance.settings->set(entry.key, entry.value);
    }
    return instance;
  }

  std::map<std::pair<const Installation*, std::string>, Instance> instances_;
};

bool is_affected(const Transition& each, BuildSettings& settings) {
  if (each.kind != Kind::stays || !each.fields.empty() || each.loss || !each.event.empty()) return true;
  const auto& reach = each.after.deployed->reach;
  const bool has_live_resources = !each.before.object->status()["resources"].items().empty();
  return each.before.deployed->reach.digest != reach.digest || (has_live_resources && !reach.files.empty()) ||
         settings.differ(each);
}

bool on_same_cluster(const Version& one, const Version& other) {
  if (one.installation != other.installation) return false;
  const auto& destination = one.object->spec()["destination"];
  const auto& other_destination = other.object->spec()["destination"];
  // One that names its cluster in the other way may mean the same.
  return std::ranges::none_of(std::array{"server", "name"}, [&](const char* field) {
    return destination[field].is_string() && other_destination[field].is_string() &&
           destination[field] != other_destination[field];
  });
}

/// A template may compute a name, and then starts from that of its release.
bool could_hold(const Version& application, std::string_view content, const model::ObjectKey& key) {
  if (!text::contains(content, key.kind)) return false;
  if (text::contains(content, key.name)) return true;
  const auto& spec = application.object->spec();
  if (spec["destination"]["namespace"] != key.ns || !text::contains(content, "{{")) return false;
  return std::ranges::any_of(model::ApplicationView(spec).sources(), [&](const model::SourceView& source) {
    const auto release = source.value["helm"]["releaseName"].text();
    const auto words = "-" + (release.empty() ? application.object->name() : std::string(release)) + "-";
    return text::contains("-" + key.name + "-", words);
  });
}

}  // namespace

std::vector<const Transition*> build_affected(Transitions& transitions, const Side& before,
                                              const Side& after) {
  auto& all = transitions.applications;
  for (auto& each : all) {
    auto* earlier = each.before.deployed;
    if (earlier && !earlier->manifests && diff::is_live(*each.before.object)) {
      earlier->object = at_live_revision(each.before.object, after.expander.repositories);
      earlier->reach = {};
    }
    find_reach(before, each.before);
    find_reach(after, each.after);
  }
  std::vector<const Transition*> affected;
  BuildSettings settings;
  Batch batch;
  for (const auto& each : all) {
    if (!is_affected(each, settings)) continue;
    affected.push_back(&each);
    if (each.kind == Kind::undecided) continue;
    batch.add(before, each.before);
    batch.add(after, each.after);
  }
  batch.run();
  return affected;
}

void build_possible_owners(const Transitions& transitions, std::span<const Transition* const> affected,
                           std::span<const std::optional<diff::ApplicationChange>> changes,
                           const Side& before, const Side& after) {
  std::vector<std::pair<const Version*, const model::ObjectKey*>> created;
  for (std::size_t index = 0; index < affected.size(); ++index) {
    if (!changes[index] || !changes[index]->resources) continue;
    for (const auto& resource : *changes[index]->resources) {
      if (resource.kind == diff::ResourceChange::Kind::created)
        created.emplace_back(&affected[index]->after, &resource.key);
    }
  }
  Batch batch;
  for (const auto& each : transitions.applications) {
    if (each.kind != Kind::stays || each.after.deployed->manifests) continue;
    std::string content;
    const auto is_candidate = [&](const auto& resource) {
      if (!on_same_cluster(*resource.first, each.after)) return false;
      if (content.empty()) {
        content = to_json(each.after.object->spec());
        for (const auto& [repository, path] : each.after.deployed->reach.files)
          content += text_of(*repository, path);
      }
      return could_hold(each.after, content, *resource.second);
    };
    if (std::ranges::none_of(created, is_candidate)) continue;
    batch.add(before, each.before);
    batch.add(after, each.after);
  }
  batch.run();
}

bool may_build_at_random(const DeployedApplication& application) {
  static const RE2 random(
      R"(\b(rand[A-Z]\w+|gen[A-Z]\w+|uuidv4|now|ago|shuffle|htpasswd|bcrypt|encryptAES|keys)\b|(?m)^(dependencies|helmCharts):)");
  const auto is_native = [](const manifests::Resource& each) {
    return each.tool == manifests::Tool::directory;
  };
  if (std::ranges::all_of(application.manifests->resources, is_native)) return false;
  if (text::contains(to_json(application.object->spec()), R"("chart":)")) return true;
  return std::ranges::any_of(application.reach.files, [](const Reach::File& file) {
    const auto content = text_of(*file.repository, file.path);
    const bool may_call = text::contains(content, "{{") || files::describes_folder(file.path);
    return file.path.ends_with(".tgz") || (may_call && RE2::PartialMatch(content, random));
  });
}

}  // namespace appset::repository
