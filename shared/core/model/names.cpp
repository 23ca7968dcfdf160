#include "model/names.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <fmt/format.h>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::model {
namespace {

constexpr bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

constexpr bool is_alphanumeric(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || is_capital(letter);
}

struct Grammar {
  constexpr Grammar(std::size_t most_characters, bool capitals, std::string_view punctuation)
      : longest(most_characters) {
    for (char letter = '0'; letter <= 'z'; ++letter)
      allowed.at(static_cast<std::size_t>(letter)) =
          is_alphanumeric(letter) && (capitals || !is_capital(letter));
    for (const char letter : punctuation) allowed.at(static_cast<std::size_t>(letter)) = true;
  }

  std::size_t longest;
  std::array<bool, UCHAR_MAX + 1> allowed{};
};

constexpr Grammar subdomain{253, false, "-."};
constexpr Grammar dns_label{63, false, "-"};
constexpr Grammar word{63, true, "-_."};

std::optional<std::string> fault(std::string_view name, const Grammar& grammar) {
  if (name.empty()) return "is empty";
  const std::string_view rest(
      std::ranges::find_if_not(name, [&](unsigned char byte) { return grammar.allowed[byte]; }), name.end());
  if (!rest.empty() && is_capital(rest.front())) return "has a capital letter";
  if (!rest.empty()) return "holds " + text::quote(rest.substr(0, text::first_rune(rest).size));
  if (name.size() > grammar.longest) return fmt::format("is longer than {} characters", grammar.longest);
  if (!is_alphanumeric(name.front())) return "does not start with a letter or digit";
  if (!is_alphanumeric(name.back())) return "does not end with a letter or digit";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> name_fault(std::string_view name) {
  if (auto reason = fault(name, subdomain)) return reason;
  if (!text::contains(name, ".")) return std::nullopt;
  for (const std::string_view pair : {"..", ".-", "-."}) {
    if (text::contains(name, pair)) return "holds " + text::quote(pair);
  }
  return std::nullopt;
}

std::optional<std::string> namespace_fault(std::string_view name) {
  return fault(name, dns_label);
}

std::optional<std::string> key_fault(std::string_view key) {
  const auto slash = key.find('/');
  if (slash == std::string_view::npos) return fault(key, word);
  if (const auto reason = name_fault(key.substr(0, slash))) return "has a prefix that " + *reason;
  if (const auto reason = fault(key.substr(slash + 1), word))
    return "has a name after its slash that " + *reason;
  return std::nullopt;
}

std::optional<std::string> label_value_fault(std::string_view value) {
  return value.empty() ? std::nullopt : fault(value, word);
}

}  // namespace appset::model
