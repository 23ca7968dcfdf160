#include "text/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "text/strings.hpp"

namespace appset::text {
namespace {

bool is_separator(char letter) {
  return letter == '-' || letter == '_' || letter == ' ';
}

std::size_t letter_count(std::string_view word) {
  return word.size() - static_cast<std::size_t>(std::ranges::count_if(word, is_separator));
}

std::string letters_of(std::string_view word) {
  auto letters = ascii_lower(word);
  std::erase_if(letters, is_separator);
  return letters;
}

// Optimal string alignment distance, three rows at a time. Nothing if it is over `most`.
std::optional<std::size_t> distance(std::string_view left, std::string_view right, std::size_t most) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto previous = row;
  auto older = row;
  for (std::size_t i = 1; i <= left.size(); ++i) {
    std::swap(older, previous);
    std::swap(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const std::size_t change = left[i - 1] == right[j - 1] ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      const bool swapped = i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    if (std::ranges::min(row) > most) return std::nullopt;
  }
  return row.back() <= most ? std::optional(row.back()) : std::nullopt;
}

}  // namespace

std::optional<std::size_t> typo_count(std::string_view written, std::string_view meant) {
  constexpr std::size_t longest_name = 320;
  if (written.size() > longest_name || meant.size() > longest_name) return std::nullopt;
  const auto [shorter, longer] = std::minmax({letter_count(written), letter_count(meant)});
  const auto allowed = std::min<std::size_t>((longer + 2) / 5, 3);
  if (longer - shorter > allowed) return std::nullopt;
  return distance(letters_of(written), letters_of(meant), allowed);
}

}  // namespace appset::text
