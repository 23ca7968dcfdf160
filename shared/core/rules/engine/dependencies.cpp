#include "rules/engine/dependencies.hpp"

#include <algorithm>
#include <functional>
#include <optional>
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
  std::optional<std::size_t> whole{};  ///< The dependency on its value.
  std::optional<std::size_t> keys{};   ///< The one on its keys alone.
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
      field = found == field->children.end() ? &field->children.emplace_back(Field{key}) : &*found;
    }
    (dependency.keys_only ? field->keys : field->whole) = index;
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
  if (left.is_string()) return left.text() == right.text();
  if (!left.is_list() && !left.is_map()) return left == right;
  if (content_of(left) == content_of(right)) return true;
  if (left.is_list()) return std::ranges::equal(left.items(), right.items(), is_same);
  return std::ranges::equal(left.members(), right.members(), [](const Member& one, const Member& other) {
    return is_same_key(one, other) && is_same(one.value, other.value);
  });
}

bool has_same_keys(const Value& left, const Value& right) {
  return left.type() == right.type() && std::ranges::equal(left.members(), right.members(), is_same_key);
}

bool agree(const Value* left, const Value* right) {
  return left && right ? is_same(*left, *right) : left == right;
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

std::span<const std::size_t> dependencies_of(const Rule& rule) {
  return Table::instance().of_rule[static_cast<std::size_t>(&rule - all_rules().data())];
}

void DependencyValues::advance(const Value& application) {
  if (!first_.field) {
    first_ = first_at(Table::instance().root, first_.value);
    seen_.resize(Table::instance().dependencies.size());
  }
  numbers_ = {};
  compare(first_, &application);
}

DependencyValues::First DependencyValues::first_at(const Field& field, const Value* value) {
  First first{&field, value};
  if (field.children.empty()) return first;
  first.children.reserve(field.children.size());
  if (value) first.by_position.resize(value->members().size());
  for (const auto& child : field.children) {
    const auto* member = value ? value->member(child.key) : nullptr;
    const auto& below = first.children.emplace_back(first_at(child, member ? &member->value : nullptr));
    if (member) first.by_position[static_cast<std::size_t>(member - value->members().data())] = &below;
  }
  return first;
}

void DependencyValues::compare(const First& first, const Value* value) {
  const auto& field = *first.field;
  if (field.whole) {
    if (agree(first.value, value)) return;
    numbers_.at(*field.whole) = number_for(*field.whole, value);
  }
  if (!field.keys && field.children.empty()) return;
  if (first.value && value && has_same_keys(*first.value, *value)) {
    const auto members = value->members();
    for (std::size_t index = 0; index < first.by_position.size(); ++index) {
      if (const auto* child = first.by_position[index]) compare(*child, &members[index].value);
    }
  } else if (first.value || value) {
    if (field.keys) numbers_.at(*field.keys) = number_for(*field.keys, value);
    for (const auto& child : first.children) compare(child, value ? value->find(child.field->key) : nullptr);
  }
}

std::uint8_t DependencyValues::number_for(std::size_t dependency, const Value* value) {
  varying_.set(dependency);
  auto& [by_hash, misses_in_a_row] = seen_[dependency];
  if (misses_in_a_row >= most_misses_in_a_row) return unnumbered;
  const auto hash = hash_of(value);
  if (const auto found = by_hash.find(hash); found != by_hash.end()) {
    if (!agree(found->second.value, value)) return unnumbered;
    misses_in_a_row = 0;
    return found->second.number;
  }
  ++misses_in_a_row;
  const auto number = static_cast<std::uint8_t>(by_hash.size() + 1);
  if (number != unnumbered) by_hash.try_emplace(hash, value, number);
  return number;
}

}  // namespace appset::rules
