#pragma once

#include <string>

namespace appset::plugin {

/// docs/rules.md, from the table of rules.
std::string rule_reference();

}  // namespace appset::plugin
