#include "repository/expansion/grouping.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "repository/expansion/key_map.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

std::set<std::string> words_of(std::string path) {
  std::ranges::replace_if(path, [](char each) { return each == '-' || each == '_' || each == '.'; }, '/');
  const auto words = text::split_items(path, '/');
  return {words.begin(), words.end()};
}

class Groups {
 public:
  std::vector<std::size_t> nearest_to(const ExpandedKeys& entry_point) const {
    std::set<std::size_t> clashing;
    for (const auto& key : entry_point.keys) {
      if (const auto holders = holders_.find(key); holders != holders_.end())
        clashing.insert(holders->second.begin(), holders->second.end());
    }
    const auto words = words_of(entry_point.name);
    std::vector<std::size_t> nearest;
    std::ptrdiff_t most = 0;
    for (std::size_t group = 0; group < members.size(); ++group) {
      if (clashing.contains(group)) continue;
      const auto common =
          std::ranges::count_if(words, [&](auto& word) { return words_[group].contains(word); });
      if (common > most) nearest.clear();
      if (common >= most) nearest.push_back(group);
      most = std::max(most, common);
    }
    return nearest;
  }

  std::size_t open() {
    members.emplace_back();
    words_.emplace_back();
    return members.size() - 1;
  }

  void join(std::size_t group, std::size_t index, const ExpandedKeys& entry_point) {
    members[group].push_back(index);
    words_[group].merge(words_of(entry_point.name));
    for (const auto& key : entry_point.keys) holders_[key].push_back(group);
  }

  std::vector<std::vector<std::size_t>> members;

 private:
  std::vector<std::set<std::string>> words_;
  KeyMap<std::vector<std::size_t>> holders_;
};

}  // namespace

std::vector<std::vector<std::size_t>> group_into_installations(std::span<const ExpandedKeys> entry_points) {
  KeyMap<int> times_held;
  for (const auto& entry_point : entry_points) {
    for (const auto& key : entry_point.keys) ++times_held[key];
  }
  // Only the keys that several have matter. Those that clash go first, since they show which installations
  // there are.
  std::vector<ExpandedKeys> reduced;
  std::vector<int> ranks;
  for (const auto& [name, keys, may_be_shared] : entry_points) {
    auto& clashing = reduced.emplace_back(ExpandedKeys{name, {}, may_be_shared}).keys;
    std::ranges::copy_if(keys, std::back_inserter(clashing), [&](auto& key) { return times_held[key] > 1; });
    ranks.push_back((may_be_shared ? 2 : 0) + (clashing.empty() ? 1 : 0));
  }
  std::vector<std::size_t> order(reduced.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return ranks[index]; });

  Groups groups;
  for (const auto index : order) {
    const auto& entry_point = reduced[index];
    auto nearest = groups.nearest_to(entry_point);
    const bool is_ambiguous = nearest.size() > 1 && !entry_point.may_be_shared;
    if (nearest.empty() || is_ambiguous) nearest = {groups.open()};
    for (const auto group : nearest) groups.join(group, index, entry_point);
  }
  for (auto& members : groups.members) std::ranges::sort(members);
  return std::move(groups.members);
}

}  // namespace appset::repository
