#include "render/filled_template.hpp"

#include <ranges>
#include <unordered_map>
#include <utility>

#include "text/checkpoint.hpp"

namespace appset::render {
namespace {

using document::Value;

void drop_repeated_keys(Value::Map& members, std::size_t field,
                        const FilledTemplate::OnRepeatedKey& on_repeated_key) {
  std::unordered_map<std::string, std::size_t> positions;
  Value::Map kept;
  kept.reserve(members.size());
  for (auto& member : members) {
    const auto [position, is_new] = positions.try_emplace(member.key, kept.size());
    if (is_new) {
      kept.push_back(std::move(member));
      continue;
    }
    if (on_repeated_key && kept[position->second].value != member.value) on_repeated_key(field, member.key);
    kept[position->second] = std::move(member);
  }
  members = std::move(kept);
}

}  // namespace

std::uint32_t FilledTemplate::Field::add(std::string_view filled) {
  // Rows with other parameters often give the same text, and then rules need not run again.
  if (ends_.empty() || text(ends_.size() - 1) != filled) {
    if (texts_.size() + filled.size() > texts_.capacity())
      text::checkpoint(2 * texts_.size() + filled.size());
    ends_.push_back(texts_.append(filled).size());
    has_empty_text_ = has_empty_text_ || filled.empty();
  }
  return static_cast<std::uint32_t>(ends_.size() - 1);
}

std::string_view FilledTemplate::name(std::size_t row) const {
  return name_field_ ? text(row, *name_field_) : unfilled_["metadata"]["name"].text();
}

Value FilledTemplate::build(std::size_t row, const OnRepeatedKey& on_repeated_key) const {
  auto object = unfilled_;
  fill_in(root_, object, row, on_repeated_key);
  return object;
}

const Value& FilledTemplate::object(std::size_t row) const {
  text::checkpoint();
  const std::scoped_lock lock(objects_mutex_);
  objects_.resize(rows_);
  if (objects_[row].is_null()) objects_[row] = build(row);
  return objects_[row];
}

std::vector<std::string*> FilledTemplate::strings_in(Value& object) const {
  std::vector<std::string*> strings(fields_.size());
  find_strings(root_, object, strings);
  return strings;
}

void FilledTemplate::find_strings(const Node& node, Value& value, std::vector<std::string*>& strings) {
  if (node.string) strings[*node.string] = &value.edit_text();
  for (const auto& child : node.children) {
    find_strings(
        child,
        value.is_list() ? value.edit_items()[child.position] : value.edit_members()[child.position].value,
        strings);
  }
}

void FilledTemplate::fill_in(const Node& node, Value& value, std::size_t row,
                             const OnRepeatedKey& on_repeated_key) const {
  if (node.string) value.edit_text() = text(row, *node.string);
  if (node.children.empty()) return;
  if (value.is_list()) {
    auto& items = value.edit_items();
    for (const auto& child : node.children) fill_in(child, items[child.position], row, on_repeated_key);
    return;
  }
  auto& members = value.edit_members();
  std::optional<std::size_t> last_key;
  // From the end, so that omitting a member moves none that is yet to come.
  for (const auto& child : std::views::reverse(node.children)) {
    const auto member = members.begin() + static_cast<std::ptrdiff_t>(child.position);
    if (child.string && is_omitted(row, *child.string)) {
      members.erase(member);
      continue;
    }
    fill_in(child, member->value, row, on_repeated_key);
    if (child.key) member->key = text(row, *child.key);
    if (!last_key) last_key = child.key;
  }
  if (last_key && members.size() > 1) drop_repeated_keys(members, *last_key, on_repeated_key);
}

}  // namespace appset::render
