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

  /// Moves on to the next Application, which must outlive the cache. Returns the rules that may find
  /// something in it, in the order of `all_rules`.
  std::span<const Rule* const> advance(const render::Application& application);
  /// Null if the rule has to run on the current Application.
  const Causes* find(const Rule& rule) const;
  void store(const Rule& rule, Causes causes);

 private:
  struct Entry {
    Causes causes;
    const document::Value* patch;
  };

  std::optional<std::uint64_t> key_for(const Rule& rule) const;
  void choose_rules();

  const render::Application* first_ = nullptr;
  const render::Application* current_ = nullptr;
  std::optional<DependencyValues> values_;
  std::vector<const Rule*> rules_;
  std::optional<Dependencies> chosen_for_;  ///< What varied when `rules_` were chosen.
  std::vector<Causes> first_causes_;        ///< For each rule of `all_rules`.
  std::unordered_map<std::uint64_t, Entry> later_;
};

}  // namespace appset::rules
