#include "rules/engine/groups.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "render/filled_template.hpp"
#include "text/checkpoint.hpp"

namespace appset::rules {
namespace {

using document::Member;
using document::Value;
using render::Application;
using render::FilledTemplate;

// Spans count, because they trace a problem back to the template.
bool is_same_key(const Member& left, const Member& right) {
  return left.key_span == right.key_span && left.key == right.key;
}

bool is_same(const Value& left, const Value& right) {
  if (left.type() != right.type() || left.span() != right.span()) return false;
  if (left.is_list()) return std::ranges::equal(left.items(), right.items(), is_same);
  if (!left.is_map()) return left == right;
  return std::ranges::equal(left.members(), right.members(), [](const Member& one, const Member& other) {
    return is_same_key(one, other) && is_same(one.value, other.value);
  });
}

bool agree(const Dependency& dependency, const Value* left, const Value* right) {
  if (!left || !right) return left == right;
  if (!dependency.keys_only) return is_same(*left, *right);
  return left->type() == right->type() && std::ranges::equal(left->members(), right->members(), is_same_key);
}

bool varies_with(const Dependency& dependency, const FilledTemplate::Field& field) {
  if (field.text_count() < 2 || !field.path.starts_with(dependency.path)) return false;
  return !dependency.keys_only || (field.omitted_if_empty && field.has_empty_text());
}

}  // namespace

std::vector<Groups> Groups::by_each(std::span<const Dependency> dependencies,
                                    std::span<const Application> applications) {
  // An Application that was built at once, such as a patched one, may differ anywhere.
  const bool all_are_rows = std::ranges::all_of(
      applications, [](const Application& each) { return each.filled_template != nullptr; });
  std::vector<Groups> groups(dependencies.size());
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (all_are_rows) {
      groups[index].split_by_texts(dependencies[index], applications);
    } else {
      groups[index].split_by_objects(dependencies[index], applications);
    }
  }
  return groups;
}

void Groups::split_by_texts(const Dependency& dependency, std::span<const Application> applications) {
  const auto& filled = *applications.front().filled_template;
  for (std::size_t field = 0; field < filled.fields().size(); ++field) {
    if (!varies_with(dependency, filled.fields()[field])) continue;
    text::checkpoint();
    Groups by_text;
    by_text.count_ = filled.fields()[field].text_count();
    by_text.numbers_.resize(applications.size());
    std::ranges::transform(applications, by_text.numbers_.begin(),
                           [&](const Application& each) { return filled.text_index(each.row, field); });
    split_by(by_text);
  }
}

// Each is compared with the one before it, which finds what the rows leave alone.
void Groups::split_by_objects(const Dependency& dependency, std::span<const Application> applications) {
  const auto* previous = find(applications.front().object(), dependency.path);
  numbers_.resize(applications.size());
  for (std::size_t index = 1; index < applications.size(); ++index) {
    text::checkpoint();
    const auto* value = find(applications[index].object(), dependency.path);
    if (!agree(dependency, previous, value)) ++count_;
    numbers_[index] = static_cast<std::uint32_t>(count_ - 1);
    previous = value;
  }
}

void Groups::split_by(const Groups& other) {
  if (other.count_ == 1 || is_useless()) return;
  if (count_ == 1 || other.is_useless()) {
    *this = other;
    return;
  }
  // With few enough pairs, each can have a group whether or not it occurs.
  const bool numbers_all = count_ * other.count_ <= numbers_.size();
  boost::unordered_flat_map<std::size_t, std::size_t> by_pair(numbers_all ? 0 : numbers_.size());
  for (std::size_t index = 0; index < numbers_.size(); ++index) {
    const auto pair = numbers_[index] * other.count_ + other.numbers_[index];
    numbers_[index] = static_cast<std::uint32_t>(
        numbers_all ? pair : by_pair.try_emplace(pair, by_pair.size()).first->second);
  }
  count_ = numbers_all ? count_ * other.count_ : by_pair.size();
}

}  // namespace appset::rules
