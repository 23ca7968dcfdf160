#pragma once

#include <span>
#include <string_view>

#include "model/object.hpp"
#include "plugin/console.hpp"
#include "plugin/review/fixer.hpp"
#include "plugin/review/review.hpp"

namespace appset::plugin {

/// The fixer's changes as one patch, less those that would show a Secret among the `unmended` manifests.
void print_patches(const Console& console, const Fixer& fixer, std::span<const model::Manifest> unmended);

/// Tells what was done to each file, and why findings that are `left` could not be mended.
void tell_fixes(const Console& console, const Fixer& fixer, const Review& left, std::string_view verb);

}  // namespace appset::plugin
