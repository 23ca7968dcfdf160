#include "text/unicode.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <utf8proc.h>

namespace appset::text {
namespace {

template <typename Visit>
void for_each_rune(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto rune = first_rune(text);
    visit(rune.code);
    text.remove_prefix(rune.size);
  }
}

bool steers_terminal(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
  const bool separates_or_reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return control || separates_or_reorders;
}

}  // namespace

Rune first_rune(std::string_view text) {
  if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80) return {byte, 1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size <= 0) return {replacement_character, 1};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

void append_rune(std::string& text, char32_t code) {
  auto point = static_cast<utf8proc_int32_t>(code);
  if (!utf8proc_codepoint_valid(point)) point = replacement_character;
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
}

std::size_t rune_count(std::string_view text) {
  std::size_t count = 0;
  for_each_rune(text, [&](char32_t) { ++count; });
  return count;
}

bool is_ascii(std::string_view bytes) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    bits |= word;
  }
  for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
  return (bits & 0x8080808080808080) == 0;
}

bool is_printable_ascii(std::string_view bytes) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof(word); bytes.remove_prefix(sizeof(word))) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    // Only a byte out of range gets its top bit set, or carries into the next.
    bits |= (word - ' ' * ones) | (word + ones);
  }
  return (bits & 0x80 * ones) == 0 &&
         std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string to_valid_utf8(std::string_view bytes) {
  if (is_ascii(bytes)) return std::string(bytes);
  std::string text;
  text.reserve(bytes.size());
  for_each_rune(bytes, [&](char32_t code) { append_rune(text, code); });
  return text;
}

std::string decode(std::string_view bytes) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  if (input.GetType() == rapidjson::kUTF8) {
    return to_valid_utf8(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  }
  std::string text;
  // The stream reads one unit ahead, and gives zero past its end.
  while (input.Peek() != 0 || memory.Tell() < bytes.size()) {
    unsigned code = 0;
    append_rune(text, rapidjson::AutoUTF<unsigned>::Decode(input, &code) ? code : replacement_character);
  }
  return text;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_rune(text,
                [&](char32_t code) { width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)); });
  return width;
}

std::string printable(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
  std::string line;
  for_each_rune(text, [&](char32_t code) {
    switch (code) {
      case '\n': line += "\\n"; return;
      case '\r': line += "\\r"; return;
      case '\t': line += "\\t"; return;
      default: break;
    }
    if (steers_terminal(code)) {
      line += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_rune(line, code);
    }
  });
  return line;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 160;
  std::size_t end = 0;
  while (end < std::min(text.size(), longest)) end += first_rune(text.substr(end)).size;
  return fmt::format("\"{}{}\"", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

}  // namespace appset::text
