#include "document/field_mask.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace appset::document {

FieldMask& FieldMask::add(std::string_view dotted) {
  auto* field_mask = this;
  for (const auto key : text::split(dotted, '.')) field_mask = &field_mask->add_key(key);
  return *field_mask;
}

FieldMask& FieldMask::add_key(std::string_view key) {
  const auto found = std::ranges::find(fields_, key, &Field::key);
  return (found == fields_.end() ? fields_.emplace_back(Field{std::string(key), {}}) : *found).field_mask;
}

const FieldMask* FieldMask::below(std::string_view key) const {
  if (fields_.empty()) return this;
  const auto found = std::ranges::find_if(
      fields_, [&](std::string_view own) { return own == key || own == "*"; }, &Field::key);
  return found == fields_.end() || found->field_mask.omits ? nullptr : &found->field_mask;
}

}  // namespace appset::document
