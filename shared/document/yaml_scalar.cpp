#include "document/yaml_scalar.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/format.h>
#include <re2/re2.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::document {
namespace {

std::optional<Value> resolve_word(std::string_view word) {
  using text::is_one_of;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (is_one_of(word, {"", "~", "null", "Null", "NULL"})) return Value();
  if (is_one_of(word, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"})) return true;
  if (is_one_of(word, {"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"}))
    return false;
  if (is_one_of(word, {".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"})) return infinity;
  if (is_one_of(word, {"-.inf", "-.Inf", "-.INF"})) return -infinity;
  if (is_one_of(word, {".nan", ".NaN", ".NAN"})) return std::numeric_limits<double>::quiet_NaN();
  return std::nullopt;
}

std::optional<Value> resolve_number(std::string_view scalar) {
  if (!text::contains("+-.0123456789", scalar.substr(0, 1))) return std::nullopt;
  // After a leading point, an underscore counts as nothing only between two digits.
  static const RE2 stray_underscore(R"(\D_|_\D|_$)");
  if (scalar.starts_with('.') && RE2::PartialMatch(scalar, stray_underscore)) return std::nullopt;
  std::string digits(scalar);
  std::erase(digits, '_');
  // The sign of a binary number may also follow its prefix.
  if (digits.starts_with("0b-") || digits.starts_with("0b+"))
    digits.replace(0, 3, digits.substr(2, 1) + "0b");
  if (const auto whole = text::parse_prefixed(digits)) return *whole;
  static const RE2 real_or_unsigned(R"([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0[xX][[:xdigit:]]{16})");
  if (!RE2::FullMatch(digits, real_or_unsigned)) return std::nullopt;
  const double real = std::strtod(digits.c_str(), nullptr);
  return std::isinf(real) ? std::nullopt : std::optional<Value>(real);
}

}  // namespace

Value resolve_plain(std::string_view scalar) {
  constexpr std::size_t longest_word = 5;
  if (scalar.size() <= longest_word) {
    if (auto word = resolve_word(scalar)) return *std::move(word);
  }
  if (auto number = resolve_number(scalar)) return *std::move(number);
  return scalar;
}

bool reads_as_another_type(std::string_view text) {
  if (!resolve_plain(text).is_string()) return true;
  if (!text::contains("+-0123456789", text.substr(0, 1))) return false;
  static const RE2 base_60(R"([-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)");
  static const RE2 timestamp(
      R"(\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01]))"
      R"(([Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| +\d\d?:\d\d?:\d\d?(\.\d+)?)?)");
  return RE2::FullMatch(text, base_60) || RE2::FullMatch(text, timestamp);
}

std::string key_text(const Value& scalar) {
  switch (scalar.type()) {
    case Value::Type::boolean: return scalar.is_true() ? "true" : "false";
    case Value::Type::integer: return std::to_string(*scalar.integer());
    case Value::Type::real: break;
    default: return std::string(scalar.text());
  }
  // Kubernetes writes a real key with the digits of a 32-bit float.
  const double real = *scalar.number();
  if (std::isnan(real)) return ".nan";
  if (std::abs(real) > std::numeric_limits<float>::max()) return real > 0 ? ".inf" : "-.inf";
  return text::format_general(std::strtod(fmt::format("{}", static_cast<float>(real)).c_str(), nullptr));
}

}  // namespace appset::document
