#pragma once

#include <span>

#include "rules/engine/rule.hpp"

namespace appset::rules {

/// The rules whose scope takes in an object, in the order of `all_rules`. A set's template counts as
/// generated.
std::span<const Rule* const> rules_for(model::Role role, bool is_generated);

}  // namespace appset::rules
