#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace appset::plugin {

using TableRow = std::vector<std::string>;

/// Columns as kubectl lays them out. The first row is the heading. Cells cannot steer the terminal.
void print_table(std::ostream& out, std::vector<TableRow> rows);

}  // namespace appset::plugin
