#pragma once

#include <string_view>

namespace appset::model {

/// The patterns of projects and settings: `*`, `**`, `?`, `[a-z]`, `[!a]` and `{a,b}`. `*` and `?` stop at
/// any of `separators`. A malformed pattern matches nothing.
bool matches_glob(std::string_view pattern, std::string_view text, std::string_view separators = {});

/// As in lists of namespaces: a pattern between slashes is a regular expression.
bool matches_glob_or_regex(std::string_view pattern, std::string_view text);

/// Whether a pattern is well formed, for the first function or for the second.
bool is_glob(std::string_view pattern);
bool is_glob_or_regex(std::string_view pattern);

}  // namespace appset::model
