#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "render/sources.hpp"

namespace appset::git {

using TreePtr = std::shared_ptr<const render::GitTree>;

/// What git makes of a path on disk. A directory's path ends in a slash.
enum class Tracking { kept, ignored, submodule };
using TrackingOf = std::function<Tracking(const std::string& path)>;

/// A directory as git would hold it, so without empty directories. Throws std::filesystem::filesystem_error.
TreePtr directory_tree(const std::filesystem::path& root, const TrackingOf& tracking_of = nullptr);

}  // namespace appset::git
