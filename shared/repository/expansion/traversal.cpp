#include "repository/expansion/traversal.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <ranges>
#include <unordered_map>

#include <fmt/format.h>

#include "files/parallel.hpp"
#include "model/installation.hpp"
#include "model/set_view.hpp"
#include "model/version_records.hpp"
#include "repository/expansion/children.hpp"
#include "repository/expansion/key_map.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using model::ObjectKey;
using model::Role;

constexpr std::size_t deepest_chain = 32;
constexpr std::size_t most_objects = 200'000;
constexpr std::size_t most_parents = 5'000;
constexpr int most_passes = 4;

/// What an earlier pass found out too late.
struct Hindsight {
  /// Clusters and settings that a parent brings, which sets and builds before it would have used.
  std::map<ObjectKey, model::Manifest> context;
  /// The entry points' objects that an Application deploys too, and so belong below it.
  std::set<ObjectKey> deployed_later;
};

struct Pending {
  Deployed deployed;
  const Candidate* candidate;
};

/// The Argo CD objects that an Application deploys. Only a build shows the unknown ones.
enum class Children { none, known, unknown };

std::string name_of(const Candidate& candidate) {
  if (candidate.source || candidate.is_named()) return candidate.entry_point.name;
  return candidate.file.repository->name_of(candidate.file.path);
}

class Pass {
 public:
  Pass(const Background& background, TraversalCache& cache, Hindsight& hindsight)
      : background_(background), cache_(cache), hindsight_(hindsight) {}

  Traversal run(std::span<const Candidate* const> candidates) {
    std::vector<Pending> roots;
    for (const auto* candidate : candidates) add_roots(*candidate, roots);
    std::vector<Pending> generated;
    std::vector<Pending> deployed;
    for (auto& root : last_of_each(roots)) {
      const auto& object = *root.deployed.object;
      if (!object.owning_set().empty()) {
        generated.push_back(std::move(root));
      } else if (hindsight_.deployed_later.contains(object.key())) {
        deployed.push_back(std::move(root));
      } else {
        add(std::move(root));
      }
    }
    follow();
    // What is still missing is part of a cycle, or belongs to a set whose rows are unknown.
    for (auto& root : deployed) {
      result_.has_repeat = true;
      if (known_.contains(root.deployed.object->key())) continue;
      add(std::move(root));
      follow();
    }
    for (auto& root : generated) add_below_its_set(std::move(root));
    follow();
    if (world_is_stale_ || objects_.size() > objects_at_refill_) refill_world();
    return std::move(result_);
  }

  bool learnt_something() const { return learnt_something_; }

 private:
  Installation& installation() { return result_.installation; }

  void add_roots(const Candidate& candidate, std::vector<Pending>& roots) {
    auto& entry_points = installation().entry_points;
    const bool is_in_last_folder = !candidate.source && !entry_points.empty() &&
                                   entry_points.back().tool == manifests::Tool::directory &&
                                   entry_points.back().name == candidate.entry_point.name;
    if (!is_in_last_folder) {
      entry_points.push_back(candidate.entry_point);
      if (!candidate.source) entry_points.back().manifests = plain_ = std::make_shared<manifests::Result>();
    }
    auto& entry_point = entry_points.back();
    if (!candidate.source && !candidate.is_named()) entry_point.reach.files.push_back(candidate.file);
    if (candidate.source) {
      for (auto& child : children_of(*candidate.source, entry_point, cache_.argo_files)) {
        child.entry_point = &entry_point;
        roots.push_back({std::move(child), &candidate});
      }
    }
    for (const auto& [object, completeness] : candidate.objects) {
      plain_->resources.push_back(
          {.object = object, .file = object->source() ? object->source()->name() : ""});
      if (is_argo_object(*object)) {
        roots.push_back({{object, &entry_point, nullptr, nullptr, completeness}, &candidate});
      } else {
        objects_.push_back({object, completeness});
      }
    }
  }

  /// As `kubectl apply` leaves them. The World still learns of the others.
  std::vector<Pending> last_of_each(const std::vector<Pending>& roots) {
    KeyMap<const Pending*> last(roots.size());
    for (const auto& root : roots) last[root.deployed.object->key()] = &root;
    std::vector<Pending> kept;
    for (const auto& root : roots) {
      const auto& object = root.deployed.object;
      const auto& winner = *last[object->key()];
      if (&winner == &root) {
        kept.push_back(root);
        continue;
      }
      result_.has_repeat = true;
      objects_.push_back({object, root.deployed.completeness});
      if (winner.candidate != root.candidate && is_set_or_application(*object) &&
          winner.deployed.object->spec() != object->spec())
        result_.has_clash = true;
    }
    return kept;
  }

  void add_below_its_set(Pending root) {
    const auto& object = *root.deployed.object;
    if (known_.contains(object.key())) {
      result_.has_repeat = true;
      return;
    }
    const ObjectKey owner{"argoproj.io", "ApplicationSet", object.ns(), std::string(object.owning_set())};
    const auto set = known_.find(owner);
    if (set != known_.end()) root.deployed.parent = set->second;
    add(std::move(root));
  }

  void add(Pending pending, const render::Application* generated = nullptr) {
    auto& deployed = pending.deployed;
    const auto object = deployed.object;
    if (is_version_record(*object)) {
      result_.has_chart_version = true;
      return add_to_world({object});
    }
    if (const auto first = known_.find(object->key()); first != known_.end())
      return meet(*first->second, pending);
    if (known_.size() == most_objects || deployed.chain().size() > deepest_chain) {
      result_.limits_reached.insert(
          fmt::format("{} expands to more than {} objects, or deeper than {}; the rest was not followed",
                      text::quote(deployed.entry_point->name), most_objects, deepest_chain));
      return;
    }
    if (!generated) add_to_world({object, deployed.completeness});
    deployed.root = deployed.parent ? deployed.parent->root : name_of(*pending.candidate);
    const Deployed* added = nullptr;
    if (object->role() == Role::application_set) {
      added = &installation().sets.emplace_back(DeployedSet{std::move(deployed)});
    } else if (object->role() == Role::application) {
      added = &installation().applications.emplace_back(DeployedApplication{std::move(deployed), generated});
    } else {
      added = &installation().others.emplace_back(std::move(deployed));
    }
    known_.emplace(object->key(), added);
    candidate_of_.emplace(added, pending.candidate);
  }

  /// The first of two objects with one key stays.
  void meet(const Deployed& first, const Pending& second) {
    const auto& [later, candidate] = second;
    result_.has_repeat = true;
    if (!later.parent || !is_set_or_application(*later.object)) return;
    const auto chain = later.chain();
    const bool is_cycle = std::ranges::count(chain, &first) > 0;
    const bool is_same = first.object->spec() == later.object->spec();
    const bool is_applied = later.parent->object->role() == Role::application;
    if (!first.parent && is_applied && !is_cycle && (is_same || !candidate_of_[&first]->is_named())) {
      if (hindsight_.deployed_later.insert(first.object->key()).second) learnt_something_ = true;
    } else if (!is_same && !is_cycle && candidate_of_[&first] != candidate) {
      // Between sets that were written side by side, it is a fault for the rules to report.
      const auto is_below_a_parent = [](const Deployed& each) {
        return each.parent && (each.parent->parent || each.parent->object->role() == Role::application);
      };
      if (is_below_a_parent(first) || is_below_a_parent(later)) result_.has_clash = true;
    }
  }

  void add_to_world(const model::Manifest& manifest) {
    objects_.push_back(manifest);
    const auto& object = *manifest.object;
    if (is_set_or_application(object)) {
      if (!world_is_stale_) installation().world.put(manifest.object);
      return;
    }
    world_is_stale_ = true;
    const bool changes_answers = object.role() != Role::project || installation().projects_are_complete;
    if (has_begun_ && changes_answers && hindsight_.context.emplace(object.key(), manifest).second)
      learnt_something_ = true;
  }

  void refill_world() {
    auto objects = objects_;
    for (const auto& [key, manifest] : hindsight_.context) {
      if (!known_.contains(key)) objects.push_back(manifest);
    }
    fill_world(installation(), objects, background_);
    objects_at_refill_ = objects_.size();
    world_is_stale_ = false;
  }

  void follow() {
    while (next_set_ < installation().sets.size() || next_application_ < installation().applications.size()) {
      if (world_is_stale_) refill_world();
      has_begun_ = true;
      render_sets();
      follow_applications();
    }
  }

  void render_sets() {
    auto& sets = installation().sets;
    const auto first = std::exchange(next_set_, sets.size());
    if (first == sets.size()) return;
    std::vector<std::shared_ptr<const TraversalCache::Generated>> generated(sets.size() - first);
    files::for_each_in_parallel(generated.size(), [&](std::size_t index) {
      auto& set = sets[first + index];
      generated[index] = cache_.generated_by(set.object, installation());
      set.rendered = generated[index]->rendered;
      set.may_select_more_clusters =
          model::SetView(*set.object).reads_clusters() &&
          !shows_every_cluster(background_,
                               model::installation_for(installation().world, set.object->ns()).ns);
    });
    for (std::size_t index = 0; index < generated.size(); ++index) {
      const auto& set = sets[first + index];
      const auto* application = set.rendered.applications.data();
      for (const auto& object : generated[index]->objects)
        add({{object, set.entry_point, &set, nullptr, set.completeness}, candidate_of_[&set]}, application++);
    }
  }

  void follow_applications() {
    auto& applications = installation().applications;
    const auto first = std::exchange(next_application_, applications.size());
    std::map<std::string_view, const model::Installation*> instances;
    for (const auto& application : applications | std::views::drop(first)) {
      auto& instance = instances[application.object->ns()];
      if (!instance) instance = &cache_.instance_for(installation().world, application.object->ns());
    }
    std::vector<Children> children(applications.size() - first);
    files::for_each_in_parallel(children.size(), [&](std::size_t index) {
      auto& application = applications[first + index];
      application.reach = cache_.reach_of(application.object, *instances.at(application.object->ns()));
      children[index] = children_expected_of(application);
    });

    std::vector<DeployedApplication*> parents;
    for (std::size_t index = 0; index < children.size(); ++index) {
      if (children[index] == Children::unknown) parents.push_back(&applications[first + index]);
      if (children[index] == Children::known) add_deployed_files(applications[first + index]);
    }
    parent_count_ += parents.size();
    if (parent_count_ > most_parents) {
      result_.limits_reached.insert(
          fmt::format("more than {} Applications deploy others; the rest was not followed", most_parents));
      return;
    }
    cache_.build(installation(), parents);
    for (const auto* parent : parents) add_children(*parent);
  }

  Children children_expected_of(const DeployedApplication& application) const {
    const auto most = mention_in(application, cache_.argo_files);
    if (most == Mention::nothing || !may_deploy_locally(*application.object, result_.installation))
      return Children::none;
    if (most == Mention::sets_or_applications || background_.builds_all) return Children::unknown;
    const auto is_known = [&](const model::Object& object) { return known_.contains(object.key()); };
    return holds_only_projects(application, cache_.argo_files, is_known) ? Children::known
                                                                         : Children::unknown;
  }

  void add_deployed_files(const DeployedApplication& parent) {
    for (const auto& file : parent.reach.files)
      result_.deployed_files.emplace_back(candidate_of_[&parent], file);
  }

  void add_children(const DeployedApplication& parent) {
    if (parent.manifests->outcome() == manifests::Outcome::failed) return;
    const auto* candidate = candidate_of_[&parent];
    auto children =
        children_of(parent, installation().world, background_.takes_given_for_all, cache_.argo_files);
    // What could not be built from here may still be built as an entry point.
    if (children.empty() && parent.manifests->outcome() == manifests::Outcome::unknown) return;
    add_deployed_files(parent);
    const auto* outermost = parent.chain().front()->object.get();
    for (auto& child : children) {
      if (is_set_or_application(*child.object) && child.object->key() != outermost->key())
        result_.with_children.insert(candidate);
      add({std::move(child), candidate});
    }
  }

  const Background& background_;
  TraversalCache& cache_;
  Hindsight& hindsight_;

  Traversal result_;
  std::shared_ptr<manifests::Result> plain_;  ///< Of the last entry point of plain files.
  std::vector<model::Manifest> objects_;
  KeyMap<const Deployed*> known_;
  std::unordered_map<const Deployed*, const Candidate*> candidate_of_;
  std::size_t objects_at_refill_ = 0;
  std::size_t next_set_ = 0;
  std::size_t next_application_ = 0;
  std::size_t parent_count_ = 0;
  bool world_is_stale_ = true;
  bool has_begun_ = false;
  bool learnt_something_ = false;
};

Traversal until_nothing_is_learnt(std::span<const Candidate* const> candidates, const Background& background,
                                  TraversalCache& cache) {
  Hindsight hindsight;
  for (int count = 1;; ++count) {
    Pass pass(background, cache, hindsight);
    auto traversal = pass.run(candidates);
    if (!pass.learnt_something() || count == most_passes) return traversal;
  }
}

}  // namespace

Traversal traverse(std::span<const Candidate* const> candidates, const Background& background,
                   TraversalCache& cache) {
  auto traversal = until_nothing_is_learnt(candidates, background, cache);
  const auto signs = own_signs(traversal.installation, background.version_signs);
  // One that shows no version of its own goes by all that the repository installs.
  if (signs.size() == background.version_signs.size() || (signs.empty() && !traversal.has_chart_version))
    return traversal;
  auto narrowed = background;
  narrowed.version_signs = signs;
  return until_nothing_is_learnt(candidates, narrowed, cache);
}

}  // namespace appset::repository
