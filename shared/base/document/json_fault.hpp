#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace appset::document {

struct JsonFault {
  std::size_t offset;
  std::string cause;
};

/// The first fault of syntax in the JSON value that `text` starts with, in words that say what is missing.
std::optional<JsonFault> find_json_fault(std::string_view text);

}  // namespace appset::document
