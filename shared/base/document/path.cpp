#include "document/path.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace appset::document {
namespace {

const Value* child(const Value& parent, const Path::Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) return parent.find(*key);
  const auto index = std::get<std::size_t>(step);
  return index < parent.items().size() ? &parent.items()[index] : nullptr;
}

// Leaves the steps in reverse order.
bool search(const Value& from, const Value& wanted, std::vector<Path::Step>& steps) {
  if (&from == &wanted) return true;
  for (const auto& member : from.members()) {
    if (!search(member.value, wanted, steps)) continue;
    steps.emplace_back(member.key);
    return true;
  }
  for (std::size_t index = 0; index < from.items().size(); ++index) {
    if (!search(from.items()[index], wanted, steps)) continue;
    steps.emplace_back(index);
    return true;
  }
  return false;
}

std::vector<Path::Step> with_room(const Path& path, std::size_t more) {
  std::vector<Path::Step> steps;
  steps.reserve(path.steps().size() + more);
  steps.assign(path.steps().begin(), path.steps().end());
  return steps;
}

Span head_of(const Value& value) {
  return value.members().empty() ? value.span() : value.members().front().key_span;
}

}  // namespace

Path::Path(std::initializer_list<std::string_view> keys) {
  steps_.reserve(keys.size());
  for (const auto key : keys) steps_.emplace_back(std::string(key));
}

Path Path::parent() const {
  auto above = *this;
  if (!empty()) above.steps_.pop_back();
  return above;
}

bool Path::starts_with(const Path& prefix) const {
  return std::ranges::mismatch(prefix.steps_, steps_).in1 == prefix.steps_.end();
}

Path Path::operator/(std::string_view key) const {
  auto below = with_room(*this, 1);
  below.emplace_back(std::string(key));
  return Path(std::move(below));
}

Path Path::operator/(std::size_t index) const {
  auto below = with_room(*this, 1);
  below.emplace_back(index);
  return Path(std::move(below));
}

Path Path::operator/(const Path& rest) const {
  auto below = with_room(*this, rest.steps_.size());
  below.insert(below.end(), rest.steps_.begin(), rest.steps_.end());
  return Path(std::move(below));
}

std::string Path::dotted() const {
  std::string text;
  for (const auto& step : steps_) {
    const auto* key = std::get_if<std::string>(&step);
    if (!key) {
      text += fmt::format("[{}]", std::get<std::size_t>(step));
    } else if (key->empty() || key->find_first_of("./") != std::string::npos) {
      text += fmt::format("[{}]", *key);
    } else {
      text.append(text.empty() ? "" : ".").append(*key);
    }
  }
  return text;
}

std::string Path::pointer() const {
  std::string pointer;
  for (const auto& step : steps_) {
    const auto* key = std::get_if<std::string>(&step);
    pointer += '/';
    pointer += key ? text::replace_all(text::replace_all(*key, "~", "~0"), "/", "~1")
                   : std::to_string(std::get<std::size_t>(step));
  }
  return pointer;
}

const Value* find(const Value& root, const Path& path) {
  const Value* value = &root;
  for (const auto& step : path.steps()) {
    value = child(*value, step);
    if (!value) break;
  }
  return value;
}

std::optional<Path> path_to(const Value& root, const Value& value) {
  std::vector<Path::Step> steps;
  if (!search(root, value, steps)) return std::nullopt;
  std::ranges::reverse(steps);
  return Path(std::move(steps));
}

Span span_of(const Value& root, const Path& path) {
  const auto* value = find(root, path);
  const bool written_scalar =
      value && !value->is_map() && !value->is_list() && value->span().begin < value->span().end;
  return written_scalar ? value->span() : key_span_of(root, path);
}

Span key_span_of(const Value& root, const Path& path) {
  const Value* value = &root;
  Span span = head_of(root);
  for (const auto& step : path.steps()) {
    const auto* below = child(*value, step);
    if (!below) break;
    const auto* key = std::get_if<std::string>(&step);
    const auto candidate = key ? value->member(*key)->key_span : head_of(*below);
    if (candidate.begin.line != 0) span = candidate;
    value = below;
  }
  return span;
}

}  // namespace appset::document
