#include "document/patch.hpp"

namespace appset::document {

Value add_fields(Value& root, std::span<const Addition> additions) {
  auto operations = Value::list();
  for (const auto& [path, value] : additions) {
    auto highest_absent = path;
    for (auto above = path.parent(); !above.empty(); above = above.parent()) {
      const auto* parent = find(root, above);
      if (parent && parent->is_map()) break;
      highest_absent = above;
    }
    Value* field = &root;
    for (const auto& step : path.steps()) field = &field->edit(std::get<std::string>(step));
    *field = value;
    operations.append(Value::map(
        {{"op", "add"}, {"path", highest_absent.pointer()}, {"value", *find(root, highest_absent)}}));
  }
  return operations;
}

void apply_merge_patch(Value& target, const Value& patch) {
  if (!patch.is_map()) {
    target = patch;
    return;
  }
  target.edit_members();
  for (const auto& member : patch.members()) {
    if (member.value.is_null()) {
      target.erase(member.key);
    } else {
      apply_merge_patch(target.edit(member.key), member.value);
    }
  }
}

}  // namespace appset::document
