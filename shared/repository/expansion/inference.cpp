#include "repository/expansion/inference.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <thread>

#include "files/parallel.hpp"
#include "repository/append.hpp"
#include "repository/expansion/build_order.hpp"
#include "repository/expansion/deployments.hpp"
#include "repository/expansion/grouping.hpp"
#include "repository/expansion/key_map.hpp"

namespace appset::repository {
namespace {

/// The plain files of one folder are one entry point.
std::vector<Candidates> entry_points_of(const Candidates& candidates) {
  std::vector<Candidates> entry_points;
  std::map<std::string, std::size_t> folders;
  for (const auto* candidate : candidates) {
    auto index = entry_points.size();
    if (!candidate->source) index = folders.emplace(candidate->entry_point.name, index).first->second;
    if (index == entry_points.size()) entry_points.emplace_back();
    entry_points[index].push_back(candidate);
  }
  return entry_points;
}

bool has_set_or_application(const Candidate& candidate) {
  return std::ranges::any_of(candidate.objects,
                             [](auto& each) { return is_set_or_application(*each.object); });
}

bool repeats_a_written_name(const Candidates& candidates) {
  KeyMap<int> times_written(candidates.size());
  return std::ranges::any_of(candidates, [&](const Candidate* candidate) {
    return std::ranges::any_of(candidate->objects, [&](const model::Manifest& each) {
      return is_argo_object(*each.object) && ++times_written[each.object->key()] > 1;
    });
  });
}

ExpandedKeys keys_of(const Candidates& entry_point, const Installation& installation) {
  const auto& first = *entry_point.front();
  ExpandedKeys expanded{entry_point.size() == 1 && !first.is_named() ? first.file.path
                                                                     : first.entry_point.path};
  for (const auto& set : installation.sets) expanded.keys.push_back(set.object->key());
  for (const auto& application : installation.applications)
    expanded.keys.push_back(application.object->key());
  expanded.may_be_shared = expanded.keys.empty();
  for (const auto& other : installation.others) {
    expanded.keys.push_back(other.object->key());
    if (other.object->role() == model::Role::cluster_secret) expanded.may_be_shared = false;
  }
  return expanded;
}

class Inference {
 public:
  Inference(std::vector<Candidate>& candidates, const Background& background, TraversalCache& cache)
      : candidates_(candidates), background_(background), cache_(cache), deployments_(candidates) {}

  std::vector<Traversal> run() {
    std::vector<Traversal> traversals;
    if (auto whole = as_one_installation()) {
      traversals.push_back(*std::move(whole));
      return traversals;
    }
    traverse_candidates();
    std::vector<Candidates> installations;
    // Joining entry points may give a set its clusters, and so show more of them to be deployed.
    for (Candidates outermost, earlier{nullptr}; (outermost = usable(deployments_.outermost())) != earlier;) {
      installations = group(split_where_clashing(entry_points_of(outermost)));
      traverse_each(installations);
      earlier = outermost;
    }
    traversals.reserve(installations.size());
    for (const auto& members : installations) traversals.push_back(std::move(*traversals_.at(members)));
    return traversals;
  }

 private:
  Candidate& editable(const Candidate* candidate) const {
    return candidates_[static_cast<std::size_t>(candidate - candidates_.data())];
  }

  /// Plain files that repeat no name and deploy none of each other need not be traversed one by one.
  std::optional<Traversal> as_one_installation() {
    Candidates all;
    for (const auto& candidate : candidates_) {
      if (candidate.source || candidate.is_left_out) return std::nullopt;
      all.push_back(&candidate);
    }
    const auto entry_points = entry_points_of(all);
    if (entry_points.size() < 2 || repeats_a_written_name(all)) return std::nullopt;
    all.clear();
    for (const auto& entry_point : entry_points) append(all, entry_point);
    auto whole = traverse(all, background_, cache_);
    if (whole.has_repeat || !whole.deployed_files.empty() || !whole.limits_reached.empty())
      return std::nullopt;
    return whole;
  }

  /// A few at a time, so that a source which an earlier one deploys needs no build of its own.
  void traverse_candidates() {
    Candidates plain;
    Candidates sources;
    for (const auto& candidate : candidates_) (candidate.source ? sources : plain).push_back(&candidate);
    traverse_each(entry_points_of(plain));

    std::erase_if(sources, [&](const Candidate* each) { return deployments_.is_deployed(*each); });
    files::for_each_in_parallel(
        sources.size(),
        [&](std::size_t index) {
          editable(sources[index]).entry_point.reach = cache_.expander.builder.reach(*sources[index]->source);
        },
        2);
    const std::size_t batch_size = 2 * std::size_t{std::max(1U, std::thread::hardware_concurrency())};
    for (const auto& round : in_build_order(sources, cache_.argo_files)) {
      for (auto next = round.begin(); next != round.end();) {
        std::vector<Candidates> batch;
        for (; next != round.end() && batch.size() < batch_size; ++next) {
          if (!deployments_.is_deployed(**next)) batch.push_back({*next});
        }
        traverse_each(batch);
      }
    }
  }

  void traverse_each(const std::vector<Candidates>& groups) {
    std::vector<decltype(traversals_)::iterator> fresh;
    for (const auto& group : groups) {
      if (const auto [slot, is_new] = traversals_.try_emplace(group); is_new) fresh.push_back(slot);
    }
    files::for_each_in_parallel(
        fresh.size(),
        [&](std::size_t index) {
          auto& [group, traversal] = *fresh[index];
          // Each source is traversed alone before it is in any group, so no two threads build one.
          for (const auto* candidate : group) {
            if (candidate->source && !candidate->entry_point.manifests)
              build_entry_point(editable(candidate), cache_.expander.builder);
          }
          traversal = traverse(group, background_, cache_);
        },
        1);
    for (const auto& slot : fresh) deployments_.add(slot->first, *slot->second);
  }

  /// Without the sources that turn out to build no Argo CD object.
  Candidates usable(Candidates candidates) {
    std::vector<Candidates> sources;
    for (const auto* candidate : candidates) {
      if (candidate->source) sources.push_back({candidate});
    }
    traverse_each(sources);
    std::erase_if(candidates, [&](const Candidate* candidate) {
      return candidate->source &&
             candidate->entry_point.manifests->outcome() == manifests::Outcome::rendered &&
             keys_of({candidate}, traversals_.at({candidate})->installation).keys.empty();
    });
    return candidates;
  }

  /// A folder may hold the roots of several installations. Its other files then serve each.
  std::vector<Candidates> split_where_clashing(const std::vector<Candidates>& entry_points) {
    traverse_each(entry_points);
    std::vector<Candidates> split;
    for (const auto& entry_point : entry_points) {
      if (!traversals_.at(entry_point)->has_clash) {
        split.push_back(entry_point);
        continue;
      }
      Candidates rest;
      for (const auto* file : entry_point)
        has_set_or_application(*file) ? split.push_back({file}) : rest.push_back(file);
      if (!rest.empty()) split.push_back(std::move(rest));
    }
    return split;
  }

  std::vector<Candidates> group(const std::vector<Candidates>& entry_points) {
    traverse_each(entry_points);
    std::vector<ExpandedKeys> keys(entry_points.size());
    files::for_each_in_parallel(keys.size(), [&](std::size_t index) {
      keys[index] = keys_of(entry_points[index], traversals_.at(entry_points[index])->installation);
    });
    std::vector<Candidates> installations;
    for (const auto& members : group_into_installations(keys)) {
      auto& installation = installations.emplace_back();
      for (const auto index : members)
        installation.insert(installation.end(), entry_points[index].begin(), entry_points[index].end());
    }
    return installations;
  }

  std::vector<Candidate>& candidates_;
  const Background& background_;
  TraversalCache& cache_;
  Deployments deployments_;
  std::map<Candidates, std::optional<Traversal>> traversals_;
};

}  // namespace

std::vector<Traversal> infer_installations(std::vector<Candidate>& candidates, const Background& background,
                                           TraversalCache& cache) {
  if (!background.cluster || candidates.size() < 2) return Inference(candidates, background, cache).run();
  // Each traversal copies the cluster, and none reads its many sets and Applications.
  auto context = background.cluster->copy();
  auto unread = context.all(model::Role::application);
  append(unread, context.all(model::Role::application_set));
  for (const auto& object : unread) context.erase(object->key());
  auto lighter = background;
  lighter.cluster = &context;
  auto traversals = Inference(candidates, lighter, cache).run();
  for (auto& traversal : traversals) {
    auto& world = traversal.installation.world;
    for (const auto& object : unread) {
      if (!world.find(object->key())) world.put(object);
    }
  }
  return traversals;
}

void build_entry_point(Candidate& candidate, Builder& builder) {
  if (candidate.entry_point.reach.digest.empty())
    candidate.entry_point.reach = builder.reach(*candidate.source);
  candidate.entry_point.manifests = std::make_shared<manifests::Result>(builder.build(*candidate.source));
}

}  // namespace appset::repository
