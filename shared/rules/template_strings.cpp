#include "rules/template_strings.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "render/argo_functions.hpp"
#include "render/placeholders.hpp"
#include "rules/rendered.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

using document::Path;
using document::Value;
using gotemplate::Template;

void collect(const Value& value, const Value& overriding, const Path& field,
             std::vector<TemplateString>& strings) {
  if (!value.is_map() && says_anything(overriding)) return;
  if (Template::has_actions(value.text())) strings.push_back({value, field});
  for (const auto& member : value.members())
    collect(member.value, overriding[member.key], field / member.key, strings);
  for (std::size_t index = 0; index < value.items().size(); ++index)
    collect(value.item(index), {}, field / index, strings);
}

bool branches(std::string_view text) {
  static const RE2 block(R"(\{\{-?\s*(if|with|range|define|block)\b)");
  return RE2::PartialMatch(text, block);
}

bool has_fields(const render::ParameterNames& names, const std::string& name) {
  const auto next = names.names.lower_bound(name + ".");
  return next != names.names.end() && next->starts_with(name + ".");
}

void add_go_uses(const TemplateString& string, const Template& parsed, const render::ParameterNames& names,
                 std::vector<Use>& uses) {
  for (const auto& reference : parsed.references()) {
    if (reference.guarded) continue;
    std::string name;
    for (const auto& key : reference.chain) {
      name.append(name.empty() ? "" : ".").append(key);
      if (!names.may_give(name)) break;
    }
    uses.push_back({string.value, string.field, reference.extent, name, names.may_give(name),
                    has_fields(names, name), !branches(string.value.text())});
  }
}

void add_uses(const Subject& set, const Value& entry, std::vector<Use>& uses) {
  const bool go = set.spec()["goTemplate"].is_true();
  const auto names = render::parameter_names(entry, go);
  // An empty list says nothing about the rows that it will be given.
  if (names.names.empty() && !names.open_ended()) return;
  std::vector<Use> found;
  for (const auto& string : template_strings(set, entry)) {
    if (go) {
      const auto parsed = Template::parse(string.value.text(), render::argo_functions());
      // A template that writes to its row can give any parameter to later ones.
      if (parsed.error() || parsed.changes_data()) return;
      add_go_uses(string, parsed, names, found);
      continue;
    }
    for (const auto& [extent, name] : render::find_placeholders(string.value.text()).found) {
      const bool could_be_a_name = !name.starts_with('.') && !text::contains(name, "|");
      found.push_back({string.value, string.field, extent, std::string(name),
                       could_be_a_name && names.may_give(name), false, true});
    }
  }
  for (auto& use : found) {
    if (set.rendered->outcome() == render::Outcome::rendered) use.certain = false;
    uses.push_back(std::move(use));
  }
}

}  // namespace

std::vector<TemplateString> template_strings(const Subject& set, const Value& entry) {
  std::vector<TemplateString> strings;
  const auto generators = GeneratorEntry{entry}.generators();
  if (generators.empty()) return strings;
  const auto& own = generators.front()->value["template"];
  collect(set.spec()["template"], own, {}, strings);
  collect(own, {}, {}, strings);
  if (const auto& patch = set.spec()["templatePatch"]; Template::has_actions(patch.text()))
    strings.push_back({patch, {}});
  return strings;
}

std::vector<Use> uses_without_rows(const Subject& set) {
  std::vector<Use> uses;
  for (const auto* entry : entries_without_rows(set)) add_uses(set, *entry, uses);
  return uses;
}

render::ParameterNames all_parameter_names(const Subject& set) {
  render::ParameterNames all;
  for (const auto& entry : set.spec()["generators"].items()) {
    auto names = render::parameter_names(entry, set.spec()["goTemplate"].is_true());
    all.names.merge(names.names);
    all.open_prefixes.merge(names.open_prefixes);
  }
  return all;
}

bool takes_free_text(const Path& field) {
  return field.empty() || std::ranges::any_of(field.steps(), [](const Path::Step& step) {
           const auto* key = std::get_if<std::string>(&step);
           return key && text::is_one_of(*key, {"values", "valuesObject", "parameters", "patches", "plugin",
                                                "jsonnet", "annotations", "commonAnnotations", "info",
                                                "ignoreDifferences", "templatePatch"});
         });
}

}  // namespace appset::rules
