#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/object.hpp"
#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace appset::rules {

struct Verdict {
  /// In the order of their place in the object.
  std::vector<Finding> findings;
  /// One line for each thing that could not be judged, such as a generator that is unknown here.
  std::vector<std::string> unchecked;
};

/// Runs every rule, under the policy and the object's own `appset-guard.io/ignore`. `checkpoint` is called
/// before each Application of a set, and may throw to give up.
Verdict judge(const model::Object& object, const Context& context,
              model::Standing standing = model::Standing::whole,
              const std::function<void()>& checkpoint = {});

}  // namespace appset::rules
