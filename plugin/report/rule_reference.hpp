#pragma once

#include <string>

#include "rules/engine/rule.hpp"

namespace appset::plugin {

/// A rule's explanation, remedy and examples, in Markdown.
std::string markdown_of(const rules::Rule& rule);

/// docs/reference/rules.md, from the table of rules.
std::string rule_reference();

}  // namespace appset::plugin
