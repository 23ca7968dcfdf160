#pragma once

#include <optional>

#include "model/installation.hpp"
#include "model/object.hpp"
#include "model/version.hpp"
#include "model/world.hpp"
#include "render/meter.hpp"
#include "render/render.hpp"
#include "render/report.hpp"
#include "render/substitution.hpp"

namespace appset::render {

/// A release of the installation's range that may render the set differently, because of what is at `path`.
struct OlderRelease {
  model::Version release;
  document::Path path;
};

/// What the parts of one rendering share.
struct Context {
  const model::Object& set;
  const model::World& world;
  const Sources& sources;
  const Options& options;
  model::Installation installation = model::installation_for(world, set.ns());
  std::optional<OlderRelease> older{};  ///< The newest of them.
  Meter meter{options.limits};
  Report report{};
  Substitution substitution{set, meter, report};

  bool go_mode() const { return substitution.go_mode(); }
};

}  // namespace appset::render
