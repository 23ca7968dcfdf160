#include "render/generators/generators.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "gotemplate/walk.hpp"
#include "render/rows.hpp"
#include "render/versions.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Path;
using document::Value;
using model::Selector;

struct Kind {
  std::string_view name;
  Generated (*rows)(const Generator&, Context&);
};

constexpr Kind kinds[] = {
    {"list", list_rows},
    {"clusters", cluster_rows},
    {"git", git_rows},
    {"scmProvider", supplied_rows},
    {"clusterDecisionResource", decision_rows},
    {"pullRequest", supplied_rows},
    {"matrix", matrix_rows},
    {"merge", merge_rows},
    {"plugin", supplied_rows},
};

constexpr std::size_t steps_per_run = 50;

}  // namespace

std::vector<std::string_view> kinds_in(const Value& entry) {
  std::vector<std::string_view> present;
  for (const auto& kind : kinds) {
    if (entry[kind.name].is_map()) present.push_back(kind.name);
  }
  return present;
}

Generated generate(const Entry& entry, std::string_view kind, bool rows_will_change, Context& context) {
  const auto selector = post_selector(entry, context);
  auto generated = generate({kind, entry.value[kind], entry.path / kind, rows_will_change}, context);
  select_rows(generated, selector, entry, context);
  return generated;
}

Generated generate(const Generator& generator, Context& context) {
  context.meter.step(steps_per_run);
  auto generated = std::ranges::find(kinds, generator.kind, &Kind::name)->rows(generator, context);
  context.meter.check_rows(generated.rows.size());
  return generated;
}

Selector post_selector(const Entry& entry, Context& context) {
  static const Value none;
  const auto& written = entry.value["selector"];
  const bool is_dropped = !written.is_null() &&
                          std::ranges::count(entry.path.steps(), Path::Step("generators")) > 2 &&
                          !context.set.spec()["applyNestedSelectors"].is_true() &&
                          !has(model::since::applies_nested_selectors, entry.path, context);
  return checked_selector(is_dropped ? none : written, Selector::Over::parameters, entry.path / "selector",
                          context);
}

void select_rows(Generated& generated, const Selector& selector, const Entry& entry, Context& context) {
  if (selector.empty() || generated.rows.empty()) return;
  const auto first = generated.rows.front().row;
  const auto size = bytes_of(entry.value["selector"]);
  const bool sees_string_maps = has(model::since::selects_in_string_maps, entry.path, context);
  std::optional<std::string> found;
  std::erase_if(generated.rows, [&](const Generated::Item& item) {
    context.meter.step(size / sizeof(Value));
    return !selector.matches([&](std::string_view key) -> std::optional<std::string_view> {
      found = flattened_value(item.row, key, sees_string_maps, context.meter);
      return found;
    });
  });
  const auto path = entry.path / "selector";
  if (generated.rows.empty() && generated.complete) {
    context.report.matched_nothing(
        {Remark::Kind::no_row_selected, {path}, "the selector drops every row", "", first});
  } else {
    context.report.matched(Remark::Kind::no_row_selected, path);
  }
}

void add_values(const Row& row, const Generator& generator, Context& context) {
  const auto written = generator.value["values"].members();
  if (written.empty()) return;
  context.substitution.check_options();
  gotemplate::Value::Map values;
  bool known = true;
  for (const auto& [key, value, span] : written) {
    const auto* text = context.substitution.parse(value.text());
    const auto filled =
        text ? context.substitution.fill(*text, row, {{generator.path / "values" / key}}) : value.text();
    known = known && filled;
    if (!filled) continue;
    context.meter.hold_row_bytes(gotemplate::member_bytes + key.size() + filled->size());
    values.emplace(context.go_mode() ? key : "values." + key, *filled);
  }
  if (context.go_mode()) {
    row.set("values", known ? Row(std::move(values), Row::Type::string_map) : unknown_map());
  } else {
    for (auto& [key, value] : values) row.set(key, std::move(value));
  }
}

Generated unknown_rows(const Generator& generator, std::string reason, Context& context) {
  context.report.note_outside_input();
  context.report.add(Unknown{Unknown::Kind::generator, {generator.path}, std::move(reason)});
  return {.complete = false};
}

Selector checked_selector(const Value& selector, Selector::Over over, const Path& path, Context& context) {
  context.meter.budget().scan(bytes_of(selector));
  Selector checked(selector, over);
  if (checked.faults().empty()) return checked;
  const auto& fault = checked.faults().front();
  context.report.fail({Failure::Kind::bad_selector, {path / fault.path}, fault.message, fault.text});
}

void fail_on_type(const Path& parent, const TypeFault& fault, Context& context) {
  const auto path = parent / fault.path;
  context.report.fail({Failure::Kind::wrong_type,
                       {path},
                       fmt::format("{} {}", text::printable(path.dotted()), fault.message)});
}

}  // namespace appset::render
