#include "gotemplate/walk.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "gotemplate/error.hpp"
#include "gotemplate/object.hpp"
#include "text/numbers.hpp"

namespace appset::gotemplate {
namespace {

using Type = Value::Type;

bool may_hold_maps(const Value& value) {
  const auto type = value.type();
  return (type == Type::map || type == Type::list || type == Type::map_list || type == Type::list_list) &&
         !value.is_nil_container();
}

std::vector<Value> containers_in(const Value& value) {
  std::vector<Value> found;
  for (const auto& item : value.items()) {
    if (may_hold_maps(item)) found.push_back(item);
  }
  for (const auto& member : value.members()) {
    if (may_hold_maps(member.second)) found.push_back(member.second);
  }
  return found;
}

document::Value scalar_to_document(const Value& value, Budget& budget) {
  if (value.is_bool()) return value.flag();
  if (value.is_unsigned() && value.whole() < 0) {
    return static_cast<double>(static_cast<std::uint64_t>(value.whole()));
  }
  if (value.is_integer()) return value.whole();
  if (value.is_float()) {
    if (!std::isfinite(value.real())) fail("json: unsupported value: " + text::format_general(value.real()));
    return value.real();
  }
  if (!value.is_string()) return nullptr;
  budget.allocate(value.text().size());
  return value.text();
}

}  // namespace

void require_known(const Value& value) {
  if (!value.is_unknown()) return;
  throw Failure({.kind = Error::Kind::run_to_run,
                 .message = "an earlier template changed this map in a way that is unknown"});
}

std::size_t break_cycles(std::span<const Value> maps) {
  struct Frame {
    Value value;
    std::vector<Value> unvisited;
  };
  std::unordered_map<const void*, bool> on_path;
  std::vector<Value> closing;
  std::vector<Frame> path;
  path.push_back({{}, {maps.begin(), maps.end()}});
  std::vector<Value> maps_on_path;
  std::size_t visited = 0;
  while (!path.empty()) {
    if (auto& top = path.back(); top.unvisited.empty()) {
      on_path[top.value.identity()] = false;
      if (top.value.is_map()) maps_on_path.pop_back();
      path.pop_back();
      continue;
    }
    auto next = std::move(path.back().unvisited.back());
    path.back().unvisited.pop_back();
    const auto [state, is_new] = on_path.try_emplace(next.identity(), true);
    if (is_new) {
      visited += 1 + next.items().size() + next.members().size();
      if (next.is_map()) maps_on_path.push_back(next);
      path.push_back({next, containers_in(next)});
    } else if (state->second) {
      // A list cannot gain items, so every cycle holds a map, and the last one on the path is in this cycle.
      closing.push_back(maps_on_path.back());
    }
  }
  for (const auto& map : closing) map.forget();
  return visited;
}

std::vector<Value> containers_reached(const Value& value) {
  if (!may_hold_maps(value)) return {};
  std::unordered_set<const void*> seen{value.identity()};
  std::vector<Value> found{value};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (auto& inner : containers_in(found[next])) {
      if (seen.insert(inner.identity()).second) found.push_back(std::move(inner));
    }
  }
  return found;
}

void forget_maps(const Value& value) {
  for (const auto& container : containers_reached(value)) {
    if (container.is_map()) container.forget();
  }
}

Value from_document(const document::Value& value, const std::shared_ptr<const void>& owner) {
  if (value.is_bool()) return value.is_true();
  if (value.is_number()) return *value.number();
  if (value.is_string()) return owner ? Value::borrowed(value.text(), owner) : value.text();
  if (value.is_list()) {
    Value::List items;
    items.reserve(value.items().size());
    for (const auto& item : value.items()) items.push_back(from_document(item, owner));
    // Go's decoder doubles a short list as it grows.
    const auto size = items.size();
    return Value(std::move(items))
        .with_spare(size > 32   ? 2 * size
                    : size == 0 ? 0
                                : std::bit_ceil(size) - size);
  }
  if (!value.is_map()) return nullptr;
  Value::Map members;
  for (const auto& member : value.members()) members.emplace(member.key, from_document(member.value, owner));
  return members;
}

document::Value to_document(const Value& value, Budget& budget) {
  const Visit visit(value, budget);
  if (value.is_nil_container()) return nullptr;
  if (const auto* object = value.object()) return to_document(object->json(), budget);
  if (value.is_list()) {
    budget.allocate(value.items().size(), sizeof(document::Value));
    document::Value::List items;
    items.reserve(value.items().size());
    for (const auto& item : value.items()) items.push_back(to_document(item, budget));
    return items;
  }
  if (!value.is_map()) return scalar_to_document(value, budget);
  document::Value::Map members;
  members.reserve(value.members().size());
  for (const auto& [key, member] : value.members()) {
    budget.allocate(sizeof(document::Member) + key.size());
    members.push_back({key, to_document(member, budget)});
  }
  return members;
}

Value deep_copy(const Value& value, Budget& budget) {
  const Visit visit(value, budget);
  if (value.is_nil_container()) return value;
  if (value.is_list()) {
    budget.allocate(value.items().size() + 2, sizeof(Value));
    Value::List items;
    items.reserve(value.items().size());
    for (const auto& item : value.items()) items.push_back(deep_copy(item, budget));
    return Value(std::move(items), value.type()).with_spare(value.spare());
  }
  if (value.object() != nullptr && !value.object()->can_be_copied()) {
    unsupported("copying a " + std::string(value.type_name()));
  }
  if (!value.is_map()) return value;
  budget.allocate(item_bytes);
  Value::Map members;
  for (const auto& [key, member] : value.members()) {
    budget.allocate(member_bytes + key.size());
    members.emplace_hint(members.end(), key, deep_copy(member, budget));
  }
  return {std::move(members), value.type()};
}

bool deep_equal(const Value& left, const Value& right, Budget& budget) {
  const Visit visit(left, budget);
  require_known(right);
  if (left.is_null() || right.is_null()) return left.is_null() && right.is_null();
  if (left.type() != right.type() || left.is_nil_container() != right.is_nil_container()) return false;
  if (left.identity() != nullptr && left.identity() == right.identity()) return true;
  if (const auto* object = left.object()) {
    budget.step(100);
    return left.type_name() == right.type_name() && object->equals(*right.object());
  }
  if (left.is_list()) {
    return std::ranges::equal(left.items(), right.items(), [&](const Value& one, const Value& other) {
      return deep_equal(one, other, budget);
    });
  }
  if (left.is_map()) {
    return std::ranges::equal(left.members(), right.members(), [&](const auto& one, const auto& other) {
      budget.scan(one.first.size());
      return one.first == other.first && deep_equal(one.second, other.second, budget);
    });
  }
  budget.scan(std::min(left.text().size(), right.text().size()));
  return left.flag() == right.flag() && left.whole() == right.whole() && left.real() == right.real() &&
         left.text() == right.text();
}

document::Value to_document(const Value& value) {
  Budget budget;
  return to_document(value, budget);
}

Value deep_copy(const Value& value) {
  Budget budget;
  return deep_copy(value, budget);
}

}  // namespace appset::gotemplate
