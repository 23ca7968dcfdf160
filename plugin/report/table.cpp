#include "plugin/report/table.hpp"

#include <algorithm>
#include <ostream>

#include "text/unicode.hpp"

namespace appset::plugin {

void print_table(std::ostream& out, std::vector<TableRow> rows) {
  constexpr std::size_t gap = 3;
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = text::printable(row[column]);
      widths[column] = std::max(widths[column], text::display_width(row[column]));
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line.append(row[column]).append(widths[column] + gap - text::display_width(row[column]), ' ');
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

}  // namespace appset::plugin
