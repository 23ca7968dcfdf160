#include "document/yaml_input.hpp"

#include <algorithm>
#include <vector>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

// Unicode sets these aside for a program's own use.
constexpr std::string_view backslash_stand_in = "\uFDD0";
constexpr std::string_view colon_stand_in = "\uFDD1";
constexpr std::string_view mark_stand_in = "\uFDD2";
constexpr std::string_view byte_order_mark = "\uFEFF";
constexpr std::string_view white_space = " \t\r\n";

bool is_in(std::string_view characters, char character) {
  return characters.find(character) != std::string_view::npos;
}

bool spells_a_stand_in(std::string_view yaml) {
  const auto lower = text::ascii_lower(yaml);
  return text::contains(yaml, backslash_stand_in) || text::contains(yaml, colon_stand_in) ||
         text::contains(yaml, mark_stand_in) || text::contains(lower, "\\ufdd") ||
         text::contains(lower, "\\u0000fdd");
}

std::string_view last_word_of(std::string_view text) {
  constexpr std::size_t longest_key = 1024;
  text.remove_prefix(text.size() - std::min(text.size(), longest_key));
  return text.substr(text.find_last_of(" \t\r\n,[]{}") + 1);
}

// A colon after a quote, an anchor, a tag or a bracket may stand between a key and its value: {"a":[1]}.
bool ends_in_plain_text(std::string_view before) {
  const auto word = last_word_of(before);
  return !word.empty() && !is_in("\"'", word.back()) && !is_in("*&!?\"'", word.front());
}

// The offsets of the characters that must be swapped wherever they are.
std::vector<std::size_t> disputed_in(std::string_view yaml) {
  std::vector<std::size_t> offsets;
  const auto is_before = [&](std::size_t at, std::string_view characters) {
    return at + 1 < yaml.size() && is_in(characters, yaml[at + 1]);
  };
  constexpr auto none = std::string_view::npos;
  for (auto at = yaml.find('\\'); at != none; at = yaml.find('\\', at + 2)) {
    if (is_before(at, "'/")) offsets.push_back(at);
  }
  for (auto at = yaml.find(':'); at != none; at = yaml.find(':', at + 1)) {
    if (is_before(at, ",]}") && ends_in_plain_text(yaml.substr(0, at))) offsets.push_back(at);
  }
  for (auto at = yaml.find(byte_order_mark); at != none; at = yaml.find(byte_order_mark, at + 1))
    offsets.push_back(at);
  std::ranges::sort(offsets);
  return offsets;
}

}  // namespace

YamlInput::YamlInput(std::string_view original) : original_(original.empty() ? "" : original) {
  if (original_.starts_with(byte_order_mark)) original_.remove_prefix(byte_order_mark.size());
  const auto offsets = disputed_in(original_);
  if (offsets.empty() || spells_a_stand_in(original_)) return;
  has_stand_ins_ = true;
  std::size_t done = 0;
  for (const auto at : offsets) {
    changed_.append(original_.substr(done, at - done));
    changed_.append(original_[at] == ':'    ? colon_stand_in
                    : original_[at] == '\\' ? backslash_stand_in
                                            : mark_stand_in);
    done = at + text::first_rune(original_.substr(at)).size;
  }
  changed_.append(original_.substr(done));
}

std::string YamlInput::restored(std::string_view scalar, bool double_quoted) {
  auto result = text::replace_all(scalar, colon_stand_in, ":");
  result = text::replace_all(result, mark_stand_in, byte_order_mark);
  return text::replace_all(result, backslash_stand_in, double_quoted ? "" : "\\");
}

bool YamlInput::has_escaped_slash(std::string_view double_quoted) const {
  return has_stand_ins_ && text::contains(double_quoted, std::string(backslash_stand_in) + '/');
}

bool YamlInput::extend_tag(std::size_t index) {
  const auto begin = offset_of(index);
  if (begin == text().size() || !is_in(",[]", text()[begin])) return false;
  // An anchor may follow the tag, and ends where libyaml ends it.
  if (last_word_of(text().substr(0, begin)).starts_with('&')) return false;
  // Kubernetes knows no tag with one of these characters in it, so the tag's name does not matter.
  auto& yaml = edit();
  for (auto at = begin; at < yaml.size() && !is_in(white_space, yaml[at]); ++at) {
    if (is_in(",[]!", yaml[at])) yaml[at] = '_';
  }
  return true;
}

bool YamlInput::extend_scalar(std::size_t index) {
  const auto at = offset_of(index);
  if (!text().substr(at).starts_with(':') || spells_a_stand_in(original_)) return false;
  edit().replace(at, 1, colon_stand_in);
  has_stand_ins_ = true;
  return true;
}

std::size_t YamlInput::offset_of(std::size_t index) {
  if (index < index_) index_ = offset_ = 0;
  for (; index_ < index && offset_ < text().size(); ++index_) {
    offset_ += text::first_rune(text().substr(offset_)).size;
  }
  return offset_;
}

std::string& YamlInput::edit() {
  if (changed_.empty()) changed_ = original_;
  return changed_;
}

}  // namespace appset::document
