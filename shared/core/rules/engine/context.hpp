#pragma once

#include <functional>
#include <memory>

#include "model/world.hpp"
#include "policy/policy.hpp"
#include "render/result.hpp"
#include "rules/engine/project_names.hpp"

namespace appset::rules {

class GeneratedNames;
class InstanceViews;

/// All that a verdict depends on, besides the object.
struct Context {
  const model::World& world;
  const policy::Policy& policy;
  /// Messages then go to whoever wrote the object, so they name nothing in another namespace.
  bool at_admission = false;
  /// Renders a set with the caller's repositories and limits. If empty, no repositories and the default
  /// limits are used.
  std::function<render::Result(const model::Object& set)> renderer{};
  /// For a caller that judges many sets of one World, so that each is rendered for the others only once.
  const GeneratedNames* generated_names = nullptr;
  /// For a caller that judges many objects of one World on one thread, so that they share their lookups.
  InstanceViews* instance_views = nullptr;
  /// Called by `checkpoint`. It may throw to abandon the judging.
  std::function<void()> on_checkpoint{};
  std::shared_ptr<ProjectNames> project_names = std::make_shared<ProjectNames>();
  /// If not, as in a directory, more may live elsewhere, and one that is not found is only a note.
  bool clusters_are_complete = true;
  bool projects_are_complete = true;

  render::Result render(const model::Object& set) const;
  /// To be called in each round of a loop that the object can make long.
  void checkpoint() const {
    if (on_checkpoint) on_checkpoint();
  }
};

}  // namespace appset::rules
