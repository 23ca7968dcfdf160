#include "model/glob.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <re2/re2.h>

#include "text/strings.hpp"

namespace appset::model {
namespace {

// A plain search can take time in the product of the two lengths, so longer input goes to RE2, which is
// linear.
constexpr std::size_t longest_searched = 256;

constexpr auto is_special = [](char letter) {
  return letter == '*' || letter == '?' || letter == '[' || letter == '{' || letter == '\\';
};

std::string character_class(std::string_view inside) {
  const bool negated = inside.starts_with('!');
  const auto members = RE2::QuoteMeta(inside.substr(negated ? 1 : 0));
  return (negated ? "[^" : "[") + text::replace_all(members, "\\-", "-") + "]";
}

std::optional<std::string> to_regex(std::string_view pattern, std::string_view separators) {
  const auto any = separators.empty() ? "." : "[^" + RE2::QuoteMeta(separators) + "]";
  std::string regex = "(?s)";
  int open_braces = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    if (pattern.substr(at, 2) == "**") {
      regex += ".*";
      ++at;
    } else if (letter == '*' || letter == '?') {
      regex += letter == '*' ? any + "*" : any;
    } else if (letter == '[') {
      const auto end = pattern.find(']', at);
      const auto inside = pattern.substr(at + 1, end - at - 1);
      if (end == std::string_view::npos || inside.empty() || inside == "!") return std::nullopt;
      regex += character_class(inside);
      at = end;
    } else if (letter == '{') {
      regex += "(?:";
      ++open_braces;
    } else if (open_braces > 0 && (letter == ',' || letter == '}')) {
      regex += letter == ',' ? '|' : ')';
      open_braces -= letter == '}' ? 1 : 0;
    } else {
      if (letter == '\\') ++at;
      regex += RE2::QuoteMeta(pattern.substr(at, 1));
    }
  }
  return regex.append(static_cast<std::size_t>(open_braces), ')');
}

// For a pattern whose only wildcard is `*`. Matching each literal piece as early as possible needs no
// backtracking.
bool matches_stars(std::string_view pattern, std::string_view text, std::string_view separators) {
  while (!pattern.empty()) {
    pattern.remove_prefix(1);
    const auto piece = pattern.substr(0, pattern.find('*'));
    pattern.remove_prefix(piece.size());
    if (pattern.empty() && !text.ends_with(piece)) return false;
    const auto at = pattern.empty() ? text.size() - piece.size() : text.find(piece);
    if (at == std::string_view::npos || text.substr(0, at).find_first_of(separators) < at) return false;
    text.remove_prefix(at + piece.size());
  }
  return text.empty();
}

}  // namespace

bool matches_glob(std::string_view pattern, std::string_view text, std::string_view separators) {
  // Nearly every pattern is a name, perhaps with stars, and compiling costs more than all the rest of a
  // check.
  const std::string_view literal(pattern.begin(), std::ranges::find_if(pattern, is_special));
  if (!text.starts_with(literal)) return false;
  pattern.remove_prefix(literal.size());
  text.remove_prefix(literal.size());
  if (pattern.empty()) return text.empty();
  if (pattern == "**") return true;
  const auto ending = pattern.substr(1);
  if (pattern.starts_with('*') && separators.empty() && std::ranges::none_of(ending, is_special))
    return text.ends_with(ending);
  const bool only_stars =
      std::ranges::none_of(pattern, [](char each) { return each != '*' && is_special(each); });
  if (only_stars && !text::contains(pattern, "**") && pattern.size() <= longest_searched)
    return matches_stars(pattern, text, separators);
  const auto regex = to_regex(pattern, separators);
  return regex && RE2::FullMatch(text, RE2(*regex, RE2::Quiet));
}

bool is_between_slashes(std::string_view pattern) {
  return pattern.size() >= 2 && pattern.starts_with('/') && pattern.ends_with('/');
}

bool matches_glob_or_regex(std::string_view pattern, std::string_view text) {
  if (!is_between_slashes(pattern)) return matches_glob(pattern, text);
  return RE2::PartialMatch(text, RE2(pattern.substr(1, pattern.size() - 2), RE2::Quiet));
}

bool is_glob(std::string_view pattern) {
  const auto regex = to_regex(pattern, {});
  return regex && RE2(*regex, RE2::Quiet).ok();
}

bool is_glob_or_regex(std::string_view pattern) {
  return is_between_slashes(pattern) ? RE2(pattern.substr(1, pattern.size() - 2), RE2::Quiet).ok()
                                     : is_glob(pattern);
}

}  // namespace appset::model
