#include "policy/fields.hpp"

#include <string_view>

#include <fmt/format.h>

#include "document/expect.hpp"
#include "document/read.hpp"
#include "model/glob.hpp"
#include "model/names.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::policy {
namespace {

using namespace document;

std::string expect_pattern(const Value& value, bool (*is_valid)(std::string_view)) {
  auto pattern = expect_string(value);
  if (pattern.starts_with('!')) refuse(value, "a pattern cannot be negated; list what it should match");
  if (pattern.empty() || !is_valid(pattern)) {
    refuse(value, fmt::format("{} is not a valid pattern", text::quote(pattern)));
  }
  return pattern;
}

void expect_key(const Member& member, std::string_view as_checked) {
  if (const auto fault = model::key_fault(as_checked)) {
    throw ReadError(member.key_span.begin, fmt::format("the key {} {}", text::quote(member.key), *fault));
  }
}

}  // namespace

std::string expect_glob(const Value& value) {
  return expect_pattern(value, model::is_glob);
}

std::string expect_glob_or_regex(const Value& value) {
  return expect_pattern(value, model::is_glob_or_regex);
}

std::vector<std::string> expect_globs(const Value& list) {
  std::vector<std::string> globs;
  for (const auto& item : expect_list(list)) globs.push_back(expect_glob(item));
  return globs;
}

model::Selector expect_selector(const Value& value) {
  expect_fields(value, {"matchLabels", "matchExpressions"});
  for (const auto& label : expect_map(value["matchLabels"])) expect_string(label.value);
  for (const auto& expression : expect_list(value["matchExpressions"])) {
    expect_fields(expression, {"key", "operator", "values"});
    expect_strings(expression["values"]);
  }
  model::Selector selector(value, model::Selector::Over::labels);
  if (!selector.faults().empty()) refuse(value, selector.faults().front().message);
  return selector;
}

void expect_label_key(const Member& member) {
  expect_key(member, member.key);
}

void expect_annotation_key(const Member& member) {
  expect_key(member, text::ascii_lower(member.key));
}

model::VersionRange expect_version(const document::Value& value, std::string_view source) {
  // As a number, 2.10 would be 2.1.
  if (value.is_number()) document::refuse(value, "put the version in quotes");
  auto version = model::parse_version(document::expect_string(value), source);
  if (!version) document::refuse(value, R"(expected a version such as "3.1" or "3.1.4")");
  return *std::move(version);
}

}  // namespace appset::policy
