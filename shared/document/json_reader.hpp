#pragma once

#include <string_view>
#include <vector>

#include "document/read.hpp"
#include "document/sieve.hpp"

namespace appset::document {

/// Appends the JSON values that stand one after another in `text`. Throws ReadError at the first fault.
void read_json_values(std::string_view text, const Limits& limits, std::vector<Document>& documents,
                      const Sieve& sieve = {});

}  // namespace appset::document
