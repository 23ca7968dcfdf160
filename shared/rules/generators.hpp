#pragma once

#include <vector>

#include "document/value.hpp"

namespace appset::rules {

/// An item of some `generators` list in a set.
struct GeneratorEntry {
  const document::Value& value;
  int depth = 0;  ///< 0 in `spec.generators`, and at most 2.
  /// It is, or is inside, the second child of a matrix, so its text is a template.
  bool interpolated = false;
  /// A second child's own `selector` is not.
  bool selector_interpolated = false;

  /// The members that name a generator, leaving out a matrix or merge that is nested too deep.
  std::vector<const document::Member*> generators() const;
};

/// Whether a top-level generator brings a template of its own.
bool has_template(const GeneratorEntry& entry);

/// For each item of `spec.generators`, whether only lists give its rows, so that the set alone decides them.
std::vector<bool> made_of_lists(const std::vector<GeneratorEntry>& entries);

/// Whether a value differs from what Go takes for absent. The controller itself writes a template of empty
/// fields into each generator.
bool says_anything(const document::Value& value);

/// At every level, parents first.
std::vector<GeneratorEntry> generator_entries(const document::Value& set_spec);

}  // namespace appset::rules
