#pragma once

#include <span>

#include "files/manifests.hpp"
#include "plugin/console.hpp"

namespace appset::plugin {

/// Counts the skipped files by reason, and names each that looks like a manifest but cannot be read.
void tell_skipped(const Console& console, std::span<const files::SkippedFile> skipped);

}  // namespace appset::plugin
