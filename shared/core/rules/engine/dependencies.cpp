#include "rules/engine/dependencies.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>

#include "rules/engine/table.hpp"
#include "text/strings.hpp"

namespace appset::rules {

using document::Member;
using document::Value;

/// The dependencies' paths form a tree, so that one walk compares them all.
struct DependencyValues::Field {
  std::string key;
  std::size_t index = 0;
  std::vector<std::size_t> dependencies{};
  std::vector<Field> children{};
};

namespace {

using Field = DependencyValues::Field;

constexpr std::string_view keys_of = "keys of ";
// A value that is new so often probably differs in every Application.
constexpr std::size_t most_misses_in_a_row = 24;

class Table {
 public:
  static const Table& instance() {
    static const Table table;
    return table;
  }

  std::vector<Dependency> dependencies;
  std::vector<std::vector<std::size_t>> of_rule;
  Field root;
  std::size_t fields = 1;

 private:
  Table() {
    for (const auto& rule : all_rules()) {
      auto& own = of_rule.emplace_back();
      for (const auto written : rule.depends_on) {
        if (!written.empty()) own.push_back(add(Dependency(written)));
      }
    }
    if (dependencies.size() > Dependencies().size())
      throw std::length_error("the rules have too many dependencies");
  }

  std::size_t add(const Dependency& dependency) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(dependencies, dependency) - dependencies.begin());
    if (index < dependencies.size()) return index;
    dependencies.push_back(dependency);
    auto* field = &root;
    for (const auto& step : dependency.path.steps()) {
      const auto& key = std::get<std::string>(step);
      const auto found = std::ranges::find(field->children, key, &Field::key);
      field = found == field->children.end() ? &field->children.emplace_back(Field{key, fields++}) : &*found;
    }
    field->dependencies.push_back(index);
    return index;
  }
};

const void* content_of(const Value& value) {
  return value.is_list() ? static_cast<const void*>(value.items().data()) : value.members().data();
}

// Spans count, because they trace a problem back to the template.
bool is_same_key(const Member& left, const Member& right) {
  return left.key_span == right.key_span && left.key == right.key;
}

bool is_same(const Value& left, const Value& right) {
  if (left.type() != right.type() || left.span() != right.span()) return false;
  if (!left.is_list() && !left.is_map()) return left == right;
  if (content_of(left) == content_of(right)) return true;
  if (left.is_list()) return std::ranges::equal(left.items(), right.items(), is_same);
  return std::ranges::equal(left.members(), right.members(), [](const Member& one, const Member& other) {
    return is_same_key(one, other) && is_same(one.value, other.value);
  });
}

bool agree(const Dependency& dependency, const Value* left, const Value* right) {
  if (!left || !right) return left == right;
  if (!dependency.keys_only) return is_same(*left, *right);
  return left->type() == right->type() && std::ranges::equal(left->members(), right->members(), is_same_key);
}

// Rendering lets equal maps and lists share their content, so its address will do.
std::size_t hash_of(const Value* value) {
  if (!value) return 0;
  return value->is_string() ? std::hash<std::string_view>()(value->text())
                            : std::hash<const void*>()(content_of(*value));
}

}  // namespace

Dependency::Dependency(std::string_view written) : keys_only(written.starts_with(keys_of)) {
  if (keys_only) written.remove_prefix(keys_of.size());
  const auto bracket = written.find('[');
  for (const auto key : text::split(written.substr(0, bracket), '.')) path = path / key;
  if (bracket != std::string_view::npos) path = path / text::trim(written.substr(bracket), "[]");
}

std::span<const std::size_t> dependencies_of(std::size_t rule) {
  return Table::instance().of_rule[rule];
}

void DependencyValues::advance(const Value& application) {
  const auto& table = Table::instance();
  if (first_values_.empty()) {
    first_values_.resize(table.fields);
    remember_first(table.root, &first_);
  }
  numbers_ = {};
  compare(table.root, &application);
}

void DependencyValues::remember_first(const Field& field, const Value* value) {
  first_values_[field.index] = value;
  for (const auto& child : field.children) remember_first(child, value ? value->find(child.key) : nullptr);
}

void DependencyValues::compare(const Field& field, const Value* value) {
  const auto* first = first_values_[field.index];
  for (const auto dependency : field.dependencies) {
    if (agree(Table::instance().dependencies[dependency], first, value)) continue;
    varying_.set(dependency);
    numbers_.at(dependency) = number_for(dependency, value);
  }
  if (field.children.empty() || (first && value && content_of(*first) == content_of(*value))) return;
  for (const auto& child : field.children) {
    const auto* below = value ? value->find(child.key) : nullptr;
    if (below || first_values_[child.index]) compare(child, below);
  }
}

std::uint8_t DependencyValues::number_for(std::size_t dependency, const Value* value) {
  auto& [by_hash, misses_in_a_row] = seen_[dependency];
  if (misses_in_a_row >= most_misses_in_a_row) return unnumbered;
  const auto hash = hash_of(value);
  if (const auto found = by_hash.find(hash); found != by_hash.end()) {
    if (!agree(Table::instance().dependencies[dependency], found->second.value, value)) return unnumbered;
    misses_in_a_row = 0;
    return found->second.number;
  }
  ++misses_in_a_row;
  const auto number = static_cast<std::uint8_t>(by_hash.size() + 1);
  if (number != unnumbered) by_hash.try_emplace(hash, value, number);
  return number;
}

}  // namespace appset::rules
