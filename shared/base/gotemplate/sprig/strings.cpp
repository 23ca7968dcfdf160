#include <algorithm>
#include <cstring>
#include <string>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "gotemplate/format.hpp"
#include "gotemplate/literals.hpp"
#include "gotemplate/runes.hpp"
#include "gotemplate/sprig/sprig.hpp"

namespace appset::gotemplate::sprig {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view ellipsis = "...";

// In linear time, which string_view::find does not promise.
std::size_t find(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  if (part.size() > text.size()) return nowhere;
  const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
  return found == nullptr ? nowhere : static_cast<std::size_t>(found - text.data());
}

/// strings.SplitN: at most `most` parts if that is not negative.
template <typename Take>
void split(std::string_view text, std::string_view separator, std::int64_t most, Take take) {
  if (most == 0 || (text.empty() && separator.empty())) return;
  for (std::int64_t count = 1; count != most; ++count) {
    const auto at = separator.empty() ? text::first_rune(text).size : find(text, separator);
    if (at >= text.size()) break;
    take(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  take(text);
}

Value split_to_list(const Call& call) {
  Value::List parts;
  split(call.text(1), call.text(0), -1, [&](std::string_view part) {
    call.budget.allocate(item_bytes + part.size());
    parts.emplace_back(part);
  });
  return {std::move(parts), Value::Type::string_list};
}

Value split_to_map(std::string_view text, std::string_view separator, std::int64_t most, Budget& budget) {
  Value::Map parts;
  split(text, separator, most, [&](std::string_view part) {
    budget.allocate(member_bytes + part.size());
    budget.step(10);
    parts.emplace(fmt::format("_{}", parts.size()), part);
  });
  return {std::move(parts), Value::Type::string_map};
}

void write_replaced(Writer& out, std::string_view text, std::string_view from, std::string_view to) {
  if (from.empty()) out << to;
  bool is_first = true;
  split(text, from, -1, [&](std::string_view part) {
    out.budget().step();
    out << (std::exchange(is_first, false) ? "" : to) << part;
  });
  if (from.empty() && !text.empty()) out << to;
}

Value replace(const Call& call) {
  Writer out(call.budget);
  write_replaced(out, call.text(2), call.text(0), call.text(1));
  return out.take();
}

std::size_t repeat_count(std::int64_t count) {
  if (count < 0) fail("strings: negative Repeat count");
  return static_cast<std::size_t>(count);
}

Value repeat(const Call& call) {
  const auto count = repeat_count(call.whole(0));
  call.budget.allocate(count, call.text(1).size());
  const auto size = count * call.text(1).size();
  std::string text(call.text(1).substr(0, size));
  text.reserve(size);
  while (text.size() < size) text.append(text, 0, size - text.size());
  return text;
}

Value indent(const Call& call, std::string_view lead) {
  Writer line_break(call.budget);
  const auto margin = (line_break << '\n').fill(repeat_count(call.whole(0)), ' ').take();
  Writer out(call.budget);
  out << lead << std::string_view(margin).substr(1);
  write_replaced(out, call.text(1), "\n", margin);
  return out.take();
}

Value truncate(const Call& call) {
  const auto count = call.whole(0);
  const auto text = call.text(1);
  if (count >= std::ssize(text)) return call[1];
  if (count >= 0) return text.substr(0, static_cast<std::size_t>(count));
  return text.substr(static_cast<std::size_t>(std::max<std::int64_t>(std::ssize(text) + count, 0)));
}

Value substring(const Call& call) {
  const auto text = call.text(2);
  const auto size = std::ssize(text);
  const auto begin = std::max<std::int64_t>(call.whole(0), 0);
  auto end = call.whole(1);
  if (call.whole(0) >= 0 && (end < 0 || end > size)) end = size;
  if (begin > end || end > size)
    fail(fmt::format("runtime error: slice bounds out of range [{}:{}]", begin, end));
  return text.substr(static_cast<std::size_t>(begin), static_cast<std::size_t>(end - begin));
}

Value abbreviate(std::string_view text, std::int64_t left, std::int64_t most) {
  if (most < 4 || (left > 0 && most < 7) || std::ssize(text) <= most) return text;
  const auto kept = static_cast<std::size_t>(most) - ellipsis.size();
  const auto begin = std::min(static_cast<std::size_t>(std::max<std::int64_t>(left, 0)), text.size() - kept);
  if (begin <= 4) return fmt::format("{}...", text.substr(0, kept));
  if (begin + kept == text.size()) return fmt::format("...{}", text.substr(begin));
  return fmt::format("...{}...", text.substr(begin, kept - ellipsis.size()));
}

Value wrap(std::string_view text, std::int64_t columns, std::string_view line_break, bool cuts_words,
           Budget& budget) {
  const auto width = static_cast<std::size_t>(std::max<std::int64_t>(columns, 1));
  Writer out(budget);
  while (text.size() > width) {
    if (text.front() == ' ') {
      text.remove_prefix(1);
      continue;
    }
    auto space = text.rfind(' ', width);
    if (space == nowhere && !cuts_words) space = text.find(' ', width);
    if (space == nowhere && !cuts_words) break;
    budget.step(1 + width / 16);
    out << text.substr(0, space == nowhere ? width : space) << (line_break.empty() ? "\n" : line_break);
    text.remove_prefix(space == nowhere ? width : space + 1);
  }
  return (out << text).take();
}

Value trim_all(const Call& call) {
  std::unordered_set<char32_t> cut;
  for (const auto& character : Characters(call.text(0))) {
    if (cut.insert(character.code).second) call.budget.step(4);
  }
  return trim_where(call.text(1), [&](char32_t code) { return cut.contains(code); });
}

Value trim_prefix(const Call& call) {
  return call.text(1).starts_with(call.text(0)) ? call.text(1).substr(call.text(0).size()) : call[1];
}

Value trim_suffix(const Call& call) {
  const auto text = call.text(1);
  return text.ends_with(call.text(0)) ? text.substr(0, text.size() - call.text(0).size()) : call[1];
}

// This and `initials` take each byte for a character, so they garble text that is not ASCII.
Value without_spaces(const Call& call) {
  const auto is_blank = [](unsigned char byte) { return is_space(byte); };
  if (std::ranges::none_of(call.text(0), is_blank)) return call[0];
  Writer out(call.budget);
  for (const unsigned char byte : call.text(0)) {
    if (!is_blank(byte)) out << char32_t{byte};
  }
  return out.take();
}

Value initials(const Call& call) {
  Writer out(call.budget);
  bool after_space = true;
  for (const unsigned char byte : call.text(0)) {
    if (after_space && !is_space(byte)) out << char32_t{byte};
    after_space = is_space(byte);
  }
  return out.take();
}

/// Writes each argument that is not null, with spaces between.
template <typename Write>
Value spaced(const Call& call, Write write) {
  Writer out(call.budget);
  std::string_view separator;
  for (const auto& argument : call.arguments) {
    if (!argument.is_null()) write(out << std::exchange(separator, " "), argument);
  }
  return out.take();
}

Value quote(const Call& call) {
  return spaced(call,
                [&](Writer& out, const Value& value) { write_quoted(out, to_text(value, call.budget)); });
}

Value single_quote(const Call& call) {
  return spaced(call, [](Writer& out, const Value& value) {
    write_value(out << '\'', value);
    out << '\'';
  });
}

Value concatenate(const Call& call) {
  return spaced(call, [](Writer& out, const Value& value) { write_value(out, value); });
}

Value join(const Call& call) {
  const auto strings = to_strings(call[1], call.budget);
  call.budget.step(strings.items().size());
  Writer out(call.budget);
  std::string_view separator;
  for (const auto& item : strings.items()) out << std::exchange(separator, call.text(0)) << item.text();
  return out.take();
}

}  // namespace

Value to_strings(const Value& value, Budget& budget) {
  if (value.type() == Value::Type::string_list) return value;
  const auto items = value.is_list() ? value.items() : std::span(&value, 1);
  budget.allocate(items.size(), item_bytes);
  Value::List strings;
  for (const auto& item : items) {
    if (!item.is_null()) strings.push_back(item.is_string() ? item : to_text(item, budget));
  }
  const auto spare = items.size() - strings.size();
  return Value(std::move(strings), Value::Type::string_list).with_spare(spare);
}

void add_strings(Functions& functions) {
  using enum Parameter;
  functions.add({
      {"abbrev",
       {integer, string},
       [](const Call& call) { return abbreviate(call.text(1), 0, call.whole(0)); }},
      {"abbrevboth",
       {integer, integer, string},
       [](const Call& call) { return abbreviate(call.text(2), call.whole(0), call.whole(1)); }},
      {"cat", {any, more}, concatenate},
      {"contains",
       {string, string},
       [](const Call& call) -> Value { return find(call.text(1), call.text(0)) != nowhere; }},
      {"hasPrefix",
       {string, string},
       [](const Call& call) -> Value { return call.text(1).starts_with(call.text(0)); }},
      {"hasSuffix",
       {string, string},
       [](const Call& call) -> Value { return call.text(1).ends_with(call.text(0)); }},
      {"hello", {}, [](const Call&) -> Value { return "Hello!"; }},
      {"indent", {integer, string}, [](const Call& call) { return indent(call, ""); }},
      {"initials", {string}, initials},
      {"join", {string, any}, join},
      {"nindent", {integer, string}, [](const Call& call) { return indent(call, "\n"); }},
      {"nospace", {string}, without_spaces},
      {"plural",
       {string, string, integer},
       [](const Call& call) { return call[call.whole(2) == 1 ? 0 : 1]; }},
      {"quote", {any, more}, quote},
      {"repeat", {integer, string}, repeat},
      {"replace", {string, string, string}, replace},
      {"split",
       {string, string},
       [](const Call& call) { return split_to_map(call.text(1), call.text(0), -1, call.budget); }},
      {"splitList", {string, string}, split_to_list},
      {"splitn",
       {string, integer, string},
       [](const Call& call) { return split_to_map(call.text(2), call.text(0), call.whole(1), call.budget); }},
      {"squote", {any, more}, single_quote},
      {"substr", {integer, integer, string}, substring},
      {"toString", {any}, [](const Call& call) -> Value { return to_text(call[0], call.budget); }},
      {"toStrings", {any}, [](const Call& call) { return to_strings(call[0], call.budget); }},
      {"trim", {string}, [](const Call& call) -> Value { return trim_space(call.text(0)); }},
      {"trimAll", {string, string}, trim_all},
      {"trimPrefix", {string, string}, trim_prefix},
      {"trimSuffix", {string, string}, trim_suffix},
      {"trunc", {integer, string}, truncate},
      {"wrap",
       {integer, string},
       [](const Call& call) { return wrap(call.text(1), call.whole(0), "\n", false, call.budget); }},
      {"wrapWith",
       {integer, string, string},
       [](const Call& call) { return wrap(call.text(2), call.whole(0), call.text(1), true, call.budget); }},
  });
}

}  // namespace appset::gotemplate::sprig
