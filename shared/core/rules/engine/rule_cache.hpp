#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "render/result.hpp"
#include "rules/engine/dependencies.hpp"
#include "rules/engine/rule.hpp"

namespace appset::rules {

/// Keeps what each rule found in a generator's Applications. That holds for later ones that agree with one of
/// them in all that the rule depends on.
class RuleCache {
 public:
  /// Indexes of a FindingCollector's causes.
  using Causes = std::vector<std::size_t>;

  struct Result {
    Causes causes;
    const document::Value* patch = nullptr;
  };

  /// One rule, with its results so far.
  struct Entry {
    const Rule* rule;
    std::span<const std::size_t> dependencies;
    Result first{};
    std::unordered_map<std::uint64_t, Result> later{};
  };

  /// Moves on to the next Application, which must outlive the cache. Returns the rules that may find
  /// something in it, in the order of `all_rules`.
  std::span<Entry* const> advance(const render::Application& application);
  /// Null if the rule has to run on the current Application.
  const Causes* find(const Entry& entry) const;
  void store(Entry& entry, Causes causes) const;

 private:
  void start_from(const render::Application& application);
  void choose_rules();
  std::optional<std::uint64_t> key_for(const Entry& entry) const;

  const render::Application* first_ = nullptr;
  const render::Application* current_ = nullptr;
  std::optional<DependencyValues> values_;
  std::vector<Entry> entries_;
  std::vector<Entry*> chosen_;
  std::optional<Dependencies> chosen_for_;  ///< What varied when they were chosen.
};

}  // namespace appset::rules
