#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace appset::document {

/// Counted from 1, columns in characters. Line 0 means that the value came from no text.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// From a value's first character, quote or block indicator to just past its last.
struct Span {
  Position begin;
  Position end;

  friend auto operator<=>(const Span&, const Span&) = default;
};

struct Member;

/// A JSON value that remembers where it was written. Maps keep their order and hold each key once.
///
/// Reading never fails: what is absent or of another type reads as null or empty, so
/// `set["spec"]["generators"].items()` is safe on any input. Where absent and empty differ, use `find`.
class Value {
 public:
  enum class Type { null, boolean, integer, real, string, list, map };
  using List = std::vector<Value>;
  using Map = std::vector<Member>;

  constexpr Value() noexcept;
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  // Implicit, so that documents can be written out in code: Value::map({{"kind", "List"}}).
  Value(std::nullptr_t);
  Value(bool flag);
  Value(std::int64_t number);
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(const void*) = delete;
  Value(List items);
  Value(Map members);
  template <std::integral Integer>
  Value(Integer number) : Value(static_cast<std::int64_t>(number)) {}

  static Value map(std::initializer_list<Member> members = {});
  static Value list(std::initializer_list<Value> items = {});
  template <typename Range>
  static Value list_of(const Range& items) {
    return List(std::begin(items), std::end(items));
  }

  Type type() const { return types[data_.index()]; }
  bool is_null() const { return type() == Type::null; }
  bool is_bool() const { return type() == Type::boolean; }
  bool is_number() const { return type() == Type::integer || type() == Type::real; }
  bool is_string() const { return type() == Type::string; }
  bool is_list() const { return type() == Type::list; }
  bool is_map() const { return type() == Type::map; }

  bool is_true() const;
  /// Also a real with no fraction, which JSON cannot tell from an integer.
  std::optional<std::int64_t> integer() const;
  std::optional<double> number() const;
  std::string_view text() const;
  std::span<const Value> items() const;
  std::span<const Member> members() const;

  const Member* member(std::string_view key) const;
  const Value* find(std::string_view key) const;
  const Value& operator[](std::string_view key) const;
  const Value& item(std::size_t index) const;

  // Writing turns a value of another type into an empty string, map or list first.
  std::string& edit_text();
  Map& edit_members();
  List& edit_items();
  Value* find(std::string_view key);
  /// The member's value, added as null if it is absent.
  Value& edit(std::string_view key);
  void set(std::string_view key, Value value);
  void append(Value item);
  bool erase(std::string_view key);

  /// Lets copies of a list or a map share its content until they are written to. Values inside it then have
  /// the same address in every copy, so a document should hold only one of them.
  void share();

  const Span& span() const { return span_; }
  void set_span(Span span) { span_ = span; }

  /// Equality as JSON: positions and the order of keys do not count.
  friend bool operator==(const Value& left, const Value& right);

 private:
  const Map* as_map() const;

  static const Value absent;
  static constexpr std::array types{Type::null, Type::boolean, Type::integer, Type::real, Type::string,
                                    Type::list, Type::map,     Type::list,    Type::map};

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map, std::shared_ptr<List>,
               std::shared_ptr<Map>>
      data_;
  Span span_;
};

struct Member {
  std::string key;
  Value value;
  Span key_span{};
};

constexpr Value::Value() noexcept = default;

inline std::string_view Value::text() const {
  const auto* text = std::get_if<std::string>(&data_);
  return text ? std::string_view(*text) : "";
}

inline std::span<const Value> Value::items() const {
  if (const auto* list = std::get_if<List>(&data_)) return *list;
  if (const auto* shared = std::get_if<std::shared_ptr<List>>(&data_); shared && *shared) return **shared;
  return {};
}

inline const Value::Map* Value::as_map() const {
  if (const auto* map = std::get_if<Map>(&data_)) return map;
  const auto* shared = std::get_if<std::shared_ptr<Map>>(&data_);
  return shared ? shared->get() : nullptr;
}

inline std::span<const Member> Value::members() const {
  const auto* map = as_map();
  return map ? *map : std::span<const Member>();
}

// Inline, so that a key which is known when compiling is compared without a call.
inline const Member* Value::member(std::string_view key) const {
  const auto* map = as_map();
  if (!map) return nullptr;
  for (const auto& member : *map) {
    if (member.key.size() == key.size() &&
        std::char_traits<char>::compare(member.key.data(), key.data(), key.size()) == 0)
      return &member;
  }
  return nullptr;
}

inline const Value* Value::find(std::string_view key) const {
  const auto* found = member(key);
  return found ? &found->value : nullptr;
}

inline const Value& Value::operator[](std::string_view key) const {
  const auto* found = member(key);
  return found ? found->value : absent;
}

/// With its article, for messages: "a string", "null".
std::string_view describe(Value::Type type);

}  // namespace appset::document
