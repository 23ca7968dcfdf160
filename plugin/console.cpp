#include "plugin/console.hpp"

#include <array>
#include <cstdlib>
#include <iostream>

#include <fmt/format.h>
#include <unistd.h>

#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

std::string_view environment(const char* name) {
  const auto* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Console Console::standard() {
  const bool coloured =
      isatty(STDOUT_FILENO) && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  return {std::cout, std::cerr, coloured};
}

std::string Console::paint(Colour colour, std::string_view text) const {
  constexpr std::array codes = {"1", "2", "1;31", "1;33", "1;32", "1;34"};
  return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(colour)), text)
                  : std::string(text);
}

void Console::tell(std::string_view line) const {
  err << text::printable(line) << '\n';
}

}  // namespace appset::plugin
