#include "rules/engine/rule_cache.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "rules/engine/scope.hpp"

namespace appset::rules {
namespace {

constexpr std::size_t most_results = 256;

}  // namespace

std::span<RuleCache::Entry* const> RuleCache::advance(const render::Application& application) {
  current_ = &application;
  // Each generator may have a template of its own, to which problems are traced.
  if (!first_ || first_->generator_index != application.generator_index ||
      first_->generator_kind != application.generator_kind) {
    start_from(application);
  } else {
    values_->advance(application.object);
    if (chosen_for_ != values_->varying()) choose_rules();
  }
  return chosen_;
}

void RuleCache::start_from(const render::Application& application) {
  first_ = &application;
  values_.emplace(application.object);
  const auto rules = rules_for(model::Role::application, /*is_generated=*/true);
  entries_.clear();
  entries_.reserve(rules.size());
  chosen_.clear();
  chosen_for_.reset();
  for (const auto* rule : rules)
    chosen_.push_back(&entries_.emplace_back(Entry{rule, dependencies_of(*rule)}));
}

void RuleCache::choose_rules() {
  chosen_for_ = values_->varying();
  chosen_.clear();
  const auto varies = [&](std::size_t dependency) { return chosen_for_->test(dependency); };
  for (auto& entry : entries_) {
    if (entry.dependencies.empty() || std::ranges::any_of(entry.dependencies, varies) ||
        !entry.first.causes.empty())
      chosen_.push_back(&entry);
  }
}

// One byte for the number of each dependency's value. So it is 0 if all are the first Application's.
std::optional<std::uint64_t> RuleCache::key_for(const Entry& entry) const {
  static_assert(std::tuple_size_v<decltype(Rule::depends_on)> <= sizeof(std::uint64_t));
  if (entry.dependencies.empty()) return std::nullopt;
  std::uint64_t key = 0;
  for (const auto dependency : entry.dependencies) {
    const auto number = values_->number_of(dependency);
    if (number == DependencyValues::unnumbered) return std::nullopt;
    key = key << CHAR_BIT | number;
  }
  return key;
}

const RuleCache::Causes* RuleCache::find(const Entry& entry) const {
  const auto key = key_for(entry);
  if (current_ == first_ || !key) return nullptr;
  const auto* result = &entry.first;
  if (*key != 0) {
    const auto found = entry.later.find(*key);
    if (found == entry.later.end()) return nullptr;
    result = &found->second;
  }
  // Under another patch, the same problem may have been written in another place.
  return result->causes.empty() || result->patch == current_->patch.get() ? &result->causes : nullptr;
}

void RuleCache::store(Entry& entry, Causes causes) const {
  Result result{std::move(causes), current_->patch.get()};
  if (current_ == first_) {
    entry.first = std::move(result);
  } else if (const auto key = key_for(entry); key && *key != 0 && entry.later.size() < most_results) {
    entry.later.try_emplace(*key, std::move(result));
  }
}

}  // namespace appset::rules
