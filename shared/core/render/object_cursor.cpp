#include "render/object_cursor.hpp"

#include "render/filled_template.hpp"

namespace appset::render {

const document::Value& ObjectCursor::object_of(const Application& application) {
  const auto& filled = application.filled_template;
  if (!filled) return application.built;
  if (!overwrite_with(application)) {
    object_ = filled->build(application.row);
    bool omits_field = false;
    for (std::size_t field = 0; field < filled->fields().size(); ++field)
      omits_field = omits_field || filled->is_omitted(application.row, field);
    strings_ = omits_field ? std::vector<std::string*>() : filled->strings_in(object_);
  }
  latest_ = &application;
  return object_;
}

// False if the two objects differ in more than their strings.
bool ObjectCursor::overwrite_with(const Application& application) {
  if (strings_.empty() || latest_->filled_template != application.filled_template) return false;
  const auto& filled = *application.filled_template;
  for (std::size_t field = 0; field < strings_.size(); ++field) {
    if (filled.text_index(application.row, field) == filled.text_index(latest_->row, field)) continue;
    if (filled.is_omitted(application.row, field)) return false;
    *strings_[field] = filled.text(application.row, field);
  }
  return true;
}

}  // namespace appset::render
