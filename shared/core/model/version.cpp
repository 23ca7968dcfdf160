#include "model/version.hpp"

#include <charconv>

#include <fmt/format.h>

namespace appset::model {
namespace {

constexpr std::string_view between = " to ";
constexpr std::string_view or_newer = " or newer";
constexpr Version no_limit{Version::last, Version::last, Version::last};

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

bool take_number(std::string_view& text, int& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || text.starts_with('-') || number >= Version::last) return false;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return true;
}

std::string text_of(Version version, bool with_patch) {
  if (!with_patch) return fmt::format("{}.{}", version.major, version.minor);
  return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace

std::string VersionRange::text() const {
  if (oldest == newest) return text_of(oldest, true);
  const auto from = text_of(oldest, oldest.patch != 0);
  if (newest == no_limit) return from + std::string(or_newer);
  const auto to = text_of(newest, newest.patch != Version::last);
  return from == to ? from : fmt::format("{}{}{}", from, between, to);
}

std::optional<VersionRange> parse_version(std::string_view text, std::string_view source) {
  Version version;
  take(text, 'v');
  if (!take_number(text, version.major) || !take(text, '.') || !take_number(text, version.minor) ||
      version.major < 2 || version.major > 3)
    return std::nullopt;
  if (text.empty())
    return VersionRange{version, {version.major, version.minor, Version::last}, std::string(source)};
  if (!take(text, '.') || !take_number(text, version.patch)) return std::nullopt;
  if (!text.empty() && !take(text, '-') && !take(text, '+')) return std::nullopt;
  return VersionRange{version, version, std::string(source)};
}

std::optional<VersionRange> parse_version_range(std::string_view text, std::string_view source) {
  const auto space = text.find(' ');
  auto range = parse_version(text.substr(0, space), source);
  if (!range || space == std::string_view::npos) return range;
  const auto rest = text.substr(space);
  if (rest == or_newer) {
    range->newest = no_limit;
    return range;
  }
  const auto end = rest.starts_with(between) ? parse_version(rest.substr(between.size()), "") : std::nullopt;
  if (!end || end->newest < range->oldest) return std::nullopt;
  range->newest = end->newest;
  return range;
}

}  // namespace appset::model
