#include "sync/quantity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace appset::sync {
namespace {

using Suffix = std::pair<std::string_view, double>;

// clang-format off
constexpr auto suffixes = std::to_array<Suffix>({
    {"n", 1e-9}, {"u", 1e-6}, {"m", 1e-3}, {"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}, {"P", 1e15},
    {"E", 1e18}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}});
// clang-format on

std::optional<double> amount_of(const document::Value& quantity) {
  if (quantity.is_number()) return quantity.number();
  const std::string text(quantity.text());
  char* rest = nullptr;
  // Not from_chars, which reads a double only in the newest libc++.
  const double number = std::strtod(text.c_str(), &rest);
  const auto* suffix = std::ranges::find(suffixes, std::string_view(rest), &Suffix::first);
  if (rest == text.c_str() || suffix == suffixes.end()) return std::nullopt;
  return number * suffix->second;
}

}  // namespace

std::partial_ordering compare_quantities(const document::Value& left, const document::Value& right) {
  const auto one = amount_of(left);
  const auto other = amount_of(right);
  if (!one || !other) return std::partial_ordering::unordered;
  constexpr double rounding = 1e-14;
  if (std::abs(*one - *other) <= rounding * std::abs(*one)) return std::partial_ordering::equivalent;
  return *one <=> *other;
}

}  // namespace appset::sync
