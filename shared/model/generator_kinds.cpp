#include "model/generator_kinds.hpp"

#include <algorithm>

namespace appset::model {

using document::Value;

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

}  // namespace appset::model
