#include "text/strings.hpp"

#include <fmt/format.h>

namespace appset::text {
namespace {

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view characters) {
  const auto is_trimmed = [&](char letter) {
    return std::ranges::find(characters, letter) != characters.end();
  };
  while (!text.empty() && is_trimmed(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_trimmed(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(4);
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_items(std::string_view text, char separator) {
  auto items = split(text, separator);
  for (auto& item : items) item = trim(item);
  std::erase(items, std::string_view{});
  return items;
}

std::string ascii_lower(std::string_view text) {
  std::string result(text);
  for (auto& letter : result) letter = lower(letter);
  return result;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower, lower);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string listed(const std::vector<std::string>& words, std::string_view conjunction, std::size_t most) {
  if (words.size() < 2) return words.empty() ? "" : words.front();
  const auto leading = std::min(most, words.size() - 1);
  const auto last = words.size() > most ? fmt::format("{} more", words.size() - most) : words.back();
  const auto leading_end = words.begin() + static_cast<std::ptrdiff_t>(leading);
  return fmt::format("{} {} {}", fmt::join(words.begin(), leading_end, ", "), conjunction, last);
}

}  // namespace appset::text
