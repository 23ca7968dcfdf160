#include "repository/validation/judge.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "document/read.hpp"
#include "document/write.hpp"
#include "files/parallel.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/installation_world.hpp"
#include "repository/validation/git_globbing.hpp"
#include "repository/validation/rule_settings.hpp"
#include "rules/engine/generated_names.hpp"
#include "rules/engine/instance_view.hpp"
#include "rules/engine/judge.hpp"
#include "rules/engine/judge_syncs.hpp"
#include "rules/engine/substitution.hpp"
#include "rules/engine/table.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using model::Role;

// A resource that names no namespace lands in its destination's, whose policy applies.
model::ObjectPtr as_applied(const Inventory::Item& item) {
  const auto& object = item.manifest.object;
  const auto* application = item.provenance.application;
  if (item.deployed || item.plain || !application || !object->ns().empty()) return object;
  const auto duplicates = object->duplicate_keys();
  return std::make_shared<model::Object>(
      document::Document{object->root(), {duplicates.begin(), duplicates.end()}},
      application->object->spec()["destination"]["namespace"].text(), object->source());
}

// With a text of its own, the rules can say which key or which words of a built object are at fault.
model::ObjectPtr with_text(const model::Object& built) {
  auto source = std::make_shared<const document::Source>("", document::to_json(built.root()));
  return std::make_shared<model::Object>(document::Document{document::read_json(source->text()), {}},
                                         built.ns(), source);
}

std::set<std::string_view> names_of_children(const Installation& installation) {
  std::set<std::string_view> names;
  for (const auto& application : installation.applications) {
    if (!application.manifests) continue;
    for (const auto& resource : application.manifests->resources) {
      if (resource.object->role() == Role::application) names.insert(resource.object->name());
    }
  }
  return names;
}

bool is_clash(const rules::Finding& finding) {
  return text::is_one_of(finding.rule, {"name-clash", "duplicate-cluster"});
}

// The form of a cluster's entry cannot be told while a plugin has yet to fill it in.
bool is_about_placeholder(const rules::Finding& finding, const model::Object& object) {
  if (finding.rule != "cluster-secret" || !object.source()) return false;
  const auto* entry = find(object.root(), finding.path);
  return rules::awaits_substitution(entry) || (entry && has_placeholders(object));
}

}  // namespace

struct Judge::WorldContext {
  WorldContext(const model::World& world, const policy::Policy& policy, const Expander& expander,
               bool is_complete)
      : names(world.all(Role::application_set)),
        context{.world = world, .policy = policy, .generated_names = &names} {
    context.clusters_are_complete = is_complete;
    context.projects_are_complete = is_complete;
    context.renderer = [this, &expander](const model::Object& set) {
      const auto known = sets.find(set.key());
      const bool is_rendered = known != sets.end() && known->second->object->spec() == set.spec();
      return is_rendered ? known->second->rendered : expander.render(set, world_for_sets());
    };
  }

  rules::GeneratedNames names;
  rules::Context context;
  std::map<model::ObjectKey, const DeployedSet*> sets;

 private:
  const model::World& world_for_sets() const {
    if (context.projects_are_complete) return context.world;
    std::call_once(copied_, [this] { copy_ = with_projects_unknown(context.world); });
    return copy_;
  }

  mutable std::once_flag copied_;
  mutable model::World copy_;
};

struct Judge::Verdict : rules::Verdict {
  model::ObjectPtr object;
};

/// Neighbouring objects name the same projects and clusters, so those that one thread judges share their
/// lookups.
struct Judge::Batch {
  static constexpr std::size_t most_objects = 64;

  std::map<const WorldContext*, rules::InstanceViews> views;
};

Judge::Judge(const ExpandedInput& input, const model::World& world, const policy::Policy& policy)
    : expander_(input.expander),
      policy_(policy),
      undeployed_(std::make_unique<WorldContext>(world, policy, expander_,
                                                 world.origin() == model::World::Origin::cluster)),
      other_argo_cd_(std::make_unique<WorldContext>(empty_world_, policy, expander_, false)) {
  for (const auto& installation : input.expansion.installations) {
    auto own = std::make_unique<WorldContext>(installation.world, policy, expander_, false);
    own->context.clusters_are_complete = installation.clusters_are_complete;
    own->context.projects_are_complete = installation.projects_are_complete;
    for (const auto& set : installation.sets) own->sets.emplace(set.object->key(), &set);
    installations_.emplace(&installation, std::move(own));
  }
}

Judge::~Judge() = default;

const Judge::WorldContext& Judge::context_for(const Inventory::Item& item,
                                              const model::Object& object) const {
  const auto* installation = item.provenance.installation;
  if (!installation) return *undeployed_;
  // An Application may deploy the objects of an Argo CD in another cluster or namespace.
  const bool is_for_another = item.provenance.application && is_for_argo_cd(object) && !item.deployed &&
                              !installation->world.find(object.key());
  return is_for_another ? *other_argo_cd_ : *installations_.at(installation);
}

Judge::Verdict Judge::judge(const Inventory::Item& item, Batch& batch) const {
  const auto& provenance = item.provenance;
  auto object = as_applied(item);
  const auto& shared = context_for(item, *object);
  auto context = shared.context;
  context.instance_views = &batch.views[&shared];
  auto verdict = rules::judge(*object, context, item.manifest.completeness);
  if (provenance.is_built() && !verdict.findings.empty()) {
    object = with_text(*object);
    verdict = rules::judge(*object, context, item.manifest.completeness);
  }
  if (!provenance.installation && context.world.origin() == model::World::Origin::files)
    std::erase_if(verdict.findings, is_clash);
  std::erase_if(verdict.findings,
                [&](const auto& finding) { return is_about_placeholder(finding, *object); });
  // Nobody can annotate the resources of another's chart.
  if (provenance.application && !is_for_argo_cd(*object)) {
    std::erase_if(verdict.findings, [&](const rules::Finding& finding) {
      return ignores(*provenance.application, *rules::find_rule(finding.rule), policy_);
    });
  }
  if (item.deployed && object->role() == Role::application_set) {
    const auto& set = static_cast<const DeployedSet&>(*item.deployed);
    if (auto doubt = doubt_about_globbing(set, *provenance.installation, expander_.render))
      verdict.unchecked.push_back(*std::move(doubt));
  }
  if (verdict.findings.empty()) object = nullptr;
  return {std::move(verdict), std::move(object)};
}

Judgement Judge::judge(std::span<const Inventory::Item> items) const {
  std::vector<Verdict> verdicts(items.size());
  // Few objects may each be a large set, so they are still spread over the cores.
  const auto size = std::clamp<std::size_t>(items.size() / Batch::most_objects, 1, Batch::most_objects);
  files::for_each_in_parallel((items.size() + size - 1) / size, [&](std::size_t number) {
    Batch batch;
    for (auto index = number * size; index < std::min((number + 1) * size, items.size()); ++index)
      verdicts[index] = judge(items[index], batch);
  });
  Judgement judgement;
  std::set<std::string_view> said;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const auto& item = items[index];
    auto& verdict = verdicts[index];
    const auto* application = item.provenance.application;
    if (item.deployed && item.manifest.object->role() == Role::application)
      application = static_cast<const DeployedApplication*>(item.deployed);
    for (auto& finding : verdict.findings) {
      judgement.occurrences.push_back({.finding = std::move(finding),
                                       .object = verdict.object,
                                       .provenance = item.provenance,
                                       .application = application,
                                       .plain = item.plain});
    }
    const auto known_lines = said.size();
    for (const auto& line : verdict.unchecked) {
      if (said.insert(line).second) judgement.unchecked.push_back(line);
    }
    if (said.size() > known_lines) ++judgement.partly_checked;
  }
  return judgement;
}

std::vector<Occurrence> Judge::judge_syncs(const Installation& installation, const Earlier& earlier) const {
  std::vector<const DeployedApplication*> applications;
  std::vector<rules::BuiltApplication> built;
  const auto children = names_of_children(installation);
  for (const auto& application : installation.applications) {
    if (!application.manifests) continue;
    // What gives no resource has no sync to judge, though its parent's rules may ask about it.
    const auto& manifests = *application.manifests;
    if (manifests.resources.empty() && !manifests.problems.empty() &&
        !children.contains(application.object->name()))
      continue;
    applications.push_back(&application);
    const auto* before = earlier ? earlier(application) : nullptr;
    built.push_back({application.object.get(), application.manifests.get(),
                     before ? before->manifests.get() : nullptr, before ? before->object.get() : nullptr});
  }
  std::vector<Occurrence> occurrences;
  for (auto& [index, resource, finding] :
       rules::judge_syncs(built, installations_.at(&installation)->context)) {
    const auto& application = *applications[index];
    if (ignores(application, *rules::find_rule(finding.rule), policy_)) continue;
    finding.source = nullptr;
    if (resource) {
      occurrences.push_back({std::move(finding),
                             resource->object,
                             {&installation, application.entry_point, &application, resource},
                             &application});
    } else {
      occurrences.push_back(occurrence_in(application, installation, std::move(finding)));
    }
    occurrences.back().about = Occurrence::About::object;
  }
  return occurrences;
}

}  // namespace appset::repository
