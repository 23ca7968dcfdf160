#include "rules/generators.hpp"

#include <algorithm>

#include "model/schema.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

constexpr int deepest = 2;

void collect(const GeneratorEntry& entry, std::vector<GeneratorEntry>& entries) {
  entries.push_back(entry);
  for (const auto* generator : entry.generators()) {
    const bool is_matrix = generator->key == "matrix";
    if (!is_matrix && generator->key != "merge") continue;
    const auto children = generator->value["generators"].items();
    for (const auto& child : children) {
      const bool second_of_matrix = is_matrix && &child != children.data();
      collect({child, entry.depth + 1, entry.interpolated || second_of_matrix, entry.interpolated}, entries);
    }
  }
}

}  // namespace

std::vector<const document::Member*> GeneratorEntry::generators() const {
  const auto& shape = model::shape_named(depth == deepest ? "TerminalGenerator" : "Generator");
  std::vector<const document::Member*> found;
  for (const auto& member : value.members()) {
    const auto* field = depth == deepest ? shape.field_ignoring_case(member.key) : shape.field(member.key);
    if (field && field->name != "selector" && !member.value.is_null()) found.push_back(&member);
  }
  return found;
}

bool has_template(const GeneratorEntry& entry) {
  return entry.depth == 0 && std::ranges::any_of(entry.generators(), [](const document::Member* generator) {
           return says_anything(generator->value["template"]);
         });
}

std::vector<bool> made_of_lists(const std::vector<GeneratorEntry>& entries) {
  std::vector<bool> answers;
  for (const auto& entry : entries) {
    if (entry.depth == 0) answers.push_back(true);
    for (const auto* generator : entry.generators()) {
      if (!text::is_one_of(generator->key, {"list", "matrix", "merge"})) answers.back() = false;
    }
  }
  return answers;
}

bool says_anything(const document::Value& value) {
  if (value.is_map()) return std::ranges::any_of(value.members(), says_anything, &document::Member::value);
  return value.is_true() || !value.text().empty() || !value.items().empty() ||
         value.number().value_or(0) != 0;
}

std::vector<GeneratorEntry> generator_entries(const document::Value& set_spec) {
  std::vector<GeneratorEntry> entries;
  for (const auto& entry : set_spec["generators"].items()) collect({entry}, entries);
  return entries;
}

}  // namespace appset::rules
