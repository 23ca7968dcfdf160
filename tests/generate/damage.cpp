#include "tests/generate/damage.hpp"

#include <cctype>
#include <string>
#include <utility>

#include "document/read.hpp"
#include "document/write.hpp"
#include "document/yaml_scalar.hpp"

namespace appset::generate {
namespace {

using document::Value;

bool is_letter(char byte) {
  return std::isalpha(static_cast<unsigned char>(byte)) != 0;
}

std::string misspelt(std::string word, Dice& dice) {
  if (word.size() < 2) return word;
  const auto at = dice.below(word.size() - 1);
  if (!is_letter(word[at]) || !is_letter(word[at + 1])) return word;
  switch (dice.below(4)) {
    case 0: word[at] ^= 'a' ^ 'A'; break;
    case 1: std::swap(word[at], word[at + 1]); break;
    case 2: word.erase(at, 1); break;
    default: word.insert(at, 1, word[at]);
  }
  return word;
}

void misspell_key(Value& map, Dice& dice) {
  const auto at = dice.below(map.members().size());
  const auto member = map.members()[at];
  const auto key = misspelt(member.key, dice);
  if (map.find(key)) return;
  if (dice.one_in(6)) {
    map.set(key, member.value);
  } else {
    map.edit_members()[at].key = key;
  }
}

void slip_in_scalar(Value& scalar, Dice& dice) {
  if (!scalar.is_string()) {
    scalar = to_json(scalar);
  } else if (auto unquoted = document::resolve_plain(scalar.text());
             unquoted.is_bool() || unquoted.integer()) {
    scalar = std::move(unquoted);
  } else {
    scalar = misspelt(std::string(scalar.text()), dice);
  }
}

Value odd_value(Dice& dice) {
  static const auto odd = document::read_yaml(R"([null, true, false, 0, -1, 1.5, 1e300, 9223372036854775807,
    -9223372036854775808, "", " ", "*", "true", "{{", "{{ .env }}", "{{env}}", "a\nb", "\e[2J", "é\u202E", [], {},
    [null], [{}], [[]], {"": ""}])");
  return dice.pick(odd.items());
}

template <typename Parts>
void remove_one(Parts& parts, Dice& dice) {
  parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(dice.below(parts.size())));
}

}  // namespace

std::vector<Value*> values_in(Value& root) {
  std::vector<Value*> values{&root};
  for (std::size_t next = 0; next < values.size(); ++next) {
    auto& value = *values[next];
    if (value.is_list()) {
      for (auto& item : value.edit_items()) values.push_back(&item);
    } else if (value.is_map()) {
      for (auto& member : value.edit_members()) values.push_back(&member.value);
    }
  }
  return values;
}

void make_slip(Value& root, Dice& dice) {
  auto& value = *dice.pick(values_in(root));
  if (!value.members().empty()) misspell_key(value, dice);
  if (!value.is_map() && !value.is_list()) slip_in_scalar(value, dice);
}

void make_havoc(Value& root, Dice& dice) {
  const auto values = values_in(root);
  auto& value = *dice.pick(values);
  const auto other = *dice.pick(values);
  if (dice.one_in(3) && &value != &root) {
    value = dice.one_in(2) ? odd_value(dice) : other;
  } else if (!value.items().empty()) {
    if (dice.one_in(2)) return value.append(dice.pick(value.items()));
    remove_one(value.edit_items(), dice);
  } else if (!value.members().empty()) {
    if (other.members().empty()) return remove_one(value.edit_members(), dice);
    auto member = dice.pick(other.members());
    value.set(member.key, std::move(member.value));
  } else {
    value = odd_value(dice);
  }
}

}  // namespace appset::generate
