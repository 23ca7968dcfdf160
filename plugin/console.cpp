#include "plugin/console.hpp"

#include <array>
#include <cstdlib>
#include <iostream>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

std::string_view environment(const char* name) {
  const auto* value = std::getenv(name);
  return value ? value : "";
}

bool locale_is_utf8() {
  for (const auto* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    if (!environment(name).empty()) return text::contains(text::ascii_lower(environment(name)), "utf");
  }
  return false;
}

}  // namespace

Console Console::standard() {
  const bool terminal = isatty(STDOUT_FILENO) && environment("TERM") != "dumb";
  return {std::cout, std::cerr, terminal && environment("NO_COLOR").empty(), terminal, locale_is_utf8()};
}

ScreenSize Console::size() const {
  winsize window{};
  if (!terminal || ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0) return {};
  return {window.ws_col, window.ws_row};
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
