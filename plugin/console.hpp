#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

namespace appset::plugin {

enum class Colour { bold, dim, red, yellow, green, blue };

/// Results go to `out`, everything else to `err`.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool coloured = false;  ///< Of `out`.

  /// The process's own streams, coloured only on a terminal and without NO_COLOR.
  static Console standard();

  std::string paint(Colour colour, std::string_view text) const;
  /// One line on `err`. Users' text in it cannot steer the terminal.
  void tell(std::string_view line) const;
};

}  // namespace appset::plugin
