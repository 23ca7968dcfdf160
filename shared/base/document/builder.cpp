#include "document/builder.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "text/checkpoint.hpp"

namespace appset::document {
namespace {

constexpr std::size_t most_duplicates_reported = 100;
constexpr std::size_t bytes_between_checkpoints = std::size_t{16} << 10;

bool surely_distinct(std::span<const Member> members) {
  const auto unordered = [](const Member& left, const Member& right) { return left.key >= right.key; };
  if (members.size() > 24) return std::ranges::adjacent_find(members, unordered) == members.end();
  for (std::size_t later = 1; later < members.size(); ++later) {
    for (const auto& earlier : members.first(later)) {
      if (earlier.key == members[later].key) return false;
    }
  }
  return true;
}

}  // namespace

Builder::Builder(const Limits& limits) : depth_limit_(limits.depth) {
  // Enough for most manifests, so that neither stack has to grow.
  open_.reserve(16);
  entries_.reserve(64);
}

void Builder::refuse_depth(Position position) const {
  throw ReadError(position, fmt::format("nested more than {} levels deep", depth_limit_),
                  ReadError::Cause::limit);
}

void Builder::open(Value::Type type, Position begin) {
  check_depth(1, begin);
  open_.push_back({.is_map = type == Value::Type::map, .begin = begin, .first = entries_.size()});
}

Value Builder::close(Position end) {
  const auto& container = open_.back();
  unchecked_bytes_ +=
      (entries_.size() - container.first) * (container.is_map ? sizeof(Member) : sizeof(Value));
  if (unchecked_bytes_ > bytes_between_checkpoints) text::checkpoint(std::exchange(unchecked_bytes_, 0));
  if (container.is_map) drop_duplicates(container);
  const auto first = entries_.begin() + static_cast<std::ptrdiff_t>(container.first);
  Value value;
  if (container.is_map) {
    value.edit_members().assign(std::move_iterator(first), std::move_iterator(entries_.end()));
  } else {
    auto& items = value.edit_items();
    items.reserve(entries_.size() - container.first);
    for (auto entry = first; entry != entries_.end(); ++entry) items.push_back(std::move(entry->value));
  }
  value.set_span({container.begin, end});
  entries_.erase(first, entries_.end());
  open_.pop_back();
  return value;
}

void Builder::key(std::string_view name, Span span) {
  new_entry(name).key_span = span;
  open_.back().has_key = true;
}

void Builder::add(Value&& value) {
  std::construct_at(&next_place(), std::move(value));
}

Value& Builder::next_place() {
  if (open_.empty()) return document_.root = {};
  return std::exchange(open_.back().has_key, false) ? entries_.back().value : new_entry().value;
}

void Builder::merge(Value map) {
  if (std::exchange(open_.back().has_key, false)) entries_.pop_back();
  for (auto& member : map.edit_members()) {
    open_.back().merged.push_back(entries_.size());
    new_entry() = std::move(member);
  }
}

Member& Builder::new_entry(std::string_view key) {
  if (entries_.size() == entries_.capacity()) text::checkpoint(2 * entries_.size() * sizeof(Member));
  // Left to its default, the value would be zeroed whole, which is slow.
  return entries_.emplace_back(std::string(key), nullptr);
}

bool Builder::expects_key() const {
  return !open_.empty() && open_.back().is_map && !open_.back().has_key;
}

Document Builder::take() {
  return std::exchange(document_, {});
}

Path Builder::path_of_innermost() const {
  std::vector<Path::Step> steps;
  for (std::size_t level = 0; level + 1 < open_.size(); ++level) {
    const auto end = open_[level + 1].first;
    if (open_[level].is_map) {
      steps.emplace_back(entries_[end - 1].key);
    } else {
      steps.emplace_back(end - open_[level].first);
    }
  }
  return Path(std::move(steps));
}

void Builder::drop_duplicates(const Container& map) {
  if (surely_distinct(std::span(entries_).subspan(map.first))) return;
  struct Seen {
    std::size_t kept_at;
    bool written_here;
  };
  std::unordered_map<std::string, Seen> seen;
  auto end = map.first;
  for (auto at = map.first; at < entries_.size(); ++at) {
    auto& entry = entries_[at];
    const bool written_here = !std::ranges::binary_search(map.merged, at);
    const auto [found, is_new] = seen.try_emplace(entry.key, Seen{end, written_here});
    auto& kept = entries_[found->second.kept_at];
    if (is_new) {
      ++end;
    } else if (std::exchange(found->second.written_here, written_here) && written_here &&
               document_.duplicate_keys.size() < most_duplicates_reported) {
      document_.duplicate_keys.push_back({path_of_innermost() / entry.key, kept.key_span, entry.key_span});
    }
    if (&kept != &entry) kept = std::move(entry);
  }
  entries_.resize(end);
}

}  // namespace appset::document
