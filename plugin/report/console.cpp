#include "plugin/report/console.hpp"

#include <array>
#include <iostream>
#include <mutex>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "http/environment.hpp"
#include "redact/redactor.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using http::process_environment;

bool locale_is_utf8() {
  for (const auto* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    if (!process_environment(name).empty())
      return text::contains(text::ascii_lower(process_environment(name)), "utf");
  }
  return false;
}

}  // namespace

Console Console::standard() {
  const bool terminal = isatty(STDOUT_FILENO) && process_environment("TERM") != "dumb";
  return {std::cout, std::cerr, terminal && process_environment("NO_COLOR").empty(), terminal,
          locale_is_utf8()};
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

void Console::print_note(std::string_view line) const {
  // Builds and fetches print notes from their threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  err << text::printable(redact::text(line)) << '\n';
}

}  // namespace appset::plugin
