#pragma once

#include "model/differences.hpp"
#include "render/context.hpp"
#include "render/result.hpp"

// Where only a range of versions is known, a set is rendered for its newest release, and again for each older
// one that does something in it differently.
namespace appset::render {

/// Whether the release that is being followed has a behaviour. `path` is what depends on it.
bool has(const model::Since& since, const document::Path& path, Context& context);

/// Leaves in `result` only what an older release gives too. If that is not all, the rest is unknown.
void keep_what_agrees(Result& result, const Result& older, const document::Path& path,
                      const model::VersionRange& version);

}  // namespace appset::render
