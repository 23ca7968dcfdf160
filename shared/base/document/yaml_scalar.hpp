#pragma once

#include <string>
#include <string_view>

#include "document/value.hpp"

namespace appset::document {

/// What an unquoted scalar means to Kubernetes' YAML 1.1 parser: `on` is true and `010` is 8.
/// `.inf` and `.nan` come back as such, though no document may hold them.
Value resolve_plain(std::string_view scalar);

/// A quick test that `resolve_plain` gives a string. It may miss some.
bool is_surely_string(std::string_view scalar);

/// What a scalar with a tag means; a tag that Kubernetes does not know leaves it a string. Throws ReadError.
Value resolve_tagged(std::string_view scalar, std::string_view tag, Position position);

/// Whether Kubernetes reads it as an integer that only 64 unsigned bits can hold. Here it becomes a real.
bool is_beyond_int64(std::string_view scalar);

/// Whether a string needs quotes to stay a string for any YAML 1.1 reader, dates and `12:30` included.
bool reads_as_another_type(std::string_view text);

/// The text that a boolean or a number has as a key.
std::string key_text(const Value& scalar);

}  // namespace appset::document
