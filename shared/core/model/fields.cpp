#include "model/fields.hpp"

#include <span>

namespace appset::model {
namespace {

using document::Value;

/// A path's first key, and what follows it.
struct FirstStep {
  explicit FirstStep(std::string_view path)
      : key(path.substr(0, path.find('.'))), is_list(key.ends_with("[]")) {
    if (key.size() < path.size()) rest = path.substr(key.size() + 1);
    if (is_list) key.remove_suffix(2);
  }

  std::string_view key;
  bool is_list;
  std::string_view rest;
};

void collect(const Value& value, std::string_view path, std::vector<const document::Member*>& found) {
  const FirstStep step(path);
  const auto* member = value.member(step.key);
  if (!member) return;
  if (step.rest.empty()) return found.push_back(member);
  for (const auto& inner : step.is_list ? member->value.items() : std::span(&member->value, 1))
    collect(inner, step.rest, found);
}

}  // namespace

std::vector<const document::Member*> fields_at(const Value& value, std::string_view path) {
  std::vector<const document::Member*> found;
  collect(value, path, found);
  return found;
}

void erase_fields_at(Value& value, std::string_view path) {
  const FirstStep step(path);
  auto* inner = value.is_map() ? value.find(step.key) : nullptr;
  if (!inner) return;
  if (step.rest.empty()) {
    value.erase(step.key);
  } else if (!step.is_list) {
    erase_fields_at(*inner, step.rest);
  } else if (inner->is_list()) {
    for (auto& item : inner->edit_items()) erase_fields_at(item, step.rest);
  }
}

}  // namespace appset::model
