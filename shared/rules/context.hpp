#pragma once

#include "model/world.hpp"
#include "rules/policy.hpp"

namespace appset::rules {

/// All that a verdict rests on, besides the object.
struct Context {
  const model::World& world;
  const Policy& policy;
  /// Messages then go to whoever wrote the object, so they name nothing in another namespace.
  bool at_admission = false;
};

}  // namespace appset::rules
