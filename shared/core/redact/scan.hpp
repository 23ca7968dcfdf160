#pragma once

#include <string_view>

#include "redact/ranges.hpp"

// Where credentials stand in text of any kind: a message, a script, a template, YAML that does not parse.
// Each takes linear time. The places may overlap, and may hold placeholders: see `literal_parts`.
namespace appset::redact {

/// The logins of URLs and of `user:password@host:path`.
Ranges scan_logins(std::string_view text);

/// `password=x`, `password: x`, `"password":"x"` and Go's `map[password:x]`. Without `nested`, it leaves
/// maps, lists, aliases and pairs of `name` and `value` to a caller that has parsed the text.
Ranges scan_assignments(std::string_view text, bool nested);

/// Whether it is too short and plain for `scan` to find anything, as most values are.
bool is_short_word(std::string_view text);

/// What both scans above find, and also tokens and private keys that are recognisable by their format.
Ranges scan(std::string_view text, bool nested = true);

}  // namespace appset::redact
