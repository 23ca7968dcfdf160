#include "plugin/report/rule_reference.hpp"

#include <fmt/format.h>

#include "rules/table.hpp"

namespace appset::plugin {

std::string rule_reference() {
  std::string page =
      "# Rules\n\n"
      "<!-- Written by `kubectl appset rules -o markdown`. Edit shared/rules/checks, not this page. -->\n\n"
      "A rule's severity is the worst that it gives; [validate.md](validate.md) says what each means, and\n"
      "[policy.md](policy.md) how to change it. Examples show only the fields that matter.\n\n"
      "| Rule | Severity | Finds |\n|---|---|---|\n";
  for (const auto& rule : rules::all_rules()) {
    page += fmt::format("| [{0}](#{0}) | {1} | {2} |\n", rule.name, name_of(rule.severity), rule.summary);
  }
  for (const auto& rule : rules::all_rules()) {
    page += fmt::format("\n## {}\n\n{}\n\nRemedy: {}.\n\nBad:\n\n```yaml\n{}```\n\nGood:\n\n```yaml\n{}```\n",
                        rule.name, rule.explanation, rule.remedy, rule.bad, rule.good);
  }
  return page;
}

}  // namespace appset::plugin
