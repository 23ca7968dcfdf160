#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "model/object.hpp"

namespace appset::repository {

struct KeyHash {
  std::size_t operator()(const model::ObjectKey& key) const {
    return std::hash<std::string>()(key.name) * 31 + std::hash<std::string>()(key.ns);
  }
};

/// The keys must outlive it.
template <typename Value>
using KeyMap =
    std::unordered_map<std::reference_wrapper<const model::ObjectKey>, Value, KeyHash,
                       std::equal_to<model::ObjectKey>>;  // NOLINT(modernize-use-transparent-functors)

}  // namespace appset::repository
