#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace appset::text {

inline constexpr std::string_view ascii_space = " \t\n\v\f\r";

std::string_view trim(std::string_view text, std::string_view characters = ascii_space);

/// Keeps empty parts, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The trimmed parts that are not empty.
std::vector<std::string_view> split_items(std::string_view text, char separator);

std::string ascii_lower(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <std::ranges::input_range Words = std::initializer_list<std::string_view>>
bool is_one_of(std::string_view word, const Words& words) {
  return std::ranges::find(words, word) != std::ranges::end(words);
}

/// For a hash table of strings that is searched with views.
struct StringHash : std::hash<std::string_view> {
  using is_transparent = void;
};

/// "1 file", "2 files". Give `plural` where adding an s is wrong.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// "a, b or c". Past `most` words the rest are only counted: "a, b and 7 more".
std::string listed(const std::vector<std::string>& words, std::string_view conjunction = "and",
                   std::size_t most = std::string::npos);

}  // namespace appset::text
