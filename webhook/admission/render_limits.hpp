#pragma once

#include <cstddef>

#include "render/render.hpp"

namespace appset::webhook {

/// Tighter than the plugin's. They stop a set that is too large before it has spent its review's budget, so
/// that the rules can still judge its text. docs/reference/limits.md states them for users.
inline constexpr render::Limits render_limits{.templates = {.steps = 5'000'000,
                                                            .output_bytes = std::size_t{24} << 20,
                                                            .allocated_bytes = std::size_t{16} << 20},
                                              .rows = 20'000,
                                              .row_bytes = std::size_t{32} << 20,
                                              .application_bytes = std::size_t{64} << 20};

}  // namespace appset::webhook
