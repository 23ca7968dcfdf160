#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "render/result.hpp"
#include "rules/engine/groups.hpp"
#include "rules/engine/rule.hpp"

namespace appset::rules {

/// Keeps what each rule found in one generator's Applications. That holds for the others that agree in all
/// that the rule depends on.
class RuleCache {
 public:
  /// Indexes of a FindingCollector's causes.
  using Causes = std::vector<std::size_t>;

  struct Result {
    Causes causes;
    const document::Value* patch = nullptr;
  };

  /// One check, with its results so far.
  struct Entry {
    const ApplicationCheck* check;
    Groups groups{};
    /// For each group. Empty if the check has to run on every Application.
    std::vector<std::optional<Result>> results{};
    std::size_t clean_groups = 0;
  };

  /// They must outlive the cache. There is at least one.
  explicit RuleCache(std::span<const render::Application> applications);

  /// The checks that may still find something, in their order. Valid until the next call.
  std::span<Entry> open_checks();
  /// Null if the check has to run on the Application at that index.
  const Causes* find(const Entry& entry, std::size_t index) const;
  void store(Entry& entry, std::size_t index, Causes causes);

 private:
  std::span<const render::Application> applications_;
  std::vector<Entry> entries_;
  bool has_clean_entry_ = false;  ///< One that found nothing in any group.
};

}  // namespace appset::rules
