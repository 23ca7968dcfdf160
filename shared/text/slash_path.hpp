#pragma once

#include <string>
#include <string_view>

namespace appset::text {

/// As Go's path.Clean: the shortest path that means the same, going by its text alone.
std::string clean_path(std::string_view path);

}  // namespace appset::text
