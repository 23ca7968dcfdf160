#include "rules/engine/rule_cache.hpp"

#include <utility>

#include "rules/engine/dependencies.hpp"

namespace appset::rules {
namespace {

bool is_clean(const RuleCache::Entry& entry) {
  return entry.clean_groups == entry.groups.count();
}

}  // namespace

RuleCache::RuleCache(std::span<const render::Application> applications) : applications_(applications) {
  entries_.reserve(application_checks().size());
  for (const auto& check : application_checks()) entries_.push_back({&check});
  if (applications.size() == 1) return;

  const auto by_dependency = Groups::by_each(all_dependencies(), applications);
  for (auto& entry : entries_) {
    const auto& dependencies = entry.check->dependencies;
    for (const auto dependency : dependencies) entry.groups.split_by(by_dependency[dependency]);
    if (!dependencies.empty() && !entry.groups.is_useless()) entry.results.resize(entry.groups.count());
  }
}

std::span<RuleCache::Entry> RuleCache::open_checks() {
  if (std::exchange(has_clean_entry_, false)) std::erase_if(entries_, is_clean);
  return entries_;
}

const RuleCache::Causes* RuleCache::find(const Entry& entry, std::size_t index) const {
  if (entry.results.empty()) return nullptr;
  const auto& result = entry.results[entry.groups.of(index)];
  // Under another patch, the same problem may have been written in another place.
  const bool holds = result && (result->causes.empty() || result->patch == applications_[index].patch.get());
  return holds ? &result->causes : nullptr;
}

void RuleCache::store(Entry& entry, std::size_t index, Causes causes) {
  if (entry.results.empty()) return;
  auto& result = entry.results[entry.groups.of(index)];
  if (result) return;
  if (causes.empty()) ++entry.clean_groups;
  has_clean_entry_ = has_clean_entry_ || is_clean(entry);
  result = {std::move(causes), applications_[index].patch.get()};
}

}  // namespace appset::rules
