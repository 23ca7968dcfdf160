#pragma once

#include <string>

#include "document/path.hpp"
#include "gotemplate/error.hpp"

namespace appset::rules {

/// One read of a parameter, in a template whose generator is unknown.
struct Use {
  const document::Value& value;
  document::Path field;
  gotemplate::Extent extent;
  std::string name;  ///< Dotted, up to the first part that the generator does not give.
  bool given;
  bool is_map;
  /// Whether every row meets it, and nothing allows for its absence.
  bool certain;
};

}  // namespace appset::rules
