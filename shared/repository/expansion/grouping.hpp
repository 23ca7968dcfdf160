#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "model/object.hpp"

namespace appset::repository {

/// An entry point, expanded on its own.
struct ExpandedKeys {
  std::string name;
  std::vector<model::ObjectKey> keys;  ///< Of its Argo CD objects, each once.
  /// Whether it has only projects, settings and the like, so that it may serve several installations.
  bool may_be_shared = false;
};

/// The installations, as indexes of entry points. Two that clash are never in one. Where an entry point could
/// join several, it joins the one whose paths have the most words in common with its own.
std::vector<std::vector<std::size_t>> group_into_installations(std::span<const ExpandedKeys> entry_points);

}  // namespace appset::repository
