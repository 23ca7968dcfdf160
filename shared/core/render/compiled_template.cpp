#include "render/compiled_template.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "render/decode.hpp"
#include "render/versions.hpp"
#include "text/unicode.hpp"

namespace appset::render {

using document::Path;
using document::Value;
using model::Shape;

namespace {

/// The parameters that a part of a template reads, sorted. Nothing if they are many or not known.
using Parameters = std::optional<std::vector<std::string_view>>;

constexpr std::size_t most_parameters = 8;

Parameters sorted(Parameters names) {
  if (!names) return names;
  std::ranges::sort(*names);
  names->erase(std::ranges::unique(*names).begin(), names->end());
  if (names->size() > most_parameters) names.reset();
  return names;
}

void join(Parameters& names, const Parameters& more) {
  if (!more) names.reset();
  if (!names) return;
  names->insert(names->end(), more->begin(), more->end());
  names = sorted(std::move(names));
}

}  // namespace

class CompiledTemplate::Compiler {
 public:
  Compiler(CompiledTemplate& compiled_template, const UseOf& use_of)
      : compiled_template_(compiled_template), use_of_(use_of) {}

  Node compile(Value& value, const Shape& shape) {
    Node node{&value};
    if (shape.form == Shape::Form::any) pass_through_json(value);
    if (value.is_string()) node.string = slot_for(value.text(), false);
    if (value.is_list()) compile_items(node, value, *element_of(shape));
    if (value.is_map()) compile_members(node, value, shape);
    if (std::ranges::all_of(node.children, &Node::is_fixed)) {
      node.children = std::vector<Node>();
      value.share();
    }
    return node;
  }

  /// Gives a cache to each part that reads fewer parameters than the one around it. Returns the node's own.
  Parameters add_caches(Node& node) const {
    auto all = node.string ? sorted(node.string->text->parameters()) : Parameters(std::in_place);
    std::vector<std::pair<Node*, Parameters>> parts;
    for (auto& child : node.children) {
      if (child.key) join(all, child.key->text->parameters());
      if (child.string || !child.children.empty())
        join(all, parts.emplace_back(&child, add_caches(child)).second);
    }
    for (auto& [child, own] : parts) {
      // A placeholder is filled in as quickly as it is looked up.
      const bool is_cheap = child->string && !child->string->text->go;
      if (own && own != all && !is_cheap)
        child->cache = std::make_unique<FillCache>(*std::move(own), compiled_template_.context_);
    }
    return all;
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

  void compile_items(Node& node, Value& list, const Shape& element) {
    for (auto& item : list.edit_items()) {
      steps_.emplace_back(node.children.size());
      node.children.push_back(compile(item, element));
      steps_.pop_back();
    }
  }

  void compile_members(Node& node, Value& map, const Shape& shape) {
    const auto outer_settled = settled_;
    const bool in_values = in_values_;
    for (auto& member : map.edit_members()) {
      const auto* field = shape.field(member.key);
      steps_.emplace_back(member.key);
      auto key = in_values ? std::nullopt : slot_for(member.key, true);
      if (key) settled_ = std::min(settled_, steps_.size() - 1);
      in_values_ = in_values || (member.key == "values" && shape.name.ends_with("Generator"));
      auto& child =
          node.children.emplace_back(compile(member.value, field ? *field->shape : *element_of(shape)));
      child.key = std::move(key);
      child.omitted_if_empty = child.string && field && !field->required && !field->keeps_zero;
      steps_.pop_back();
      settled_ = outer_settled;
      in_values_ = in_values;
    }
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
    return Slot{text, std::move(use), Path(std::move(spoils))};
  }

  CompiledTemplate& compiled_template_;
  const UseOf& use_of_;
  std::vector<Path::Step> steps_;
  std::size_t settled_ = std::string::npos;  ///< How many leading steps of the path have no templated key.
  bool in_values_ = false;
};

CompiledTemplate::CompiledTemplate(Value value, const Shape& shape, const UseOf& use_of, Context& context)
    : context_(context), value_(std::move(value)), bytes_(bytes_of(value_)) {
  context.meter.budget().scan(bytes_);
  Compiler compiler(*this, use_of);
  root_ = compiler.compile(value_, shape);
  compiler.add_caches(root_);
}

CompiledTemplate::Filled CompiledTemplate::fill(const Row& row) const {
  context_.substitution.check_options();
  Filled filled;
  filled.value = fill(root_, row, filled);
  return filled;
}

Value CompiledTemplate::fill(const Node& node, const Row& row, Filled& filled) const {
  if (!node.cache) return fill_afresh(node, row, filled);
  return node.cache->get(row, [&] { return fill_afresh(node, row, filled); });
}

Value CompiledTemplate::fill_afresh(const Node& node, const Row& row, Filled& filled) const {
  if (!node.string && node.children.empty()) return *node.value;
  auto value = node.string            ? Value(fill(*node.string, row, filled))
               : node.value->is_map() ? Value(fill_members(node, row, filled))
                                      : Value(fill_items(node, row, filled));
  value.set_span(node.value->span());
  return value;
}

Value::List CompiledTemplate::fill_items(const Node& node, const Row& row, Filled& filled) const {
  Value::List items;
  items.reserve(node.children.size());
  for (const auto& child : node.children) items.push_back(fill(child, row, filled));
  return items;
}

Value::Map CompiledTemplate::fill_members(const Node& node, const Row& row, Filled& filled) const {
  Value::Map members;
  members.reserve(node.children.size());
  const Slot* templated_key = nullptr;
  const auto* next_written = node.value->members().data();
  for (const auto& child : node.children) {
    const auto& written = *next_written++;
    if (child.is_fixed()) {
      members.push_back(written);
      continue;
    }
    auto value = fill(child, row, filled);
    if (child.omitted_if_empty && value.text().empty()) continue;
    if (child.key) {
      templated_key = &*child.key;
      members.emplace_back(fill(*child.key, row, filled), std::move(value), written.key_span);
    } else {
      members.emplace_back(written.key, std::move(value), written.key_span);
    }
  }
  if (templated_key && members.size() > 1) drop_repeated_keys(members, *templated_key, row);
  return members;
}

std::string CompiledTemplate::fill(const Slot& slot, const Row& row, Filled& filled) const {
  auto text = context_.substitution.fill(*slot.text, row, slot.use);
  if (!text) {
    filled.unknown_fields.push_back(slot.spoils);
    return std::string(slot.text->source);
  }
  return text::is_ascii(*text) ? std::move(*text) : text::to_valid_utf8(*text);
}

void CompiledTemplate::drop_repeated_keys(Value::Map& members, const Slot& key, const Row& row) const {
  std::unordered_map<std::string, std::size_t> positions;
  Value::Map kept;
  kept.reserve(members.size());
  for (auto& member : members) {
    const auto [position, is_new] = positions.try_emplace(member.key, kept.size());
    if (is_new) {
      kept.push_back(std::move(member));
      continue;
    }
    if (kept[position->second].value != member.value && !key.use.quiet) {
      context_.report.add(Remark{Remark::Kind::order_dependent, key.use.place,
                                 fmt::format("two keys become {}, and Argo CD keeps either value by chance",
                                             text::quote(member.key)),
                                 member.key, row});
    }
    kept[position->second] = std::move(member);
  }
  members = std::move(kept);
}

}  // namespace appset::render
