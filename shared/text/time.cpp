#include "text/time.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/numbers.hpp"

namespace appset::text {
namespace {

using namespace std::chrono;

// In a shape, 9 stands for any digit.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char given, char wanted) {
    return wanted == '9' ? given >= '0' && given <= '9' : given == wanted;
  });
}

int number_at(std::string_view text, std::size_t at, std::size_t digits = 2) {
  return static_cast<int>(parse_decimal(text.substr(at, digits)).value_or(0));
}

std::optional<minutes> parse_zone(std::string_view zone) {
  if (zone == "Z") return minutes{0};
  if (!has_shape(zone, "+99:99") && !has_shape(zone, "-99:99")) return std::nullopt;
  if (number_at(zone, 1) > 24 || number_at(zone, 4) > 60) return std::nullopt;
  const auto offset = hours{number_at(zone, 1)} + minutes{number_at(zone, 4)};
  return zone.front() == '-' ? -offset : offset;
}

}  // namespace

std::optional<Time> parse_time(std::string_view text) {
  constexpr std::string_view shape = "9999-99-99T99:99:99";
  if (!has_shape(text.substr(0, shape.size()), shape)) return std::nullopt;
  auto rest = text.substr(shape.size());
  if (has_shape(rest.substr(0, 2), ".9")) {
    rest.remove_prefix(std::min(rest.find_first_not_of("0123456789", 1), rest.size()));
  }
  const auto zone = parse_zone(rest);
  const auto date = year{number_at(text, 0, 4)} / number_at(text, 5) / number_at(text, 8);
  const hours hour{number_at(text, 11)};
  const minutes minute{number_at(text, 14)};
  const seconds second{number_at(text, 17)};
  if (!zone || !date.ok() || hour > 23h || minute > 59min || second > 59s) return std::nullopt;
  return sys_days{date} + hour + minute + second - *zone;
}

std::string format_time(Time time) {
  const auto day = floor<days>(time);
  const year_month_day date{day};
  const hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count());
}

}  // namespace appset::text
