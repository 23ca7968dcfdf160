#pragma once

#include <compare>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace appset::model {

struct Version {
  /// Stands for the last release of a series, whatever its number.
  static constexpr int last = 999;

  int major = 0;
  int minor = 0;
  int patch = 0;

  friend auto operator<=>(const Version&, const Version&) = default;
};

/// The releases that an Argo CD may be.
struct VersionRange {
  Version oldest;
  Version newest;
  std::string source{};  ///< Where it was learnt, in words that follow "from". Empty if it is only assumed.

  bool is_assumed() const { return source.empty(); }
  /// "3.1.4", "3.1", "2.14 to 3.1.4" or "3.2 or newer".
  std::string text() const;

  friend bool operator==(const VersionRange&, const VersionRange&) = default;
};

/// By the namespace of each Argo CD. The empty one stands for all.
using VersionsByNamespace = std::map<std::string, VersionRange, std::less<>>;

/// X.Y or X.Y.Z, with or without a `v` before it or a suffix such as `-rc1` after it. Nothing for a major
/// version that Argo CD has not had with ApplicationSets, which is some other program's number.
std::optional<VersionRange> parse_version(std::string_view text, std::string_view source);

/// Reads whatever VersionRange::text gives.
std::optional<VersionRange> parse_version_range(std::string_view text, std::string_view source);

/// What is followed where nothing tells.
VersionRange assumed_version();

}  // namespace appset::model
