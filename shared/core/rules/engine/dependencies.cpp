#include "rules/engine/dependencies.hpp"

#include <algorithm>
#include <vector>

#include "rules/engine/scope.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

constexpr std::string_view keys_of = "keys of ";

class Table {
 public:
  static const Table& instance() {
    static const Table table;
    return table;
  }

  std::vector<Dependency> dependencies;
  std::vector<ApplicationCheck> checks;

 private:
  Table() {
    for (const auto* rule : rules_for(model::Role::application, /*is_generated=*/true)) {
      if (rule->parts.empty()) add(*rule, {rule->check, rule->depends_on});
      for (const auto& part : rule->parts) add(*rule, part);
    }
  }

  void add(const Rule& rule, const RulePart& part) {
    checks.push_back({&rule, part.check});
    for (const auto written : part.depends_on) {
      if (!written.empty()) checks.back().dependencies.push_back(index_of(Dependency(written)));
    }
  }

  std::size_t index_of(const Dependency& dependency) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(dependencies, dependency) - dependencies.begin());
    if (index == dependencies.size()) dependencies.push_back(dependency);
    return index;
  }
};

}  // namespace

Dependency::Dependency(std::string_view written) : keys_only(written.starts_with(keys_of)) {
  if (keys_only) written.remove_prefix(keys_of.size());
  const auto bracket = written.find('[');
  for (const auto key : text::split(written.substr(0, bracket), '.')) path = path / key;
  if (bracket != std::string_view::npos) path = path / text::trim(written.substr(bracket), "[]");
}

std::span<const Dependency> all_dependencies() {
  return Table::instance().dependencies;
}

std::span<const ApplicationCheck> application_checks() {
  return Table::instance().checks;
}

}  // namespace appset::rules
