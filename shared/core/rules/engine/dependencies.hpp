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
#include "rules/engine/rule.hpp"

// The parts of an Application that the rules name in Rule::depends_on. Each distinct one has an index.
namespace appset::rules {

struct Dependency {
  explicit Dependency(std::string_view written);

  document::Path path;
  bool keys_only;

  friend bool operator==(const Dependency&, const Dependency&) = default;
};

using Dependencies = std::bitset<64>;

/// For a rule of `all_rules`.
std::span<const std::size_t> dependencies_of(const Rule& rule);

/// Numbers the values that each dependency takes in a run of Applications, which must outlive it. Equal
/// numbers mean equal values, and the first Application's have 0.
class DependencyValues {
 public:
  static constexpr std::uint8_t unnumbered = UINT8_MAX;

  explicit DependencyValues(const document::Value& first) : first_{.value = &first} {}

  void advance(const document::Value& application);
  /// In the last Application.
  std::uint8_t number_of(std::size_t dependency) const { return numbers_.at(dependency); }
  /// Those that have differed from the first's in any Application so far.
  const Dependencies& varying() const { return varying_; }

  struct Field;

 private:
  /// The first Application's value at a Field.
  struct First {
    const Field* field = nullptr;
    const document::Value* value = nullptr;
    std::vector<First> children{};  ///< For each of the Field's.
    /// For each member of the value, the child that it is, or null.
    std::vector<const First*> by_position{};
  };
  struct Numbered {
    const document::Value* value;
    std::uint8_t number;
  };
  struct Seen {
    std::unordered_map<std::size_t, Numbered> by_hash;
    std::size_t misses_in_a_row = 0;
  };

  static First first_at(const Field& field, const document::Value* value);
  void compare(const First& first, const document::Value* value);
  std::uint8_t number_for(std::size_t dependency, const document::Value* value);

  First first_;  ///< Completed at the second Application, since many generators give only one.
  std::array<std::uint8_t, Dependencies().size()> numbers_{};
  Dependencies varying_;
  std::vector<Seen> seen_;  ///< For each dependency.
};

}  // namespace appset::rules
