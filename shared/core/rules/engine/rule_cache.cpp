#include "rules/engine/rule_cache.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "rules/engine/scope.hpp"
#include "rules/engine/table.hpp"

namespace appset::rules {
namespace {

constexpr std::size_t most_entries = 4096;

std::size_t index_of(const Rule& rule) {
  static const auto* const first = all_rules().data();
  return static_cast<std::size_t>(&rule - first);
}

}  // namespace

std::span<const Rule* const> RuleCache::advance(const render::Application& application) {
  current_ = &application;
  // Each generator may have a template of its own, to which problems are traced.
  if (!first_ || first_->generator_index != application.generator_index ||
      first_->generator_kind != application.generator_kind) {
    first_ = &application;
    values_.emplace(application.object);
    chosen_for_.reset();
    first_causes_.assign(all_rules().size(), {});
    later_.clear();
    return rules_for(model::Role::application, /*is_generated=*/true);
  }
  values_->advance(application.object);
  if (chosen_for_ != values_->varying()) choose_rules();
  return rules_;
}

void RuleCache::choose_rules() {
  chosen_for_ = values_->varying();
  rules_.clear();
  for (const auto* rule : rules_for(model::Role::application, /*is_generated=*/true)) {
    const auto dependencies = dependencies_of(index_of(*rule));
    const auto varies = [&](std::size_t dependency) { return chosen_for_->test(dependency); };
    if (dependencies.empty() || std::ranges::any_of(dependencies, varies) ||
        !first_causes_[index_of(*rule)].empty())
      rules_.push_back(rule);
  }
}

// The number of each dependency's value in one byte, after the rule's index. It is 0 if all are the first's.
std::optional<std::uint64_t> RuleCache::key_for(const Rule& rule) const {
  static_assert(std::tuple_size_v<decltype(rule.depends_on)> <= 6);
  const auto dependencies = dependencies_of(index_of(rule));
  if (dependencies.empty()) return std::nullopt;
  std::uint64_t key = 0;
  for (const auto dependency : dependencies) {
    const auto number = values_->number_of(dependency);
    if (number == DependencyValues::unnumbered) return std::nullopt;
    key = key << CHAR_BIT | number;
  }
  return key == 0 ? 0 : key | std::uint64_t{index_of(rule)} << (6 * CHAR_BIT);
}

const RuleCache::Causes* RuleCache::find(const Rule& rule) const {
  const auto key = key_for(rule);
  if (current_ == first_ || !key) return nullptr;
  // Under another patch, the same problem may have been written in another place.
  const auto if_valid = [&](const Causes& causes, const document::Value* patch) {
    return causes.empty() || patch == current_->patch.get() ? &causes : nullptr;
  };
  if (*key == 0) return if_valid(first_causes_[index_of(rule)], first_->patch.get());
  const auto found = later_.find(*key);
  return found == later_.end() ? nullptr : if_valid(found->second.causes, found->second.patch);
}

void RuleCache::store(const Rule& rule, Causes causes) {
  if (current_ == first_) {
    first_causes_[index_of(rule)] = std::move(causes);
  } else if (const auto key = key_for(rule); key && *key != 0 && later_.size() < most_entries) {
    later_.try_emplace(*key, std::move(causes), current_->patch.get());
  }
}

}  // namespace appset::rules
