#include "document/yaml_reader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <yaml.h>

#include "document/builder.hpp"
#include "document/yaml_input.hpp"
#include "document/yaml_scalar.hpp"
#include "text/checkpoint.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::document {
namespace {

// Extending a tag or a scalar costs one more parse of the text each time.
constexpr int most_extensions = 16;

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
  std::size_t nodes = 0;  ///< Keys count too.
};

Size size_of(const Value& value) {
  Size size{sizeof(Member) + value.text().size(), 0, 1 + value.members().size()};
  const auto include = [&](const Value& child) {
    const auto below = size_of(child);
    size = {size.bytes + below.bytes, std::max(size.height, below.height + 1), size.nodes + below.nodes};
  };
  for (const auto& item : value.items()) include(item);
  for (const auto& member : value.members()) {
    size.bytes += member.key.size();
    include(member.value);
  }
  return size;
}

// Kubernetes lets 99% of a small document come from aliases, and 10% of a huge one.
bool is_excessive(std::size_t aliased_nodes, std::size_t nodes) {
  const auto all = static_cast<double>(nodes);
  const double allowed = std::lerp(0.99, 0.10, std::clamp((all - 400'000) / 3'600'000, 0.0, 1.0));
  return nodes > 1000 && static_cast<double>(aliased_nodes) > allowed * all;
}

/// One reading of a text.
class Parser {
 public:
  Parser(YamlInput& input, std::uint32_t first_line, Limits& limits, Dialect dialect)
      : input_(input),
        first_line_(first_line),
        limits_(limits),
        strict_(dialect == Dialect::kubernetes),
        builder_(limits) {
    if (!yaml_parser_initialize(&parser_)) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(input.text().data()),
                                 input.text().size());
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { yaml_parser_delete(&parser_); }

  /// Nothing if the input has been changed, and must be read again.
  std::optional<std::vector<Document>> read() {
    std::vector<Document> documents;
    while (true) {
      Event event;
      if (!yaml_parser_parse(&parser_, &event)) {
        if (extend_past_error()) return std::nullopt;
        throw syntax_error();
      }
      const Span span{position(event.start_mark), position(event.end_mark)};
      switch (event.type) {
        case YAML_NO_EVENT:
        case YAML_STREAM_END_EVENT: return documents;
        case YAML_STREAM_START_EVENT: break;
        case YAML_DOCUMENT_START_EVENT: start(event.data.document_start.version_directive, span); break;
        case YAML_DOCUMENT_END_EVENT:
          documents.push_back(builder_.take());
          if (strict_) return documents;
          break;
        case YAML_SCALAR_EVENT:
          if (is_bare_tag(event) && input_.extend_tag(event.end_mark.index)) return std::nullopt;
          scalar(event, span);
          break;
        case YAML_ALIAS_EVENT: alias(view(event.data.alias.anchor), span); break;
        case YAML_SEQUENCE_START_EVENT:
          open(Value::Type::list, event.data.sequence_start.anchor,
               event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE, span);
          break;
        case YAML_MAPPING_START_EVENT:
          open(Value::Type::map, event.data.mapping_start.anchor,
               event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE, span);
          break;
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
    bool in_brackets = false;
    bool merges_next_value = false;
  };

  Position position(const yaml_mark_t& mark) const {
    return {first_line_ + static_cast<std::uint32_t>(mark.line), static_cast<std::uint32_t>(mark.column) + 1};
  }

  Position position(std::size_t offset) const {
    const auto before = input_.text().substr(0, offset);
    return {first_line_ + static_cast<std::uint32_t>(std::ranges::count(before, '\n')),
            static_cast<std::uint32_t>(text::rune_count(before.substr(before.rfind('\n') + 1)) + 1)};
  }

  static bool is_bare_tag(const Event& event) {
    const auto& data = event.data.scalar;
    return data.tag && data.length == 0 && data.style == YAML_PLAIN_SCALAR_STYLE;
  }

  bool extend_past_error() {
    if (parser_.error != YAML_SCANNER_ERROR || !parser_.context) return false;
    const std::string_view context = parser_.context;
    if (context.ends_with("a tag")) return input_.extend_tag(parser_.problem_mark.index);
    return context.ends_with("a plain scalar") && input_.extend_scalar(parser_.problem_mark.index);
  }

  ReadError syntax_error() const {
    const std::string_view problem = parser_.problem ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      return {position(parser_.problem_offset), fmt::format("not valid YAML: {}", problem)};
    }
    if (strict_ && problem.ends_with("<document start>")) {
      return refusal(position(input_.text().find('%')), "a directive such as %YAML; remove this line");
    }
    const auto context = parser_.context ? fmt::format(" {} from line {}", parser_.context,
                                                       position(parser_.context_mark).line)
                                         : "";
    return {position(parser_.problem_mark), fmt::format("not valid YAML: {}{}", problem, context)};
  }

  static ReadError refusal(Position position, std::string_view what) {
    return {position, fmt::format("not valid YAML for Kubernetes: {}", what)};
  }

  void start(const yaml_version_directive_t* version, Span span) {
    if (strict_ && version && version->minor != 1)
      throw refusal(span.begin, "a %YAML version other than 1.1");
    anchors_.clear();
  }

  void check_spelling(std::string_view written, yaml_scalar_style_t style, Position position) const {
    if (style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && input_.has_escaped_slash(written)) {
      throw refusal(position, "\\/ is not an escape; write / alone");
    }
    const bool in_brackets = !open_.empty() && open_.back().in_brackets;
    if (style == YAML_PLAIN_SCALAR_STYLE && in_brackets && text::contains(written, "?")) {
      throw refusal(position, "between brackets or braces, a value with ? needs quotes");
    }
  }

  void scalar(const Event& event, Span span) {
    const auto& data = event.data.scalar;
    std::string_view written(reinterpret_cast<const char*>(data.value), data.length);
    if (strict_) check_spelling(written, data.style, span.begin);
    std::string restored;
    if (input_.has_stand_ins()) {
      restored = YamlInput::restored(written, data.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
      written = restored;
    }
    last_end_ = span.end;
    ++nodes_;
    // Half of all scalars are such keys, which need no Value.
    if (builder_.expects_key() && !data.tag && !data.anchor && is_surely_string(written)) {
      open_.back().merges_next_value = false;
      return builder_.key(written, span);
    }
    const auto tag = view(data.tag);
    auto value = data.tag                                ? resolve_tagged(written, tag, span.begin)
                 : data.style == YAML_PLAIN_SCALAR_STYLE ? resolve_plain(written)
                                                         : Value(written);
    value.set_span(span);
    if (builder_.expects_key()) {
      open_.back().merges_next_value =
          written == "<<" && (data.plain_implicit != 0 || tag == "tag:yaml.org,2002:merge");
      if (strict_ && value.is_number() && !tag.ends_with("float") && is_beyond_int64(written)) {
        throw refusal(span.begin, "a key is a number this large; put it in quotes");
      }
    }
    forget(view(data.anchor));
    remember(view(data.anchor), value);
    place(std::move(value));
  }

  void alias(std::string_view name, Span span) {
    const auto found = anchors_.find(std::string(name));
    if (found == anchors_.end()) {
      // The name is not shown, because it may be a password.
      throw ReadError(span.begin,
                      "not valid YAML: no anchor before this alias; a value that starts with * needs quotes");
    }
    const auto& [value, size] = found->second;
    if (strict_ && value.is_list() && !open_.empty() && open_.back().merges_next_value) {
      throw refusal(span.begin, "<< takes no alias of a list; write a list of aliases");
    }
    spend(size.bytes, span.begin);
    nodes_ += 1 + size.nodes;
    aliased_nodes_ += size.nodes;
    if (strict_ && is_excessive(aliased_nodes_, nodes_)) {
      throw ReadError(span.begin, "anchors and aliases expand beyond the limit of Kubernetes",
                      ReadError::Cause::limit);
    }
    builder_.check_depth(size.height, span.begin);
    last_end_ = span.end;
    place(Value(value));
  }

  void open(Value::Type type, const yaml_char_t* anchor, bool in_brackets, Span span) {
    if (builder_.expects_key()) throw bad_key(type, span.begin);
    builder_.open(type, span.begin);
    ++nodes_;
    forget(view(anchor));
    open_.push_back({std::string(view(anchor)), in_brackets});
  }

  void close(Span span) {
    // A block's end mark is empty and stands at the next token, past any comments.
    if (span.begin != span.end) last_end_ = span.end;
    auto value = builder_.close(last_end_);
    remember(open_.back().anchor, value);
    open_.pop_back();
    place(std::move(value));
  }

  void place(Value&& value) {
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

  // Of two anchors with one name, the one that begins later counts, even if it is inside the other.
  void forget(std::string_view anchor) {
    if (!anchor.empty()) anchors_.erase(std::string(anchor));
  }

  void remember(std::string_view anchor, const Value& value) {
    if (anchor.empty()) return;
    const auto size = size_of(value);
    spend(size.bytes, value.span().begin);
    anchors_.try_emplace(std::string(anchor), Anchored{value, size});
  }

  void spend(std::size_t bytes, Position position) {
    if (bytes > limits_.alias_bytes) {
      throw ReadError(position, "anchors and aliases expand beyond the limit", ReadError::Cause::limit);
    }
    limits_.alias_bytes -= bytes;
    text::checkpoint(bytes);
  }

  static ReadError bad_key(Value::Type type, Position position) {
    const auto* hint = type == Value::Type::map ? "; a value that starts with {{ needs quotes" : "";
    return refusal(position, fmt::format("a key is {}{}", describe(type), hint));
  }

  YamlInput& input_;
  std::uint32_t first_line_;
  Limits& limits_;
  bool strict_;
  yaml_parser_t parser_{};
  Builder builder_;
  std::vector<Container> open_;
  std::unordered_map<std::string, Anchored> anchors_;
  Position last_end_;
  std::size_t nodes_ = 1;  // The document itself counts as a node.
  std::size_t aliased_nodes_ = 0;
};

}  // namespace

std::vector<Document> read_yaml_documents(std::string_view text, std::uint32_t first_line, Limits& limits,
                                          Dialect dialect) {
  YamlInput input(text);
  for (int extensions = 0; extensions <= most_extensions; ++extensions) {
    if (auto documents = Parser(input, first_line, limits, dialect).read()) return *std::move(documents);
  }
  throw ReadError({first_line, 1}, "too many values that begin with ! or end in : have no quotes",
                  ReadError::Cause::limit);
}

}  // namespace appset::document
