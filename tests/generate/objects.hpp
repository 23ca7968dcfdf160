#pragma once

#include <vector>

#include "document/value.hpp"
#include "tests/generate/dice.hpp"

namespace appset::generate {

/// A set, an Application, a Job, a CronJob or an annotated workload in the namespace argocd, as someone might
/// write it who makes no mistake.
document::Value plausible_object(Dice& dice);

/// A plausible object or a rule's example, most often with a few mistakes. It keeps a kind and a name.
document::Value any_object(Dice& dice);

/// A policy file's document, with any mix of defaults, severities and restrictions.
document::Value any_policy(Dice& dice);

/// The projects and clusters that plausible objects refer to.
const std::vector<document::Value>& surrounding_objects();

}  // namespace appset::generate
