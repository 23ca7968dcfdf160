#include "gotemplate/value.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "gotemplate/object.hpp"

namespace appset::gotemplate {
namespace {

// A template can nest a value a million deep, and plain destructors would recurse as far. Past a modest
// depth, content is set aside for the outermost destructor to free.
class Disposal {
 public:
  template <typename Container>
  static void of(Container& container) {
    thread_local std::size_t depth = 0;
    thread_local std::vector<Container>* put_off = nullptr;
    if (depth == deepest) {
      put_off->push_back(std::move(container));
      return;
    }
    if (++depth > 1) {
      container.clear();
    } else {
      std::vector<Container> waiting;
      put_off = &waiting;
      container.clear();
      while (!waiting.empty()) {
        const Container next = std::move(waiting.back());
        waiting.pop_back();
      }
      put_off = nullptr;
    }
    --depth;
  }

 private:
  static constexpr std::size_t deepest = 50;
};

// Among a few keys, testing for equality is quicker than ordering, since most differ in size.
constexpr std::size_t most_scanned = 16;

template <typename Members>
const Value* find_among(const Members& members, std::string_view key) {
  for (const auto& [name, value] : members) {
    if (name.size() == key.size() &&
        std::char_traits<char>::compare(name.data(), key.data(), key.size()) == 0)
      return &value;
  }
  return nullptr;
}

const Value* find_in(const Value::Map& members, std::string_view key) {
  if (members.size() <= most_scanned) return find_among(members, key);
  const auto found = members.find(key);
  return found == members.end() ? nullptr : &found->second;
}

}  // namespace

struct Value::Union : Table {
  Value first;
  Value second;
};

struct Value::Flat : Table {
  Pairs pairs;
};

Value::Items::~Items() {
  Disposal::of(items);
}

Value::Table::~Table() {
  if (!members.empty()) Disposal::of(members);
}

Value::Value(std::string text) : type_(Type::string) {
  if (text.empty()) return;
  auto owner = std::make_shared<std::string>(std::move(text));
  bits_ = std::ssize(*owner);
  auto* bytes = owner->data();
  content_ = std::shared_ptr<void>(std::move(owner), bytes);
}

Value Value::borrowed(std::string_view text, const std::shared_ptr<const void>& owner) {
  Value value(Type::string, std::ssize(text));
  // No string is ever written to.
  if (!text.empty()) value.content_ = std::shared_ptr<void>(owner, const_cast<char*>(text.data()));
  return value;
}

Value::Value(List items, Type type) : type_(type), content_(std::make_shared<Items>()) {
  auto& content = *static_cast<Items*>(content_.get());
  content.items = std::move(items);
  content.visible = content.items;
}

Value::Value(Map members, Type type) : type_(type), content_(std::make_shared<Table>()) {
  table().members = std::move(members);
}

Value Value::union_of(Value first, Value second) {
  auto both = std::make_shared<Union>();
  both->form = Table::Form::union_of_two;
  both->first = std::move(first);
  both->second = std::move(second);
  Value value(Type::map, 0);
  value.content_ = std::shared_ptr<Table>(std::move(both));
  return value;
}

Value Value::flat_map(Pairs members) {
  if (members.size() > most_scanned)
    return Map(std::move_iterator(members.begin()), std::move_iterator(members.end()));
  auto flat = std::make_shared<Flat>();
  flat->form = Table::Form::flat;
  flat->pairs = std::move(members);
  Value value(Type::map, 0);
  value.content_ = std::shared_ptr<Table>(std::move(flat));
  return value;
}

Value::Union* Value::as_union() const {
  return table().form == Table::Form::union_of_two ? static_cast<Union*>(&table()) : nullptr;
}

Value::Flat* Value::as_flat() const {
  return table().form == Table::Form::flat ? static_cast<Flat*>(&table()) : nullptr;
}

Value Value::object(std::shared_ptr<Object> object) {
  Value value(Type::object, 0);
  value.content_ = std::move(object);
  return value;
}

std::span<const Value> Value::items() const {
  if (!is_list() || !content_) return {};
  return static_cast<const Items*>(content_.get())->visible;
}

Value Value::part(std::size_t begin, std::size_t end) const {
  const auto& mine = *static_cast<Items*>(content_.get());
  const auto chosen = mine.visible.subspan(begin, end - begin);
  if (type_ != Type::string_list) return {List(chosen.begin(), chosen.end()), type_};
  Value part(List(), type_);
  auto& shared = *static_cast<Items*>(part.content_.get());
  shared.whole = mine.whole ? mine.whole : content_;
  shared.visible = chosen;
  return part;
}

Value Value::item(std::size_t index) const {
  if (type_ != Type::string_list) return items()[index];
  Value reference(Type::string, reference_mark);
  reference.content_ = std::shared_ptr<void>(content_, &edit_items()[index]);
  return reference;
}

void Value::dereference() {
  if (is_reference()) *this = Value(referent());
}

Value Value::grown(List items, Type type) {
  const auto size = items.size();
  return Value(std::move(items), type).with_spare(2 * size);
}

Value Value::with_spare(std::size_t count) && {
  bits_ = static_cast<std::int64_t>(count);
  return std::move(*this);
}

const Value::Map& Value::members() const {
  static const Map none;
  if (!is_map() || !content_) return none;
  auto& content = table();
  if (content.form == Table::Form::map) return content.members;
  std::call_once(content.copied, [&] {
    any_member([&](std::string_view key, const Value& value) {
      content.members.emplace(key, value);
      return false;
    });
  });
  return content.members;
}

std::size_t Value::member_count() const {
  if (!is_map() || !content_) return 0;
  if (const auto* both = as_union()) return both->first.member_count() + both->second.member_count();
  const auto* flat = as_flat();
  return flat ? flat->pairs.size() : table().members.size();
}

bool Value::any_member(const std::function<bool(std::string_view, const Value&)>& holds) const {
  if (!is_map() || !content_) return false;
  if (const auto* both = as_union()) return both->first.any_member(holds) || both->second.any_member(holds);
  const auto test = [&](const auto& member) { return holds(member.first, member.second); };
  const auto* flat = as_flat();
  return flat ? std::ranges::any_of(flat->pairs, test) : std::ranges::any_of(table().members, test);
}

const Value* Value::find(std::string_view key) const {
  if (!is_map() || !content_) return nullptr;
  if (const auto* flat = as_flat()) return find_among(flat->pairs, key);
  if (const auto* both = as_union()) {
    const auto* found = both->second.find(key);
    return found ? found : both->first.find(key);
  }
  return find_in(table().members, key);
}

Value::Map& Value::edit_members() const {
  members();
  // What it was made of must go, or it could close a cycle that nothing sees.
  if (auto* both = as_union()) both->first = both->second = {};
  if (auto* flat = as_flat()) flat->pairs = {};
  table().form = Table::Form::map;
  return table().members;
}

const Object* Value::object() const {
  return type_ == Type::object ? static_cast<const Object*>(content_.get()) : nullptr;
}

void Value::set(std::string_view key, Value value) const {
  edit_members().insert_or_assign(std::string(key), std::move(value));
}

void Value::forget() const {
  table().forgotten = true;
  const auto dropped = std::exchange(edit_members(), {});
}

std::string_view Value::type_name() const {
  switch (type_) {
    case Type::missing:
    case Type::nil:
    case Type::unknown: return "<nil>";
    case Type::boolean: return "bool";
    case Type::integer: return "int";
    case Type::int64: return "int64";
    case Type::uint8: return "uint8";
    case Type::uint64: return "uint64";
    case Type::float64: return "float64";
    case Type::string: return "string";
    case Type::list: return "[]interface {}";
    case Type::string_list: return "[]string";
    case Type::int_list: return "[]int";
    case Type::map_list: return "[]map[string]interface {}";
    case Type::list_list: return "[][]interface {}";
    case Type::map: return "map[string]interface {}";
    case Type::string_map: return "map[string]string";
    case Type::object: break;
  }
  return object()->type_name();
}

}  // namespace appset::gotemplate
