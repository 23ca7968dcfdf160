#include "render/decode.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace appset::render {
namespace {

using document::Member;
using document::Value;
using model::Field;
using model::Shape;
using Form = Shape::Form;

/// Whether a value is of the type that a field takes, whatever it holds.
bool has_form(const Value& value, Form form) {
  using enum Shape::Form;
  switch (form) {
    case string: return value.is_string();
    case boolean: return value.is_bool();
    case integer: return value.integer().has_value();
    case integer_or_string: return value.is_string() || value.integer();
    case list: return value.is_list();
    case map:
    case record: return value.is_map();
    case any: break;
  }
  return true;
}

Value zero_of(Form form) {
  switch (form) {
    case Form::string: return "";
    case Form::boolean: return false;
    case Form::integer:
    case Form::integer_or_string: return 0;
    case Form::list: return Value::list();
    case Form::map:
    case Form::record: return Value::map();
    case Form::any: break;
  }
  return {};
}

bool is_omitted(const Field& field, const Value& value) {
  if (field.required || field.keeps_zero) return false;
  // Other records are pointers in Go, for which empty differs from absent.
  const bool present_when_empty =
      field.shape->form == Form::any || (field.shape->form == Form::record && field.shape->name != "Jsonnet");
  return !present_when_empty && is_zero(value);
}

// Go decodes each spelling of a field into the same place, in the order of the keys.
Value overlay(Value earlier, const Value& later) {
  if (!earlier.is_map() || !later.is_map()) return later;
  std::unordered_set<std::string_view> repeated;
  for (const auto& member : later.members()) repeated.insert(member.key);
  Value::Map members(later.members().begin(), later.members().end());
  for (auto& member : earlier.edit_members()) {
    if (!repeated.contains(member.key)) members.push_back(std::move(member));
  }
  earlier.edit_members() = std::move(members);
  return earlier;
}

const Field* field_for(const Member& member, const Shape& record, Reader reader) {
  return reader == Reader::go ? record.field_ignoring_case(member.key) : record.field(member.key);
}

/// The map with one member for each field, if it may spell a field in several ways.
std::optional<Value> with_spellings_merged(const Value& map, const Shape& record) {
  const auto is_inexact = [&](const Member& member) {
    return !record.field(member.key) && record.field_ignoring_case(member.key);
  };
  if (std::ranges::none_of(map.members(), is_inexact)) return std::nullopt;
  Value::Map merged;
  for (const auto& field : record.fields) {
    std::vector<const Member*> spellings;
    for (const auto& member : map.members()) {
      if (text::equal_ignoring_case(member.key, field.name) && !member.value.is_null())
        spellings.push_back(&member);
    }
    if (spellings.empty()) continue;
    std::ranges::sort(spellings, {}, &Member::key);
    Value together;
    for (const auto* spelling : spellings) together = overlay(std::move(together), spelling->value);
    merged.push_back({spellings.back()->key, std::move(together), spellings.back()->key_span});
  }
  return merged;
}

TypeFault fault_for(const Value& value, Form form) {
  const auto wanted = form == Form::integer ? "a whole number" : describe(zero_of(form).type());
  return {{}, fmt::format("must be {}, not {}", wanted, describe(value.type()))};
}

/// The fault of what is below a step, with the step added to its path.
TypeFault below(document::Path::Step step, TypeFault fault) {
  fault.path = document::Path(std::vector{std::move(step)}) / fault.path;
  return fault;
}

Value shared_copy_of(Value value) {
  value.share();
  return value;
}

struct FieldValue {
  const Field* field;
  const Member* member;
  Decoded decoded;
};

/// Follows a value along its shape. Given a list, it adds the deviations to that, and builds nothing.
class Walker {
 public:
  explicit Walker(std::vector<Deviation>* deviations = nullptr) : deviations_(deviations) {}

  Decoded visit(const Value& value, const Shape& shape, Reader reader) {
    if (!has_form(value, shape.form)) return wrong_type(value, shape, reader);
    // The CRD checks nothing inside an inner matrix or merge.
    if (reader == Reader::api_server && shape.name.starts_with("Inner"))
      return builds() ? Decoded{value} : visit(value, shape, Reader::go);
    if (shape.form != Form::record && !shape.element) return builds() ? Decoded{value} : Decoded{};
    auto decoded = shape.form == Form::record ? record(value, shape, reader)
                   : shape.form == Form::map  ? map(value, *shape.element, reader)
                                              : list(value, *shape.element, reader);
    decoded.value.set_span(value.span());
    return decoded;
  }

 private:
  bool builds() const { return !deviations_; }
  void note(const Deviation& deviation) {
    if (deviations_) deviations_->push_back(deviation);
  }

  Decoded wrong_type(const Value& value, const Shape& shape, Reader reader) {
    if (!value.is_null() || reader == Reader::api_server) note({Deviation::Kind::wrong_type, &value, &shape});
    if (!builds()) return {};
    return {shape.form == Form::record ? visit(Value::map(), shape, reader).value : zero_of(shape.form),
            value.is_null() ? std::nullopt : std::optional(fault_for(value, shape.form))};
  }

  Decoded record(const Value& written, const Shape& shape, Reader reader) {
    const auto merged =
        builds() && reader == Reader::go ? with_spellings_merged(written, shape) : std::nullopt;
    const auto& value = merged ? *merged : written;
    std::vector<FieldValue> found;
    if (builds()) found.reserve(std::min(value.members().size(), shape.fields.size()));
    for (const auto& member : value.members()) {
      const auto* field = field_for(member, shape, reader);
      if (!field) note({Deviation::Kind::unknown_field, &value, &shape, &member});
      if (!field || member.value.is_null()) continue;
      // Helm's values are free in content, yet the CRD wants a map.
      static const Shape free_map{Form::map};
      if (field->name == "valuesObject" && !member.value.is_map())
        note({Deviation::Kind::wrong_type, &member.value, &free_map});
      auto decoded = visit(member.value, *field->shape, reader);
      if (builds()) found.push_back({field, &member, std::move(decoded)});
    }
    if (builds()) return assembled(found, shape, reader);
    for (const auto& field : shape.fields) {
      if (field.required && reader == Reader::api_server && value[field.name].is_null())
        note({Deviation::Kind::missing_field, &value, &shape, nullptr, &field});
    }
    return {};
  }

  Decoded assembled(std::vector<FieldValue>& found, const Shape& shape, Reader reader) {
    Value::Map members;
    members.reserve(found.size());
    std::optional<TypeFault> fault;
    for (const auto& field : shape.fields) {
      const auto each = std::ranges::find(found, &field, &FieldValue::field);
      if (each == found.end()) {
        if (field.required)
          members.push_back({std::string(field.name), visit({}, *field.shape, reader).value});
        continue;
      }
      auto& [value, its_fault] = each->decoded;
      if (its_fault && !fault) fault = below(each->member->key, *std::move(its_fault));
      if (!is_omitted(field, value))
        members.emplace_back(std::string(field.name), std::move(value), each->member->key_span);
    }
    return {std::move(members), std::move(fault)};
  }

  Decoded map(const Value& value, const Shape& element, Reader reader) {
    Decoded whole;
    if (builds()) whole.value.edit_members().reserve(value.members().size());
    for (const auto& member : value.members()) {
      if (reader == Reader::api_server && member.value.is_null()) continue;
      auto [decoded, fault] = visit(member.value, element, reader);
      if (fault && !whole.fault) whole.fault = below(member.key, *std::move(fault));
      if (builds()) whole.value.edit_members().emplace_back(member.key, std::move(decoded), member.key_span);
    }
    return whole;
  }

  Decoded list(const Value& value, const Shape& element, Reader reader) {
    if (element.form == Form::any) return builds() ? Decoded{shared_copy_of(value)} : Decoded{};
    Decoded whole;
    if (builds()) whole.value.edit_items().reserve(value.items().size());
    for (std::size_t index = 0; index < value.items().size(); ++index) {
      auto [decoded, fault] = visit(value.items()[index], element, reader);
      if (fault && !whole.fault) whole.fault = below(index, *std::move(fault));
      if (builds()) whole.value.append(std::move(decoded));
    }
    return whole;
  }

  std::vector<Deviation>* deviations_;
};

}  // namespace

Decoded decode(const Value& value, const Shape& shape, Reader reader) {
  return Walker().visit(value, shape, reader);
}

std::vector<Deviation> deviations_in(const Value& value, const Shape& shape, Reader reader) {
  std::vector<Deviation> deviations;
  Walker(&deviations).visit(value, shape, reader);
  return deviations;
}

bool is_zero(const Value& value) {
  return !value.is_true() && value.number().value_or(0) == 0 && value.text().empty() &&
         value.items().empty() && value.members().empty();
}

void drop_null_members(Value& value) {
  if (value.is_list()) {
    for (auto& item : value.edit_items()) drop_null_members(item);
  } else if (value.is_map()) {
    std::erase_if(value.edit_members(), [](const Member& member) { return member.value.is_null(); });
    for (auto& member : value.edit_members()) drop_null_members(member.value);
  }
}

std::size_t bytes_of(const Value& value) {
  std::size_t bytes = sizeof(Value) + value.text().size();
  for (const auto& item : value.items()) bytes += bytes_of(item);
  for (const auto& member : value.members()) {
    bytes += sizeof(Member) - sizeof(Value) + member.key.size() + bytes_of(member.value);
  }
  return bytes;
}

}  // namespace appset::render
