// The input is a pattern, a space, and a text to match.

#include "model/glob.hpp"

#include <algorithm>

#include "render/generators/git_pattern.hpp"
#include "tests/fuzz/harness.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::fuzz {
namespace {

using render::GitPattern;

std::string escaped(std::string_view text) {
  std::string pattern;
  for (const char byte : text) {
    if (text::contains("*?[]{},\\", {&byte, 1})) pattern += '\\';
    pattern += byte;
  }
  return pattern;
}

void check_project_glob(const std::string& pattern, std::string_view text) {
  const bool matches = model::matches_glob(pattern, text);
  const bool within_segments = model::matches_glob(pattern, text, "/");
  const bool as_either = model::matches_glob_or_regex(pattern, text);
  // Patterns come from YAML and JSON.
  if (!is_utf8(pattern) || !is_utf8(text)) return;
  require(matches || !within_segments, "separators only narrow a glob");
  require(!matches || model::is_glob(pattern), "a malformed glob matches nothing");
  require(!as_either || model::is_glob_or_regex(pattern), "a malformed glob or expression matches nothing");
  // Empty braces leave no literal prefix, and so lead past the short cuts.
  require(model::matches_glob("{}" + pattern, text, "/") == within_segments, "the short cuts change nothing");
  require(model::matches_glob(escaped(text), text), "an escaped text matches itself");
}

void check_git_pattern(std::string_view written, std::string_view path, GitPattern::Dialect dialect) {
  const GitPattern pattern(written, dialect);
  if (!pattern.matches(path) || !is_utf8(written)) return;
  // The generators look only where these two lead them, so a mistake here would lose Applications.
  require(path.starts_with(pattern.prefix()), "a match starts with the prefix");
  if (dialect == GitPattern::Dialect::pathspec) return;
  for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    require(pattern.may_match_below(path.substr(0, slash)), "no directory above a match is passed over");
  }
}

}  // namespace

void test(std::string_view input) {
  const auto space = std::min(input.find(' '), input.size());
  const std::string pattern(input.substr(0, space));
  const auto text = input.substr(std::min(space + 1, input.size()));
  check_project_glob(pattern, text);
  for (const auto dialect :
       {GitPattern::Dialect::directories, GitPattern::Dialect::pathspec, GitPattern::Dialect::doublestar}) {
    check_git_pattern(pattern, text, dialect);
  }
}

// A pattern that has been changed seldom matches any more, unless the text follows it.
std::optional<std::string> mutate(std::string_view input, generate::Dice& dice) {
  if (!dice.one_in(4)) return std::nullopt;
  const std::string pattern(input.substr(0, input.find(' ')));
  std::string text;
  for (const char byte : pattern) {
    const bool special = text::contains("*?[]{},\\!^", {&byte, 1});
    text += special ? dice.pick({"", "", "", "a", "/", "a/b"}) : std::string_view(&byte, 1);
  }
  return pattern + " " + text;
}

}  // namespace appset::fuzz
