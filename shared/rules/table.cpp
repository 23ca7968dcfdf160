#include "rules/table.hpp"

#include <algorithm>
#include <vector>

#include "text/suggest.hpp"

namespace appset::rules {

// Each is defined in the file of its name under checks/.
namespace checks {
extern const Rule duplicate_key;
}  // namespace checks

std::span<const Rule> all_rules() {
  using namespace checks;
  static const Rule rules[] = {duplicate_key};
  return rules;
}

const Rule* find_rule(std::string_view name) {
  const auto rules = all_rules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found == rules.end() ? nullptr : &*found;
}

std::string rule_name_hint(std::string_view unknown_name) {
  std::vector<std::string_view> names;
  for (const auto& rule : all_rules()) names.push_back(rule.name);
  const auto meant = text::closest(unknown_name, names);
  return meant ? did_you_mean(meant) : "\"kubectl appset rules\" lists them";
}

}  // namespace appset::rules
