#include <memory>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "document/read.hpp"
#include "gotemplate/walk.hpp"
#include "render/generators/generators.hpp"
#include "render/rows.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Path;
using document::Value;

/// Without goTemplate, an element holds strings, and a map of strings under `values`.
void check_strings(const Value& element, const Generator& generator, std::size_t index, Context& context) {
  const auto refuse = [&](const Path& path, const std::string& name, const Value& value, const char* wanted) {
    context.report.fail({Failure::Kind::bad_element,
                         {generator.path / "elements" / index / path},
                         fmt::format("without goTemplate, {} must be {}, not {}", text::quote(name), wanted,
                                     describe(value.type())),
                         name});
  };
  for (const auto& [key, value, span] : element.members()) {
    if (key != "values") {
      if (!value.is_string()) refuse({key}, key, value, "a string");
      continue;
    }
    if (!value.is_map()) refuse({key}, key, value, "a map of strings");
    for (const auto& inner : value.members()) {
      if (!inner.value.is_string()) refuse({key, inner.key}, "values." + inner.key, inner.value, "a string");
    }
  }
}

Row row_with_dotted_values(const Value& element, Meter& meter) {
  meter.hold_row_bytes(gotemplate::member_bytes + bytes_of(element));
  Row::Map row;
  for (const auto& [key, value, span] : element.members()) {
    if (value.is_string()) row.insert_or_assign(key, value.text());
    for (const auto& inner : value.members()) row.insert_or_assign("values." + inner.key, inner.value.text());
  }
  return row;
}

Value read_elements(const Generator& generator, Context& context) {
  const auto refuse = [&](const std::string& cause) {
    context.report.fail(
        {Failure::Kind::bad_elements_yaml, {generator.path / "elementsYaml"}, "elementsYaml " + cause});
  };
  Value elements;
  try {
    elements = context.meter.read(generator.value["elementsYaml"].text());
  } catch (const document::ReadError& error) {
    refuse(fmt::format("does not parse, at its line {}: {}", error.position().line,
                       text::printable(error.what())));
  }
  if (!elements.is_list() && !elements.is_null()) {
    refuse(fmt::format("must be a list of maps, not {}", describe(elements.type())));
  }
  for (const auto& element : elements.items()) {
    if (element.is_map() || element.is_null()) continue;
    refuse(fmt::format("must be a list of maps, but holds {}", describe(element.type())));
  }
  return elements;
}

}  // namespace

Generated list_rows(const Generator& generator, Context& context) {
  Generated generated;
  // The rows borrow their strings from it. The copy is free, since `decode` shares the list.
  const auto list = std::make_shared<const Value>(generator.value["elements"]);
  const auto elements = list->items();
  generated.rows.reserve(elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const auto& element = elements[index];
    if (!element.is_map() && !element.is_null()) {
      context.report.fail({Failure::Kind::bad_element,
                           {generator.path / "elements" / index},
                           fmt::format("an element must be a map, not {}", describe(element.type()))});
    }
    if (!context.go_mode()) check_strings(element, generator, index, context);
    const bool has_dotted_values = !context.go_mode() && element.find("values");
    generated.rows.push_back({has_dotted_values ? row_with_dotted_values(element, context.meter)
                                                : structured_row(element, context.meter, list),
                              index});
  }
  if (!generator.value["elementsYaml"].text().empty()) {
    const auto more = read_elements(generator, context);
    for (const auto& element : more.items())
      generated.rows.push_back({structured_row(element, context.meter)});
  }
  return generated;
}

}  // namespace appset::render
