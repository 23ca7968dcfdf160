#include "document/yaml_scalar.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/format.h>
#include <re2/re2.h>

#include "document/read.hpp"
#include "text/base64.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

constexpr std::size_t longest_word = 5;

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

std::optional<std::uint64_t> parse_unsigned(std::string_view digits) {
  int base = digits.starts_with('0') ? 8 : 10;
  const auto prefix = text::ascii_lower(digits.substr(0, 2));
  if (text::is_one_of(prefix, {"0x", "0o", "0b"})) {
    base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : 2;
    digits.remove_prefix(2);
  }
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
}

bool is_timestamp(std::string_view scalar) {
  static const RE2 timestamp(
      R"(\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01]))"
      R"(([Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| +\d\d?:\d\d?:\d\d?(\.\d+)?)?)");
  return RE2::FullMatch(scalar, timestamp);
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
  if (const auto large = parse_unsigned(digits)) return static_cast<double>(*large);
  static const RE2 real_number(R"([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)");
  if (!RE2::FullMatch(digits, real_number)) return std::nullopt;
  const double real = std::strtod(digits.c_str(), nullptr);
  return std::isinf(real) ? std::nullopt : std::optional<Value>(real);
}

}  // namespace

Value resolve_plain(std::string_view scalar) {
  if (scalar.size() <= longest_word) {
    if (auto word = resolve_word(scalar)) return *std::move(word);
  }
  if (auto number = resolve_number(scalar)) return *std::move(number);
  return scalar;
}

// Of the scalars that start with a small letter, only the words of `resolve_word` are no strings.
bool is_surely_string(std::string_view scalar) {
  if (scalar.empty() || scalar.front() < 'a' || scalar.front() > 'z') return false;
  return scalar.size() > longest_word || !text::contains("fnoty", scalar.substr(0, 1));
}

Value resolve_tagged(std::string_view scalar, std::string_view tag, Position position) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  const auto type = tag.starts_with(standard) ? tag.substr(standard.size()) : "";
  if (type == "binary") {
    const auto bytes = text::base64_decode(scalar);
    if (!bytes) throw ReadError(position, "a !!binary value is not base64");
    return text::to_valid_utf8(*bytes);
  }
  if (!text::is_one_of(type, {"null", "bool", "int", "float", "timestamp"})) return scalar;
  auto value = resolve_plain(scalar);
  if (type == "float" && value.is_number() && !is_beyond_int64(scalar)) return *value.number();
  const bool fits = (type == "null" && value.is_null()) || (type == "bool" && value.is_bool()) ||
                    (type == "int" && (value.type() == Value::Type::integer || is_beyond_int64(scalar))) ||
                    (type == "timestamp" && is_timestamp(scalar));
  if (!fits) throw ReadError(position, fmt::format("the value does not fit its tag {}", text::quote(tag)));
  return value;
}

bool is_beyond_int64(std::string_view scalar) {
  const auto number = parse_unsigned(text::replace_all(scalar, "_", "")).value_or(0);
  return !scalar.starts_with('_') && number > std::uint64_t{std::numeric_limits<std::int64_t>::max()};
}

bool reads_as_another_type(std::string_view text) {
  if (!resolve_plain(text).is_string()) return true;
  if (!text::contains("+-0123456789", text.substr(0, 1))) return false;
  static const RE2 base_60(R"([-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)");
  return RE2::FullMatch(text, base_60) || is_timestamp(text);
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
