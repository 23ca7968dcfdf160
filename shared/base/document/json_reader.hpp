#pragma once

#include <string_view>
#include <vector>

#include "document/field_mask.hpp"
#include "document/read.hpp"

namespace appset::document {

/// Appends the JSON values that stand one after another in `text`. Throws ReadError at the first fault.
void read_json_values(std::string_view text, const Limits& limits, std::vector<Document>& documents,
                      const FieldMask& field_mask = {});

/// Whether a backslash escapes the character at `at`, which must lie past the quote that opens its string.
inline bool is_escaped(std::string_view json, std::size_t at) {
  return json[at - 1] == '\\' && (at - json.find_last_not_of('\\', at - 1)) % 2 == 0;
}

}  // namespace appset::document
