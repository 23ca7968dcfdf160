#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/path.hpp"

// The parts of an Application that the rules name in Rule::depends_on. Each distinct one has an index.
namespace appset::rules {

struct Dependency {
  explicit Dependency(std::string_view written);

  document::Path path;
  bool keys_only;

  friend bool operator==(const Dependency&, const Dependency&) = default;
};

using Dependencies = std::bitset<64>;

/// For the rule at an index of `all_rules`.
std::span<const std::size_t> dependencies_of(std::size_t rule);

/// Numbers the values that each dependency takes in a run of Applications, which must outlive it. Equal
/// numbers mean equal values, and the first Application's have 0.
class DependencyValues {
 public:
  static constexpr std::uint8_t unnumbered = UINT8_MAX;

  explicit DependencyValues(const document::Value& first) : first_(first) {}

  void advance(const document::Value& application);
  /// In the last Application.
  std::uint8_t number_of(std::size_t dependency) const { return numbers_.at(dependency); }
  /// Those that have differed from the first's in any Application so far.
  const Dependencies& varying() const { return varying_; }

  struct Field;

 private:
  struct Numbered {
    const document::Value* value;
    std::uint8_t number;
  };
  struct Seen {
    std::unordered_map<std::size_t, Numbered> by_hash;
    std::size_t misses_in_a_row = 0;
  };

  void remember_first(const Field& field, const document::Value* value);
  void compare(const Field& field, const document::Value* value);
  std::uint8_t number_for(std::size_t dependency, const document::Value* value);

  const document::Value& first_;
  std::vector<const document::Value*> first_values_;  ///< For each field. Filled at the second Application.
  std::array<std::uint8_t, Dependencies().size()> numbers_{};
  Dependencies varying_;
  std::unordered_map<std::size_t, Seen> seen_;  ///< By dependency.
};

}  // namespace appset::rules
