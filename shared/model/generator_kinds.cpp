#include "model/generator_kinds.hpp"

#include <algorithm>

#include "model/keys.hpp"
#include "model/selector.hpp"

namespace appset::model {
namespace {

using document::Value;

void add_tags_read(std::span<const Value> generators, std::set<std::string>& tags) {
  for (const auto& entry : generators) {
    if (!entry["clusterDecisionResource"].is_null()) tags.emplace();
    if (!entry["clusters"].is_null()) {
      const Selector selector(cluster_selector(entry["clusters"]), Selector::Over::labels);
      auto demands = selector.demands();
      // A placeholder, which a matrix fills in later, is a fault here.
      tags.merge(demands.empty() || !selector.faults().empty() ? Selector::Demand{""}
                                                               : std::move(demands[0]));
    }
    add_tags_read(entry["matrix"]["generators"].items(), tags);
    add_tags_read(entry["merge"]["generators"].items(), tags);
  }
}

}  // namespace

bool has_generator(std::span<const Value> generators, std::string_view kind) {
  return std::ranges::any_of(generators, [&](const Value& entry) {
    return !entry[kind].is_null() || has_generator(entry["matrix"]["generators"].items(), kind) ||
           has_generator(entry["merge"]["generators"].items(), kind);
  });
}

bool uses_generator(const Object& set, std::string_view kind) {
  return has_generator(set.spec()["generators"].items(), kind);
}

bool reads_clusters(const Object& set) {
  return uses_generator(set, "clusters") || uses_generator(set, "clusterDecisionResource");
}

Value cluster_selector(const Value& generator) {
  auto selector = generator["selector"];
  // Every cluster Secret has this label, and Argo CD overwrites whatever the selector asks of it.
  if (auto* labels = selector.find("matchLabels")) labels->erase(keys::secret_type);
  return selector;
}

std::set<std::string> cluster_tags_read(const Object& set) {
  std::set<std::string> tags;
  add_tags_read(set.spec()["generators"].items(), tags);
  return tags;
}

}  // namespace appset::model
