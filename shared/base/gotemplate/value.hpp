#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/value.hpp"

namespace appset::gotemplate {

class Budget;
class Object;

/// A Go value. Copies are cheap and share their content, so a change to a map shows in every copy.
///
/// Reading never fails: a value of another type reads as false, zero or empty.
class Value {
 public:
  enum class Type : std::uint8_t {
    missing,  ///< What an absent key gives: reflect's invalid value.
    nil,      ///< A null inside a list or a map.
    unknown,  ///< Differs from run to run. Never inside a list or a map.
    boolean,
    integer,  ///< Go's `int`, which is not interchangeable with `int64`.
    int64,
    uint8,
    uint64,
    float64,
    string,
    list,         ///< []any
    string_list,  ///< []string
    int_list,     ///< []int
    map_list,     ///< []map[string]any
    list_list,    ///< [][]any
    map,          ///< map[string]any
    string_map,   ///< map[string]string
    object,       ///< A type with methods, such as a time.
  };
  using List = std::vector<Value>;
  using Map = std::map<std::string, Value, std::less<>>;
  using Pairs = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  Value(std::nullptr_t) : type_(Type::nil) {}
  Value(bool flag) : Value(Type::boolean, flag ? 1 : 0) {}
  Value(double number) : Value(Type::float64, std::bit_cast<std::int64_t>(number)) {}
  Value(std::string text);
  Value(std::string_view text) : Value(std::string(text)) {}
  Value(const char* text) : Value(std::string(text)) {}
  Value(const void*) = delete;
  Value(List items, Type type = Type::list);
  Value(Map members, Type type = Type::map);

  /// A string that is not copied, because `owner` keeps its bytes alive and unchanged.
  static Value borrowed(std::string_view text, const std::shared_ptr<const void>& owner);
  static Value integer(std::int64_t number) { return {Type::integer, number}; }
  static Value int64(std::int64_t number) { return {Type::int64, number}; }
  static Value uint8(std::uint8_t number) { return {Type::uint8, number}; }
  static Value uint64(std::uint64_t number) { return {Type::uint64, static_cast<std::int64_t>(number)}; }
  /// An integer of the same type as this one.
  Value with_whole(std::int64_t number) const { return {type_, number}; }
  static Value unknown() { return {Type::unknown, 0}; }
  static Value object(std::shared_ptr<Object> object);
  /// A nil slice or map: empty, but null in JSON.
  static Value nil_of(Type type) { return {type, 0}; }
  static Value map(Map members = {}) { return {std::move(members)}; }
  /// The members of two known maps that have no key in common. They are copied only when all are asked for,
  /// so neither map may change afterwards.
  static Value union_of(Value first, Value second);
  /// A map of distinct keys. A few are searched as they are, and sorted only when all are asked for.
  static Value flat_map(Pairs members);
  static Value list(List items = {}) { return {std::move(items)}; }

  /// A map[string]string, from pairs of strings.
  template <typename Texts = std::initializer_list<std::pair<std::string_view, std::string_view>>>
  static Value string_map(const Texts& pairs = {}) {
    Map members;
    for (const auto& [key, text] : pairs) members.insert_or_assign(std::string(key), Value(text));
    return {std::move(members), Type::string_map};
  }

  template <typename Strings = std::initializer_list<std::string_view>>
  static Value string_list(const Strings& strings = {}) {
    return {List(std::begin(strings), std::end(strings)), Type::string_list};
  }

  Type type() const { return type_; }
  /// Missing or nil.
  bool is_null() const { return type_ <= Type::nil; }
  bool is_bool() const { return type_ == Type::boolean; }
  bool is_integer() const { return type_ >= Type::integer && type_ <= Type::uint64; }
  bool is_unsigned() const { return type_ == Type::uint8 || type_ == Type::uint64; }
  bool is_float() const { return type_ == Type::float64; }
  bool is_string() const { return type_ == Type::string; }
  bool is_list() const { return type_ >= Type::list && type_ <= Type::list_list; }
  bool is_map() const { return type_ == Type::map || type_ == Type::string_map; }
  bool is_nil_container() const { return (is_list() || is_map()) && !content_; }
  /// Also a map that `forget` has emptied.
  bool is_unknown() const { return type_ == Type::unknown || (is_map() && content_ && table().forgotten); }

  bool flag() const { return is_bool() && bits_ != 0; }
  std::int64_t whole() const { return is_integer() ? bits_ : 0; }
  double real() const { return is_float() ? std::bit_cast<double>(bits_) : 0; }
  std::string_view text() const {
    if (!is_string() || !content_) return {};
    if (is_reference()) return referent().text();
    return {static_cast<const char*>(content_.get()), static_cast<std::size_t>(bits_)};
  }
  std::span<const Value> items() const;
  /// list[begin:end], within its items. Parts of a []string share them, because sortAlpha sorts one in place.
  Value part(std::size_t begin, std::size_t end) const;
  /// An item as `index` and `range` give it. An item of a []string is a reference, so a later sort changes
  /// it.
  Value item(std::size_t index) const;
  /// Turns a reference from `item` into its current string, as passing it to a function does.
  void dereference();
  /// An upper bound on the Go slice's capacity beyond its length. Slicing can reach those items.
  std::size_t spare() const { return is_list() ? static_cast<std::size_t>(bits_) : 0; }
  /// A list that Go builds by appending, and so may have spare capacity.
  static Value grown(List items, Type type = Type::list);
  Value with_spare(std::size_t count) &&;
  /// In the order of their keys.
  const Map& members() const;
  std::size_t member_count() const;
  /// Tests the members in no order, which is cheaper than asking for them.
  bool any_member(const std::function<bool(std::string_view key, const Value& value)>& holds) const;
  /// Valid until the map is changed.
  const Value* find(std::string_view key) const;
  const Object* object() const;

  // Only for a map that is not nil. They are const because they change the map, not this reference to it.
  Map& edit_members() const;
  void set(std::string_view key, Value value) const;
  /// Likewise for a list that is not nil.
  std::span<Value> edit_items() const { return static_cast<Items*>(content_.get())->visible; }
  /// Marks a map's content as unknown from now on.
  void forget() const;

  /// An address that is equal for values that share their content.
  const void* identity() const { return content_.get(); }
  bool is_shared() const { return content_.use_count() > 1; }

  /// As Go spells it: "map[string]interface {}".
  std::string_view type_name() const;

 private:
  struct Items {
    List items;
    std::shared_ptr<void> whole;  ///< Owns the items of a part that shares them.
    std::span<Value> visible;
    ~Items();
  };
  struct Table {
    /// The type of the Table. Unless it is `map`, `members` is only a copy, made on demand.
    enum class Form : std::uint8_t { map, union_of_two, flat };

    Map members;
    bool forgotten = false;
    Form form = Form::map;
    std::once_flag copied;  // Threads may share a map that none of them changes.
    ~Table();
  };
  struct Union;
  struct Flat;

  /// In the `bits_` of a string, which otherwise hold its size.
  static constexpr std::int64_t reference_mark = -1;

  Value(Type type, std::int64_t bits) : type_(type), bits_(bits) {}
  bool is_reference() const { return is_string() && bits_ == reference_mark; }
  const Value& referent() const { return *static_cast<const Value*>(content_.get()); }
  Table& table() const { return *static_cast<Table*>(content_.get()); }
  Union* as_union() const;
  Flat* as_flat() const;

  Type type_ = Type::missing;
  std::int64_t bits_ = 0;
  std::shared_ptr<void> content_;
};

/// As encoding/json decodes into `any`: every number becomes a float64. Given the value's owner, the
/// strings are borrowed.
Value from_document(const document::Value& value, const std::shared_ptr<const void>& owner = nullptr);

/// As encoding/json encodes, so keys are sorted. Throws Failure for what JSON cannot hold, for what is
/// unknown and past the budget. The first form has a default budget of its own.
document::Value to_document(const Value& value);
document::Value to_document(const Value& value, Budget& budget);

/// A copy that shares no map with the original. Throws Failure for what is unknown and past the budget.
Value deep_copy(const Value& value);
Value deep_copy(const Value& value, Budget& budget);

/// The verb %v. Throws Failure for what is unknown and past the budget.
std::string to_text(const Value& value);
std::string to_text(const Value& value, Budget& budget);

/// reflect.DeepEqual. Throws Failure for what is unknown and past the budget.
bool deep_equal(const Value& left, const Value& right, Budget& budget);

}  // namespace appset::gotemplate
