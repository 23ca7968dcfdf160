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

}  // namespace

struct Value::Union : Table {
  Value first;
  Value second;
  std::once_flag copied;  // Threads may share a map that none of them changes.

  void copy_members() {
    std::call_once(copied, [this] {
      members = first.members();
      members.insert(second.members().begin(), second.members().end());
    });
  }
};

Value::Items::~Items() {
  Disposal::of(items);
}

Value::Table::~Table() {
  if (!members.empty()) Disposal::of(members);
}

Value::Value(std::string text) : type_(Type::string) {
  if (!text.empty()) content_ = std::make_shared<std::string>(std::move(text));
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
  both->is_union = true;
  both->first = std::move(first);
  both->second = std::move(second);
  Value value(Type::map, 0);
  value.content_ = std::shared_ptr<Table>(std::move(both));
  return value;
}

Value::Union* Value::as_union() const {
  return table().is_union ? static_cast<Union*>(&table()) : nullptr;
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
  Value reference(Type::string, 1);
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
  if (auto* both = as_union()) both->copy_members();
  return table().members;
}

std::size_t Value::member_count() const {
  if (!is_map() || !content_) return 0;
  const auto* both = as_union();
  return both ? both->first.member_count() + both->second.member_count() : table().members.size();
}

const Value* Value::find(std::string_view key) const {
  if (!is_map() || !content_) return nullptr;
  if (const auto* both = as_union()) {
    const auto* found = both->second.find(key);
    return found ? found : both->first.find(key);
  }
  // Among a few keys, testing for equality is quicker than ordering, since most differ in size.
  constexpr std::size_t most_scanned = 12;
  const auto& members = table().members;
  const auto found = members.size() <= most_scanned ? std::ranges::find(members, key, &Map::value_type::first)
                                                    : members.find(key);
  return found == members.end() ? nullptr : &found->second;
}

Value::Map& Value::edit_members() const {
  if (auto* both = as_union()) {
    both->copy_members();
    both->is_union = false;
  }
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
