#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace appset::text {

inline constexpr char32_t replacement_character = 0xFFFD;

struct Rune {
  char32_t code;
  std::size_t size;  ///< In bytes.
};

/// The first character of a text that is not empty. As in Go, a bad byte is U+FFFD of size 1.
Rune first_rune(std::string_view text);
void append_rune(std::string& text, char32_t code);
std::size_t rune_count(std::string_view text);

bool is_ascii(std::string_view bytes);
/// From the space to the tilde.
bool is_printable_ascii(std::string_view bytes);

/// Each byte that is not valid UTF-8 becomes U+FFFD.
std::string to_valid_utf8(std::string_view bytes);

/// A file's bytes as UTF-8 without a byte-order mark, whichever Unicode encoding they were saved in.
std::string decode(std::string_view bytes);

/// The number of terminal cells that the text takes.
std::size_t display_width(std::string_view text);

/// One line that is safe in a terminal or a log: control and bidirectional characters are spelt out.
std::string printable(std::string_view text);

/// Users' text for a message: printable, in double quotes, and shortened if it is very long.
std::string quote(std::string_view text);

}  // namespace appset::text
