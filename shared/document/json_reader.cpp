#include "document/json_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "document/builder.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::document {
namespace {

// Turns offsets into positions. Offsets must not decrease.
class PositionCounter {
 public:
  explicit PositionCounter(std::string_view text)
      : text_(text),
        one_ascii_line_(!text::contains(text::trim(text, "\n"), "\n") && !text.starts_with('\n') &&
                        is_ascii(text)) {}

  Position at(std::size_t offset) {
    if (one_ascii_line_) return {1, static_cast<std::uint32_t>(offset + 1)};
    for (; offset_ < std::min(offset, text_.size()); ++offset_) {
      const auto byte = static_cast<unsigned char>(text_[offset_]);
      if (byte == '\n') {
        position_ = {position_.line + 1, 1};
      } else if ((byte & 0xC0) != 0x80) {
        ++position_.column;
      }
    }
    return position_;
  }

 private:
  static bool is_ascii(std::string_view text) {
    unsigned char bits = 0;
    for (const char byte : text) bits |= static_cast<unsigned char>(byte);
    return bits < 0x80;
  }

  std::string_view text_;
  bool one_ascii_line_;  // As all that the API server sends is.
  std::size_t offset_ = 0;
  Position position_{1, 1};
};

// Go reads half a surrogate pair as U+FFFD, which RapidJSON refuses. The two escapes are of one length, so
// positions stay.
std::string with_lone_surrogates_replaced(std::string_view text) {
  constexpr std::size_t escape_size = 6;
  const auto is_half = [&](std::size_t at, std::string_view second_digits) {
    return at + escape_size <= text.size() && text.substr(at, 2) == "\\u" &&
           text::contains("dD", text.substr(at + 2, 1)) &&
           text::contains(second_digits, text.substr(at + 3, 1)) &&
           text::parse_prefixed(std::string("0x").append(text.substr(at + 2, 4)));
  };
  constexpr std::string_view high = "89abAB";
  constexpr std::string_view low = "cdefCDEF";
  std::string mended(text);
  for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, high) && is_half(at + escape_size, low)) {
      at += escape_size;
    } else if (is_half(at, high) || is_half(at, low)) {
      mended.replace(at, escape_size, "\\ufffd");
    }
  }
  return mended;
}

class JsonReader {
 public:
  JsonReader(std::string_view text, const Limits& limits)
      : text_(text), input_(text.data(), text.size()), positions_(text), builder_(limits) {}

  bool at_end() {
    rapidjson::SkipWhitespace(input_);
    return input_.Tell() == text_.size();
  }

  Document next() {
    constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseStopWhenDoneFlag |
                               rapidjson::kParseNumbersAsStringsFlag;
    if (const auto result = rapidjson::Reader().Parse<flags>(input_, *this); result.IsError()) {
      const auto cause = text::trim(rapidjson::GetParseError_En(result.Code()), ".");
      throw ReadError(positions_.at(result.Offset()), "not valid JSON: " + text::ascii_lower(cause));
    }
    return builder_.take();
  }

  // RapidJSON's handler interface.
  bool Null() { return scalar(nullptr); }
  bool Bool(bool flag) { return scalar(flag); }
  bool String(const char* text, rapidjson::SizeType size, bool) {
    return scalar(std::string_view(text, size));
  }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool) {
    if (const auto whole = text::parse_decimal({text, size})) return scalar(*whole);
    const double real = std::strtod(std::string(text, size).c_str(), nullptr);
    if (std::isinf(real)) throw ReadError(token().begin, "not valid JSON: a number is too large");
    return scalar(real);
  }
  bool Key(const char* text, rapidjson::SizeType size, bool) {
    builder_.key(std::string(text, size), token());
    return true;
  }
  // Numbers arrive as text, so these are never called.
  static bool Int(int) { return false; }
  static bool Uint(unsigned) { return false; }
  static bool Int64(std::int64_t) { return false; }
  static bool Uint64(std::uint64_t) { return false; }
  static bool Double(double) { return false; }
  bool StartObject() { return open(Value::Type::map); }
  bool StartArray() { return open(Value::Type::list); }
  bool EndObject(rapidjson::SizeType) { return close(); }
  bool EndArray(rapidjson::SizeType) { return close(); }

 private:
  std::size_t token_begin() const {
    auto begin = token_end_;
    while (text_[begin] <= ' ' || text_[begin] == ',' || text_[begin] == ':') ++begin;
    return begin;
  }

  Span span_between(std::size_t begin, std::size_t end) {
    token_end_ = end;
    return {positions_.at(begin), positions_.at(end)};
  }

  Span token() { return span_between(token_begin(), input_.Tell()); }

  Span bracket() {
    const auto begin = token_begin();
    return span_between(begin, begin + 1);
  }

  bool scalar(Value value) {
    value.set_span(token());
    builder_.add(std::move(value));
    return true;
  }

  bool open(Value::Type type) {
    builder_.open(type, bracket().begin);
    return true;
  }

  bool close() {
    builder_.add(builder_.close(bracket().end));
    return true;
  }

  std::string_view text_;
  rapidjson::MemoryStream input_;
  PositionCounter positions_;
  Builder builder_;
  std::size_t token_end_ = 0;
};

}  // namespace

void read_json_values(std::string_view text, const Limits& limits, std::vector<Document>& documents) {
  const bool has_surrogates = text::contains(text, "\\ud") || text::contains(text, "\\uD");
  const auto mended = has_surrogates ? with_lone_surrogates_replaced(text) : "";
  JsonReader reader(has_surrogates ? mended : text, limits);
  while (!reader.at_end()) documents.push_back(reader.next());
}

}  // namespace appset::document
