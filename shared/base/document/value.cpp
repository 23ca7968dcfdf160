#include "document/value.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace appset::document {
namespace {

std::vector<const Member*> by_key(std::span<const Member> members) {
  std::vector<const Member*> sorted;
  sorted.reserve(members.size());
  for (const auto& member : members) sorted.push_back(&member);
  std::ranges::sort(sorted, {}, &Member::key);
  return sorted;
}

bool same_members(std::span<const Member> left, std::span<const Member> right) {
  if (left.size() != right.size()) return false;
  if (left.data() == right.data()) return true;
  if (std::ranges::equal(left, right, {}, &Member::key, &Member::key)) {
    return std::ranges::equal(left, right, {}, &Member::value, &Member::value);
  }
  return std::ranges::equal(by_key(left), by_key(right), [](const Member* one, const Member* other) {
    return one->key == other->key && one->value == other->value;
  });
}

// The list or map in `data`, ready to be written to.
template <typename Content>
Content& unshared(auto& data) {
  if (auto* own = std::get_if<Content>(&data)) return *own;
  Content content;
  if (const auto* shared = std::get_if<std::shared_ptr<Content>>(&data); shared && *shared) {
    // The last owner moves, so that references into the content stay valid.
    content = shared->use_count() == 1 ? std::move(**shared) : **shared;
  }
  return data.template emplace<Content>(std::move(content));
}

}  // namespace

constinit const Value Value::absent;

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// A list or a map is replaced through a temporary, so that a value can take the place of its own ancestor.
Value& Value::operator=(const Value& other) {
  if (this != &other) *this = Value(other);
  return *this;
}

Value& Value::operator=(Value&& other) noexcept {
  span_ = other.span_;
  if (is_list() || is_map()) {
    auto taken = std::move(other.data_);
    data_ = std::move(taken);
  } else if (this != &other) {
    data_ = std::move(other.data_);
  }
  return *this;
}

Value::Value(std::nullptr_t) {}
Value::Value(bool flag) : data_(flag) {}
Value::Value(std::int64_t number) : data_(number) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::in_place_type<std::string>, text) {}
Value::Value(const char* text) : Value(std::string_view(text)) {}
Value::Value(List items) : data_(std::move(items)) {}
Value::Value(Map members) : data_(std::move(members)) {}

Value Value::map(std::initializer_list<Member> members) {
  return Map(members);
}

Value Value::list(std::initializer_list<Value> items) {
  return List(items);
}

bool Value::is_true() const {
  return is_bool() && std::get<bool>(data_);
}

std::optional<std::int64_t> Value::integer() const {
  if (const auto* whole = std::get_if<std::int64_t>(&data_)) return *whole;
  const auto* real = std::get_if<double>(&data_);
  if (!real || std::trunc(*real) != *real || std::abs(*real) >= 0x1p63) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

std::optional<double> Value::number() const {
  if (const auto* real = std::get_if<double>(&data_)) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(&data_)) return static_cast<double>(*whole);
  return std::nullopt;
}

const Value& Value::item(std::size_t index) const {
  return index < items().size() ? items()[index] : absent;
}

std::string& Value::edit_text() {
  auto* text = std::get_if<std::string>(&data_);
  return text ? *text : data_.emplace<std::string>();
}

Value::Map& Value::edit_members() {
  return unshared<Map>(data_);
}

Value::List& Value::edit_items() {
  return unshared<List>(data_);
}

Value* Value::find(std::string_view key) {
  const auto* found = member(key);
  if (!found) return nullptr;
  const auto index = static_cast<std::size_t>(found - members().data());
  return &edit_members()[index].value;
}

Value& Value::edit(std::string_view key) {
  if (auto* found = find(key)) return *found;
  return edit_members().emplace_back(Member{std::string(key), {}}).value;
}

void Value::set(std::string_view key, Value value) {
  edit(key) = std::move(value);
}

void Value::append(Value item) {
  edit_items().push_back(std::move(item));
}

bool Value::erase(std::string_view key) {
  const auto* found = member(key);
  if (!found) return false;
  const auto index = found - members().data();
  auto& map = edit_members();
  map.erase(map.begin() + index);
  return true;
}

void Value::share() {
  if (auto* list = std::get_if<List>(&data_)) data_ = std::make_shared<List>(std::move(*list));
  if (auto* map = std::get_if<Map>(&data_)) data_ = std::make_shared<Map>(std::move(*map));
}

bool operator==(const Value& left, const Value& right) {
  if (left.type() != right.type()) return left.is_number() && left.number() == right.number();
  switch (left.type()) {
    case Value::Type::null: return true;
    case Value::Type::boolean: return left.is_true() == right.is_true();
    case Value::Type::integer: return left.integer() == right.integer();
    case Value::Type::real: return left.number() == right.number();
    case Value::Type::string: return left.text() == right.text();
    case Value::Type::list: return std::ranges::equal(left.items(), right.items());
    case Value::Type::map: return same_members(left.members(), right.members());
  }
  return false;
}

std::string_view describe(Value::Type type) {
  constexpr std::array names = {"null", "a boolean", "a number", "a number", "a string", "a list", "a map"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace appset::document
