#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "render/result.hpp"
#include "rules/engine/dependencies.hpp"

namespace appset::rules {

/// One generator's Applications, in groups whose members are known to agree in something. Those of different
/// groups may agree too. At first all are in one.
class Groups {
 public:
  /// For each dependency, the Applications grouped by it.
  static std::vector<Groups> by_each(std::span<const Dependency> dependencies,
                                     std::span<const render::Application> applications);

  /// Some may have no member.
  std::size_t count() const { return count_; }
  /// The group of the Application at an index.
  std::size_t of(std::size_t index) const { return numbers_.empty() ? 0 : numbers_[index]; }

  /// Whether there are as many as Applications. They are then split no further, and tell nothing.
  bool is_useless() const { return !numbers_.empty() && count_ >= numbers_.size(); }

  /// Keeps together only those that are together in `other` too.
  void split_by(const Groups& other);

 private:
  void split_by_texts(const Dependency& dependency, std::span<const render::Application> applications);
  void split_by_objects(const Dependency& dependency, std::span<const render::Application> applications);

  std::vector<std::uint32_t> numbers_;  ///< Empty while all are in one.
  std::size_t count_ = 1;
};

}  // namespace appset::rules
