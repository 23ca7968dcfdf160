#include "document/yaml_reader.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <yaml.h>

#include "document/builder.hpp"
#include "document/yaml_scalar.hpp"
#include "text/base64.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

struct Event : yaml_event_t {
  Event() : yaml_event_t{} {}
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { yaml_event_delete(this); }
};

std::string_view view(const yaml_char_t* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

struct Size {
  std::size_t bytes = 0;
  std::size_t height = 0;
};

Size size_of(const Value& value) {
  Size size{sizeof(Member) + value.text().size(), 0};
  const auto include = [&](const Value& child) {
    const auto below = size_of(child);
    size = {size.bytes + below.bytes, std::max(size.height, below.height + 1)};
  };
  for (const auto& item : value.items()) include(item);
  for (const auto& member : value.members()) {
    size.bytes += member.key.size();
    include(member.value);
  }
  return size;
}

Value resolve_tagged(std::string_view scalar, std::string_view tag, Position position) {
  if (tag == "tag:yaml.org,2002:binary") {
    const auto bytes = text::base64_decode(scalar);
    if (!bytes) throw ReadError(position, "a !!binary value is not base64");
    return text::to_valid_utf8(*bytes);
  }
  if (!text::is_one_of(tag, {YAML_NULL_TAG, YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG})) return scalar;
  auto value = resolve_plain(scalar);
  const bool fits = (tag == YAML_NULL_TAG && value.is_null()) || (tag == YAML_BOOL_TAG && value.is_bool()) ||
                    (tag == YAML_INT_TAG && value.type() == Value::Type::integer) ||
                    (tag == YAML_FLOAT_TAG && value.is_number());
  if (!fits) throw ReadError(position, fmt::format("the value does not fit its tag {}", text::quote(tag)));
  return value;
}

}  // namespace

class YamlReader::Parser {
 public:
  Parser(std::string_view text, std::uint32_t first_line, Limits& limits)
      : text_(text.empty() ? "" : text), first_line_(first_line), limits_(limits), builder_(limits) {
    if (!yaml_parser_initialize(&parser_)) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()),
                                 text_.size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { yaml_parser_delete(&parser_); }

  std::optional<Document> next() {
    while (true) {
      Event event;
      if (!yaml_parser_parse(&parser_, &event)) throw syntax_error();
      const Span span{position(event.start_mark), position(event.end_mark)};
      switch (event.type) {
        case YAML_NO_EVENT:
        case YAML_STREAM_END_EVENT: return std::nullopt;
        case YAML_STREAM_START_EVENT:
        case YAML_DOCUMENT_START_EVENT: anchors_.clear(); break;
        case YAML_DOCUMENT_END_EVENT: return builder_.take();
        case YAML_SCALAR_EVENT: scalar(event, span); break;
        case YAML_ALIAS_EVENT: alias(view(event.data.alias.anchor), span); break;
        case YAML_SEQUENCE_START_EVENT:
          open(Value::Type::list, event.data.sequence_start.anchor, span);
          break;
        case YAML_MAPPING_START_EVENT: open(Value::Type::map, event.data.mapping_start.anchor, span); break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT: close(span); break;
      }
    }
  }

 private:
  struct Anchored {
    Value value;
    Size size;
  };
  struct Container {
    std::string anchor;
    bool merges_next_value = false;
  };

  Position position(const yaml_mark_t& mark) const {
    return {first_line_ + static_cast<std::uint32_t>(mark.line), static_cast<std::uint32_t>(mark.column) + 1};
  }

  ReadError syntax_error() const {
    const std::string_view problem = parser_.problem ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      const auto before = text_.substr(0, parser_.problem_offset);
      const auto line = first_line_ + static_cast<std::uint32_t>(std::ranges::count(before, '\n'));
      const auto column = text::rune_count(before.substr(before.rfind('\n') + 1)) + 1;
      return {{line, static_cast<std::uint32_t>(column)}, fmt::format("not valid YAML: {}", problem)};
    }
    const auto context = parser_.context ? fmt::format(" {} from line {}", parser_.context,
                                                       position(parser_.context_mark).line)
                                         : "";
    return {position(parser_.problem_mark), fmt::format("not valid YAML: {}{}", problem, context)};
  }

  void scalar(const Event& event, Span span) {
    const auto& data = event.data.scalar;
    const std::string_view written(reinterpret_cast<const char*>(data.value), data.length);
    const bool plain = data.style == YAML_PLAIN_SCALAR_STYLE && !data.tag;
    auto value = plain ? resolve_plain(written) : Value(written);
    if (data.tag) value = resolve_tagged(written, view(data.tag), span.begin);
    value.set_span(span);
    last_end_ = span.end;
    if (plain && written == "<<" && builder_.expects_key()) open_.back().merges_next_value = true;
    remember(view(data.anchor), value);
    place(std::move(value));
  }

  void alias(std::string_view name, Span span) {
    const auto found = anchors_.find(std::string(name));
    if (found == anchors_.end()) {
      throw ReadError(span.begin,
                      fmt::format("not valid YAML: no anchor {} before this alias", text::quote(name)));
    }
    spend(found->second.size.bytes, span.begin);
    builder_.check_depth(found->second.size.height, span.begin);
    last_end_ = span.end;
    place(found->second.value);
  }

  void open(Value::Type type, const yaml_char_t* anchor, Span span) {
    if (builder_.expects_key()) throw bad_key(type, span.begin);
    builder_.open(type, span.begin);
    open_.push_back({std::string(view(anchor))});
  }

  void close(Span span) {
    // A block's end mark is empty and stands at the next token, past any comments.
    if (span.begin != span.end) last_end_ = span.end;
    auto value = builder_.close(last_end_);
    remember(open_.back().anchor, value);
    open_.pop_back();
    place(std::move(value));
  }

  void place(Value value) {
    if (builder_.expects_key()) {
      if (value.is_null() || value.is_list() || value.is_map())
        throw bad_key(value.type(), value.span().begin);
      builder_.key(key_text(value), value.span());
    } else if (!open_.empty() && std::exchange(open_.back().merges_next_value, false)) {
      merge(std::move(value));
    } else if (!std::isfinite(value.number().value_or(0))) {
      throw ReadError(value.span().begin, "JSON has no .inf or .nan; put it in quotes to make it a string");
    } else {
      builder_.add(std::move(value));
    }
  }

  void merge(Value value) {
    const auto begin = value.span().begin;
    auto maps = value.is_list() ? std::move(value.edit_items()) : Value::List(1, value);
    builder_.merge(Value::map());
    // Of several maps the first wins, so it goes in last.
    for (auto& map : std::views::reverse(maps)) {
      if (!map.is_map()) throw ReadError(begin, "not valid YAML: << takes a map or a list of maps");
      builder_.merge(std::move(map));
    }
  }

  void remember(std::string_view anchor, const Value& value) {
    if (anchor.empty()) return;
    const auto size = size_of(value);
    spend(size.bytes, value.span().begin);
    anchors_[std::string(anchor)] = {value, size};
  }

  void spend(std::size_t bytes, Position position) {
    if (bytes > limits_.alias_bytes) {
      throw ReadError(position, "anchors and aliases expand beyond the limit", ReadError::Cause::limit);
    }
    limits_.alias_bytes -= bytes;
  }

  static ReadError bad_key(Value::Type type, Position position) {
    const auto* hint = type == Value::Type::map ? "; a value that starts with {{ needs quotes" : "";
    return {position, fmt::format("not valid YAML for Kubernetes: a key is {}{}", describe(type), hint)};
  }

  std::string_view text_;
  std::uint32_t first_line_;
  Limits& limits_;
  yaml_parser_t parser_{};
  Builder builder_;
  std::vector<Container> open_;
  std::unordered_map<std::string, Anchored> anchors_;
  Position last_end_;
};

YamlReader::YamlReader(std::string_view text, std::uint32_t first_line, Limits& limits)
    : parser_(std::make_unique<Parser>(text, first_line, limits)) {}

YamlReader::~YamlReader() = default;

std::optional<Document> YamlReader::next() {
  return parser_->next();
}

}  // namespace appset::document
