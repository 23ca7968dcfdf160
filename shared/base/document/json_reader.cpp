#include "document/json_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "document/builder.hpp"
#include "text/base64.hpp"
#include "text/checkpoint.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

constexpr std::string_view shortest_too_large = "2e308";

// Turns offsets into positions. Offsets must not decrease.
class PositionCounter {
 public:
  explicit PositionCounter(std::string_view text)
      : text_(text),
        one_ascii_line_(!text::contains(text::trim(text, "\n"), "\n") && !text.starts_with('\n') &&
                        text::is_ascii(text)) {}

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
  std::string_view text_;
  bool one_ascii_line_;  // True of all that the API server sends.
  std::size_t offset_ = 0;
  Position position_{1, 1};
};

// Go reads half a surrogate pair as U+FFFD, which RapidJSON refuses. The two escapes are of one length, so
// positions stay.
std::string with_lone_surrogates_replaced(std::string_view text) {
  constexpr std::size_t escape_size = 6;
  const auto is_half = [&](std::size_t at, std::string_view second_digits) {
    return at + escape_size <= text.size() && text[at] == '\\' && text[at + 1] == 'u' &&
           text::contains("dD", text.substr(at + 2, 1)) &&
           text::contains(second_digits, text.substr(at + 3, 1)) &&
           text::parse_prefixed(std::string("0x").append(text.substr(at + 2, 4)));
  };
  constexpr std::string_view high = "89abAB";
  constexpr std::string_view low = "cdefCDEF";
  std::string fixed(text);
  for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, high) && is_half(at + escape_size, low)) {
      at += escape_size;
    } else if (is_half(at, high) || is_half(at, low)) {
      fixed.replace(at, escape_size, "\\ufffd");
    }
  }
  return fixed;
}

// Strings are unescaped in place, in a copy of the text. The original tells where each token stands.
class JsonReader {
 public:
  JsonReader(std::string_view text, const Limits& limits, const FieldMask& field_mask)
      : text_(text),
        copy_(with_lone_surrogates_replaced(text)),
        positions_(text),
        builder_(limits),
        next_(&field_mask),
        unpacked_depth_(field_mask.unpacked_depth),
        values_left_(field_mask.most_values) {
    field_masks_.reserve(16);
  }

  bool at_end() {
    rapidjson::SkipWhitespace(input_);
    return input_.Tell() == text_.size();
  }

  Document next() {
    constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseStopWhenDoneFlag |
                               rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseInsituFlag;
    if (const auto result = rapidjson::Reader().Parse<flags>(input_, *this); result.IsError()) {
      const auto cause = text::trim(rapidjson::GetParseError_En(result.Code()), ".");
      throw ReadError(positions_.at(result.Offset()), "not valid JSON: " + text::ascii_lower(cause));
    }
    return builder_.take();
  }

  // RapidJSON's handler interface.
  bool Null() { return !next_ || scalar(nullptr, word_just_read("null")); }
  bool Bool(bool flag) { return !next_ || scalar(flag, word_just_read(flag ? "true" : "false")); }
  bool String(const char* text, rapidjson::SizeType size, bool) {
    return !next_ || scalar(std::string(text, size), quoted(text, size));
  }
  bool RawNumber(const char* text, rapidjson::SizeType size, bool) {
    if (!next_ && size < shortest_too_large.size()) return true;
    const auto span = span_between(offset_of(text), offset_of(text) + size);
    if (const auto whole = text::parse_decimal({text, size})) return !next_ || scalar(*whole, span);
    const double real = std::strtod(std::string(text, size).c_str(), nullptr);
    if (std::isinf(real)) throw ReadError(span.begin, "not valid JSON: a number is too large");
    return !next_ || scalar(real, span);
  }
  bool Key(const char* text, rapidjson::SizeType size, bool) {
    if (skipped_depth_ > 0) return true;
    next_ = field_masks_.back()->below({text, size});
    if (next_) builder_.key({text, size}, quoted(text, size));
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
  std::size_t offset_of(const char* in_copy) const {
    return static_cast<std::size_t>(in_copy - copy_.data());
  }
  Span span_between(std::size_t begin, std::size_t end) { return {positions_.at(begin), positions_.at(end)}; }
  Span word_just_read(std::string_view word) {
    return span_between(input_.Tell() - word.size(), input_.Tell());
  }

  Span quoted(const char* unescaped, std::size_t size) {
    const auto first = offset_of(unescaped);
    // Escapes make the written string only longer.
    auto quote = first + size;
    while (text_[quote] != '"' || is_escaped(text_, quote)) ++quote;
    return span_between(first - 1, quote + 1);
  }

  void count_value(Position position) {
    if (values_left_-- == 0) throw ReadError(position, "too many values", ReadError::Cause::limit);
  }

  template <typename Content>
  bool scalar(Content&& content, Span span) {
    count_value(span.begin);
    builder_.add_scalar(std::forward<Content>(content), span);
    return true;
  }

  // RapidJSON reports a bracket before it steps over it.
  bool open(Value::Type type) {
    const auto begin = positions_.at(input_.Tell());
    if (next_ && (next_->packs || field_masks_.size() == unpacked_depth_)) {
      packing_ = Packing{next_, input_.Tell(), begin};
      next_ = nullptr;
    }
    if (!next_) {
      builder_.check_depth(++skipped_depth_, begin);
      return true;
    }
    count_value(begin);
    builder_.open(type, begin);
    field_masks_.push_back(next_);
    return true;
  }

  bool close() {
    if (skipped_depth_ > 0) return --skipped_depth_ > 0 || !packing_ || close_packed();
    // A list's next item has the same field mask as this one.
    next_ = field_masks_.back();
    field_masks_.pop_back();
    builder_.add(builder_.close(positions_.at(input_.Tell() + 1)));
    return true;
  }

  bool close_packed() {
    const auto past = input_.Tell() + 1;
    const auto packed = *std::exchange(packing_, std::nullopt);
    next_ = packed.field_mask;
    return scalar(text::base64_encode(text_.substr(packed.offset, past - packed.offset)),
                  {packed.begin, positions_.at(past)});
  }

  // The open list or map that is being packed.
  struct Packing {
    const FieldMask* field_mask;
    std::size_t offset;
    Position begin;
  };

  std::string_view text_;
  std::string copy_;
  rapidjson::InsituStringStream input_{copy_.data()};
  PositionCounter positions_;
  Builder builder_;
  std::vector<const FieldMask*> field_masks_;  ///< For each open list or map that is wanted.
  std::size_t skipped_depth_ = 0;              ///< How many more are open inside those.
  const FieldMask* next_;                      ///< For the next value. Null if it is not wanted.
  std::optional<Packing> packing_;
  std::size_t unpacked_depth_;
  std::size_t values_left_;
};

}  // namespace

void read_json_values(std::string_view text, const Limits& limits, std::vector<Document>& documents,
                      const FieldMask& field_mask) {
  text::checkpoint(text.size());  // The reader works in a copy.
  JsonReader reader(text, limits, field_mask);
  while (!reader.at_end()) documents.push_back(reader.next());
}

}  // namespace appset::document
