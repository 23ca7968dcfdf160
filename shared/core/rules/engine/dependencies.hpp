#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "rules/engine/rule.hpp"

// The parts of an Application that the rules name in Rule::depends_on.
namespace appset::rules {

struct Dependency {
  explicit Dependency(std::string_view written);

  document::Path path;
  bool keys_only;

  friend bool operator==(const Dependency&, const Dependency&) = default;
};

/// Each distinct one.
std::span<const Dependency> all_dependencies();

/// A rule, or one of its parts.
struct ApplicationCheck {
  const Rule* rule;
  Check check;
  std::vector<std::size_t> dependencies{};  ///< Indexes into `all_dependencies`.
};

/// All that runs on a set's Applications, in the order of `all_rules`.
std::span<const ApplicationCheck> application_checks();

}  // namespace appset::rules
