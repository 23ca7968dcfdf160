#pragma once

#include <span>
#include <string>
#include <string_view>

#include "files/manifests.hpp"

namespace appset::plugin {

/// What files and directories of a git checkout held at a revision: nothing, where they did not exist yet.
/// Throws files::InputError, also for a path that exists neither then nor now.
files::Manifests load_manifests_at(const std::string& revision, std::span<const std::string> paths,
                                   std::string_view fallback_namespace);

}  // namespace appset::plugin
