#pragma once

#include <cstddef>
#include <string_view>

// The items of `appset-guard.io/allow-delete`, as both its rule and the deletion guard see them.
namespace appset::rules {

/// Each glob is tried on every Application, so any beyond this many are ignored. docs/reference/limits.md
/// states this for users.
inline constexpr std::size_t most_approval_globs = 16;
/// A namespace, a slash and a name.
inline constexpr std::size_t longest_approval_item = 63 + 1 + 253;

inline bool is_approval_glob(std::string_view item) {
  return item.find_first_of("*?[") != std::string_view::npos;
}

}  // namespace appset::rules
