#include "document/json_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>

#include "document/builder.hpp"
#include "document/json_fault.hpp"
#include "text/checkpoint.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

constexpr std::string_view shortest_too_large = "2e308";
// Copies of a longer list, such as a generator's elements, share its content.
constexpr std::size_t longest_unshared = 16;

// Turns offsets into positions. Offsets must not decrease.
class PositionCounter {
 public:
  explicit PositionCounter(std::string_view text)
      : text_(text),
        one_plain_line_(text::is_printable_ascii(text.substr(0, text.find_last_not_of('\n') + 1))) {}

  Position at(std::size_t offset) {
    if (one_plain_line_) return {1, static_cast<std::uint32_t>(offset + 1)};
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
  bool one_plain_line_;  // True of nearly all that the API server sends.
  std::size_t offset_ = 0;
  Position position_{1, 1};
};

// Go reads half a surrogate pair as U+FFFD, which Boost.JSON refuses. The two escapes are of one length, so
// positions stay. Nothing if there is none.
std::optional<std::string> with_lone_surrogates_replaced(std::string_view text) {
  constexpr std::size_t escape_size = 6;
  const auto is_half = [&](std::size_t at, std::string_view second_digits) {
    return at + escape_size <= text.size() && text[at] == '\\' && text[at + 1] == 'u' &&
           text::contains("dD", text.substr(at + 2, 1)) &&
           text::contains(second_digits, text.substr(at + 3, 1)) &&
           text::parse_prefixed(std::string("0x").append(text.substr(at + 2, 4)));
  };
  constexpr std::string_view high = "89abAB";
  constexpr std::string_view low = "cdefCDEF";
  std::optional<std::string> fixed;
  for (auto at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (is_half(at, high) && is_half(at + escape_size, low)) {
      at += escape_size;
    } else if (is_half(at, high) || is_half(at, low)) {
      if (!fixed) fixed.emplace(text);
      fixed->replace(at, escape_size, "\\ufffd");
    }
  }
  return fixed;
}

// Builds documents from Boost.JSON's events. Those carry no position, so it follows them through the text.
class JsonHandler {
  using Error = boost::system::error_code;

 public:
  JsonHandler(std::string_view text, const Limits& limits, const FieldMask& field_mask)
      : text_(text),
        positions_(text),
        builder_(limits),
        next_(&field_mask),
        unpacked_depth_(field_mask.unpacked_depth),
        values_left_(field_mask.most_values) {
    field_masks_.reserve(16);
  }

  Document take() { return builder_.take(); }
  Position position_of(std::size_t offset) { return positions_.at(offset); }

  // Boost.JSON's handler interface.
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  bool on_null(Error&) { return !next_ || scalar(nullptr, pass_word("null")); }
  bool on_bool(bool flag, Error&) { return !next_ || scalar(flag, pass_word(flag ? "true" : "false")); }
  bool on_int64(std::int64_t, std::string_view digits, Error&) { return number(digits); }
  bool on_uint64(std::uint64_t, std::string_view digits, Error&) { return number(digits); }
  bool on_double(double, std::string_view digits, Error&) { return number(digits); }
  bool on_string_part(std::string_view part, std::size_t, Error&) { return !next_ || keep_part(part); }
  bool on_string(std::string_view last_part, std::size_t size, Error&) {
    const auto quote = pass_string(size);
    return !next_ || scalar(parts_.empty() ? std::string(last_part) : joined(last_part), span_from(quote));
  }
  bool on_key_part(std::string_view part, std::size_t, Error&) {
    return skipped_depth_ > 0 || keep_part(part);
  }
  bool on_key(std::string_view last_part, std::size_t size, Error&) {
    const auto quote = pass_string(size);
    return skipped_depth_ > 0 || (parts_.empty() ? key(last_part, quote) : key(joined(last_part), quote));
  }
  bool on_object_begin(Error&) { return open(Value::Type::map, pass('{')); }
  bool on_array_begin(Error&) { return open(Value::Type::list, pass('[')); }
  bool on_object_end(std::size_t, Error&) { return close('}', false); }
  bool on_array_end(std::size_t items, Error&) { return close(']', items > longest_unshared); }
  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  // The text is given whole, and comments are not allowed, so these are never called.
  static bool on_number_part(std::string_view, Error&) { return true; }
  static bool on_comment_part(std::string_view, Error&) { return true; }
  static bool on_comment(std::string_view, Error&) { return true; }

 private:
  /// Steps over the character that starts the current token, and gives its offset.
  std::size_t pass(char first) {
    while (text_[passed_] != first) ++passed_;
    return passed_++;
  }

  Span pass_word(std::string_view word) {
    const auto begin = pass(word.front());
    passed_ = begin + word.size();
    return span_from(begin);
  }

  /// Gives the offset of its opening quote.
  std::size_t pass_string(std::size_t size) {
    const auto begin = pass('"');
    // Escapes make the written string only longer.
    passed_ += size;
    while (text_[passed_] != '"' || is_escaped(text_, passed_)) ++passed_;
    ++passed_;
    return begin;
  }

  Span span_from(std::size_t begin) { return {positions_.at(begin), positions_.at(passed_)}; }

  // A string with escapes arrives in parts.
  bool keep_part(std::string_view part) {
    parts_ += part;
    return true;
  }
  std::string joined(std::string_view last_part) {
    auto whole = std::string(parts_.append(last_part));
    parts_.clear();
    return whole;
  }

  bool key(std::string_view name, std::size_t quote) {
    next_ = field_masks_.back()->below(name);
    if (next_) builder_.key(name, span_from(quote));
    return true;
  }

  // Boost.JSON rounds less exactly than Go, so its value is not used.
  bool number(std::string_view digits) {
    if (!next_ && digits.size() < shortest_too_large.size()) return true;
    const auto begin = static_cast<std::size_t>(digits.data() - text_.data());
    passed_ = begin + digits.size();
    const auto span = span_from(begin);
    if (const auto whole = text::parse_decimal(digits)) return !next_ || scalar(*whole, span);
    const double real = std::strtod(std::string(digits).c_str(), nullptr);
    if (std::isinf(real)) throw ReadError(span.begin, "not valid JSON: a number is too large");
    return !next_ || scalar(real, span);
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

  bool open(Value::Type type, std::size_t bracket) {
    const auto begin = positions_.at(bracket);
    if (next_ && (next_->packs || field_masks_.size() == unpacked_depth_)) {
      packing_ = Packing{next_, bracket, begin};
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

  bool close(char bracket, bool shares) {
    pass(bracket);
    if (skipped_depth_ > 0) return --skipped_depth_ > 0 || !packing_ || close_packed();
    // A list's next item has the same field mask as this one.
    next_ = field_masks_.back();
    field_masks_.pop_back();
    auto value = builder_.close(positions_.at(passed_));
    if (shares) value.share();
    builder_.add(std::move(value));
    return true;
  }

  bool close_packed() {
    const auto packed = *std::exchange(packing_, std::nullopt);
    next_ = packed.field_mask;
    return scalar(std::string(text_.substr(packed.offset, passed_ - packed.offset)),
                  {packed.begin, positions_.at(passed_)});
  }

  // The open list or map that is being packed.
  struct Packing {
    const FieldMask* field_mask;
    std::size_t offset;
    Position begin;
  };

  std::string_view text_;
  /// Just past the last token that mattered. No bracket or string lies between it and the current one.
  std::size_t passed_ = 0;
  std::string parts_;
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
  text::checkpoint(text.size());  // One string may be that long.
  const auto fixed = with_lone_surrogates_replaced(text);
  if (fixed) text = *fixed;
  boost::json::parse_options options;
  // The parser recurses for each level, and the handler stops it at `limits.depth`.
  options.max_depth = limits.depth + 1;
  options.allow_invalid_utf8 = true;
  boost::json::basic_parser<JsonHandler> parser(options, text, limits, field_mask);
  auto& handler = parser.handler();
  for (auto at = text.find_first_not_of(" \t\r\n"); at < text.size(); parser.reset()) {
    const auto rest = text.substr(at);
    boost::system::error_code error;
    const auto used = parser.write_some(/*more=*/false, rest.data(), rest.size(), error);
    if (error) {
      const auto [offset, cause] = find_json_fault(rest).value_or(JsonFault{used, error.message()});
      throw ReadError(handler.position_of(at + offset), "not valid JSON: " + cause);
    }
    documents.push_back(handler.take());
    at += used;
  }
}

}  // namespace appset::document
