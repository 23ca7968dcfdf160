#include "render/rows.hpp"

#include <utility>

#include "gotemplate/walk.hpp"
#include "render/decode.hpp"
#include "text/numbers.hpp"

namespace appset::render {
namespace {

using gotemplate::Value;
using Type = Value::Type;

void flatten(const document::Value& value, std::string& key, Value::Map& row, Meter& meter) {
  const auto size = key.size();
  const auto descend = [&](std::string_view step, const document::Value& child) {
    flatten(child, key.append(".").append(step), row, meter);
    key.resize(size);
  };
  for (const auto& member : value.members()) descend(member.key, member.value);
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    descend(std::to_string(index), value.items()[index]);
  }
  if (value.is_map() || value.is_list()) return;
  meter.hold_row_bytes(gotemplate::member_bytes + size + value.text().size());
  row.insert_or_assign(key.substr(1), gotemplate::to_text(gotemplate::from_document(value)));
}

// Argo CD's flattening stops at lists of one type, such as `path.segments`.
bool is_expanded(const Value& value) {
  return value.is_map() || value.type() == Type::list;
}

const Value* child_of(const Value& parent, std::string_view step) {
  if (parent.is_map()) return parent.find(step);
  const auto index = static_cast<std::size_t>(text::parse_decimal(step).value_or(-1));
  return index < parent.items().size() && std::to_string(index) == step ? &parent.items()[index] : nullptr;
}

// Keys may hold dots themselves, so each dot is tried as the end of the first step.
const Value* leaf_at(const Value& value, std::string_view key, bool sees_string_maps, Meter& meter) {
  meter.step();
  if (value.type() == Type::string_map && !sees_string_maps) return nullptr;
  gotemplate::require_known(value);
  if (const auto* whole = child_of(value, key); whole && !is_expanded(*whole)) return whole;
  for (auto dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.', dot + 1)) {
    const auto* child = child_of(value, key.substr(0, dot));
    const auto* leaf = child && is_expanded(*child)
                           ? leaf_at(*child, key.substr(dot + 1), sees_string_maps, meter)
                           : nullptr;
    if (leaf) return leaf;
  }
  return nullptr;
}

}  // namespace

Row structured_row(const document::Value& object, Meter& meter, const std::shared_ptr<const void>& owner) {
  meter.hold_row_bytes(gotemplate::member_bytes + bytes_of(object));
  Value::Pairs members;
  members.reserve(object.members().size());
  for (const auto& member : object.members())
    members.emplace_back(member.key, gotemplate::from_document(member.value, owner));
  return Value::flat_map(std::move(members));
}

Row flattened_row(const document::Value& object, Meter& meter) {
  meter.hold_rows(1, 0);
  Value::Map row;
  std::string key;
  if (object.is_map()) flatten(object, key, row, meter);
  return row;
}

std::optional<std::string> flattened_value(const Row& row, std::string_view key, bool sees_string_maps,
                                           Meter& meter) {
  const auto* leaf = leaf_at(row, key, sees_string_maps, meter);
  if (!leaf) return std::nullopt;
  return gotemplate::to_text(*leaf, meter.budget());
}

Value unshared(const Value& value, Meter& meter) {
  if (value.is_unknown()) return unknown_map();
  if (value.is_nil_container() || !(value.is_map() || value.is_list())) return value;
  const gotemplate::Visit visit(value, meter.budget());
  meter.hold_rows(1, value.members().size() + value.items().size());
  if (value.is_list()) {
    Value::List items;
    items.reserve(value.items().size());
    for (const auto& item : value.items()) items.push_back(unshared(item, meter));
    return {std::move(items), value.type()};
  }
  auto members = value.members();
  for (auto& [key, member] : members) member = unshared(member, meter);
  return {std::move(members), value.type()};
}

Value unknown_map() {
  auto map = Value::map();
  map.forget();
  return map;
}

}  // namespace appset::render
