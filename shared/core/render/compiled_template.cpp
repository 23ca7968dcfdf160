#include "render/compiled_template.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "render/decode.hpp"
#include "render/versions.hpp"
#include "text/unicode.hpp"

namespace appset::render {

using document::Path;
using document::Value;
using model::Shape;

class CompiledTemplate::Compiler {
 public:
  using Node = FilledTemplate::Node;

  Compiler(CompiledTemplate& compiled_template, const UseOf& use_of)
      : compiled_template_(compiled_template), use_of_(use_of) {}

  Node compile(Value& value, const Shape& shape) {
    Node node;
    if (shape.form == Shape::Form::any) pass_through_json(value);
    if (value.is_string()) node.string = add(slot_for(value.text(), false));
    if (value.is_list()) compile_items(node, value, *element_of(shape));
    if (value.is_map()) compile_members(node, value, shape);
    if (node.children.empty()) value.share();
    return node;
  }

 private:
  static const Shape* element_of(const Shape& shape) { return shape.element ? shape.element : &shape; }

  // Argo CD decodes free-form fields to render them, which loses nulls and the digits past a float's.
  static void pass_through_json(Value& value) {
    if (value.is_map()) {
      std::erase_if(value.edit_members(), [](const auto& member) { return member.value.is_null(); });
    } else if (value.type() == Value::Type::integer && std::abs(*value.number()) >= 0x1p53) {
      const auto span = value.span();
      value = *value.number();
      value.set_span(span);
    }
  }

  static void adopt(Node& parent, Node child, std::size_t position) {
    child.position = position;
    if (!child.is_fixed()) parent.children.push_back(std::move(child));
  }

  void compile_items(Node& node, Value& list, const Shape& element) {
    std::size_t position = 0;
    for (auto& item : list.edit_items()) {
      steps_.emplace_back(position);
      adopt(node, compile(item, element), position++);
      steps_.pop_back();
    }
  }

  void compile_members(Node& node, Value& map, const Shape& shape) {
    const auto outer_settled = settled_;
    const bool in_values = in_values_;
    std::size_t position = 0;
    for (auto& member : map.edit_members()) {
      const auto* field = shape.field(member.key);
      steps_.emplace_back(member.key);
      auto key = in_values ? std::nullopt : slot_for(member.key, true);
      if (key) settled_ = std::min(settled_, steps_.size() - 1);
      in_values_ = in_values || (member.key == "values" && shape.name.ends_with("Generator"));
      auto child = compile(member.value, field ? *field->shape : *element_of(shape));
      if (child.string && field && !field->required && !field->keeps_zero)
        compiled_template_.filled_->fields_[*child.string].omitted_if_empty = true;
      child.key = add(std::move(key));
      adopt(node, std::move(child), position++);
      steps_.pop_back();
      settled_ = outer_settled;
      in_values_ = in_values;
    }
  }

  /// Makes a field at the current path, and gives its index.
  std::optional<std::size_t> add(std::optional<Slot> slot) {
    if (!slot) return std::nullopt;
    static const Path name_path{"metadata", "name"};
    auto& filled = *compiled_template_.filled_;
    const auto index = filled.fields_.size();
    const auto& field = filled.fields_.emplace_back(Path(steps_), slot->use.place.in_key);
    if (field.path == name_path) filled.name_field_ = index;
    compiled_template_.slots_.push_back(*std::move(slot));
    return index;
  }

  std::optional<Slot> slot_for(std::string_view source, bool is_key) {
    auto& context = compiled_template_.context_;
    const auto* text = context.substitution.parse(source);
    if (!text) return std::nullopt;
    compiled_template_.changes_row_ = compiled_template_.changes_row_ || text->changes_row();
    Path path(steps_);
    context.meter.hold_row_bytes(2 * (steps_.size() * sizeof(Path::Step) + path.dotted().size()));
    auto use = use_of_(path);
    use.place.in_key = is_key;
    use.may_wait = in_values_ && has(model::since::fills_values_from_own_row, use.place.path, context);
    if (use.may_wait && !has(model::since::fills_values_from_both_rows, use.place.path, context))
      return std::nullopt;
    use.quiet = use.quiet || use.may_wait;
    auto spoils = steps_;
    spoils.resize(std::min(settled_, steps_.size() - (is_key ? 1 : 0)));
    return Slot{text, std::move(use), Path(std::move(spoils)), FillCache(*text)};
  }

  CompiledTemplate& compiled_template_;
  const UseOf& use_of_;
  std::vector<Path::Step> steps_;
  std::size_t settled_ = std::string::npos;  ///< How many leading steps of the path have no templated key.
  bool in_values_ = false;
};

CompiledTemplate::CompiledTemplate(Value value, const Shape& shape, const UseOf& use_of, Context& context)
    : context_(context), bytes_(bytes_of(value)) {
  context.meter.budget().scan(bytes_);
  filled_->root_ = Compiler(*this, use_of).compile(value, shape);
  filled_->unfilled_ = std::move(value);
}

CompiledTemplate::Filled CompiledTemplate::fill(const Row& row) {
  context_.substitution.check_options();
  Filled filled{filled_->rows_};
  // A row that failed halfway is overwritten.
  auto& indexes = filled_->text_indexes_;
  const auto fields = slots_.size();
  indexes.resize((filled.row + 1) * fields);
  for (std::size_t field = 0; field < fields; ++field) {
    indexes[filled.row * fields + field] =
        slots_[field].cache.get(row, context_, [&] { return add_text(field, row, filled); });
  }
  ++filled_->rows_;
  return filled;
}

std::uint32_t CompiledTemplate::add_text(std::size_t field, const Row& row, Filled& filled) {
  const auto& slot = slots_[field];
  auto& texts = filled_->fields_[field];
  const auto text = context_.substitution.fill(*slot.text, row, slot.use);
  if (text) return text::is_ascii(*text) ? texts.add(*text) : texts.add(text::to_valid_utf8(*text));
  filled.unknown_fields.push_back(slot.spoils);
  return texts.add(slot.text->source);
}

Value CompiledTemplate::build(const Filled& filled, const Row& row) const {
  return filled_->build(filled.row, [&](std::size_t field, std::string_view key) {
    const auto& use = slots_[field].use;
    if (use.quiet) return;
    context_.report.add(
        Remark{Remark::Kind::order_dependent, use.place,
               fmt::format("two keys become {}, and Argo CD keeps either value by chance", text::quote(key)),
               std::string(key), row});
  });
}

}  // namespace appset::render
