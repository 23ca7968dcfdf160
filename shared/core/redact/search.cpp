#include "redact/search.hpp"

#include <optional>
#include <string>

#include <boost/unordered/unordered_flat_set.hpp>
#include <re2/re2.h>

#include "document/read.hpp"
#include "document/yaml_scalar.hpp"
#include "redact/scan.hpp"
#include "text/strings.hpp"

namespace appset::redact {
namespace {

using document::Value;
using Visit = std::function<void(std::string_view, bool)>;

// A webhook searches what anyone sends it. Text beyond these is scanned without being parsed.
constexpr std::size_t largest_parsed = std::size_t{256} << 10;
constexpr int most_strings_in_strings = 3;

using Filter = bool (*)(std::string_view text);

/// With a filter, the strings that fail it are passed over before their scope is worked out.
template <typename VisitScalar>
void for_each_scalar(const Value& value, Scope scope, const VisitScalar& visit, Filter filter = nullptr) {
  if (value.is_string() || value.is_number()) visit(value, scope);
  for (const auto& member : value.members()) {
    if (filter && member.value.is_string() && !filter(member.value.text())) continue;
    for_each_scalar(member.value, scope.of_member(value, member.key), visit, filter);
  }
  for (std::size_t index = 0; index < value.items().size(); ++index)
    for_each_scalar(value.item(index), scope.of_item(value, index), visit, filter);
}

bool has_key(std::string_view text) {
  for (auto colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
    const auto after = text.substr(colon + 1);
    if (after.starts_with(' ') || after.starts_with('\n') || text.substr(0, colon).ends_with('"'))
      return true;
  }
  return false;
}

/// The map or list that a string spells, if it does.
std::optional<Value> embedded_document(std::string_view text, int depth) {
  if (!has_key(text) || depth >= most_strings_in_strings || text.size() > largest_parsed) return std::nullopt;
  auto stream = document::read_stream(text, {.depth = 100, .alias_bytes = 64 * text.size()});
  if (!stream.errors.empty() || stream.documents.size() != 1) return std::nullopt;
  auto& [root, duplicate_keys] = stream.documents.front();
  if (!duplicate_keys.empty() || (!root.is_map() && !root.is_list())) return std::nullopt;
  return std::move(root);
}

void visit_texts(const Value& scalar, Scope scope, int depth, const Visit& visit) {
  if (scalar.is_number()) return visit(document::key_text(scalar), scope.secret);
  const auto text = scalar.text();
  visit(text, scope.secret);
  const auto embedded = embedded_document(text, depth);
  if (embedded) {
    for_each_scalar(
        *embedded, {false, scope.parameters, scope.part},
        [&](const Value& inner, Scope its_scope) { visit_texts(inner, its_scope, depth + 1, visit); });
  }
  for (const auto place : scan(text, !embedded)) visit(place.in(text), true);
}

/// A document inside a string may spell its braces as escapes.
bool may_hold_action(std::string_view text) {
  return text::contains(text, "{{") || has_key(text);
}

/// `{{ .values.db | quote }}` gives `db`, and so does `{{ index .values "db" }}`.
void add_parameters(std::string_view text, Names& names) {
  static const RE2 steers(R"(^\{\{-?\s*(?:if|else|end|range)\b)");
  static const RE2 looks_up(R"(\b(?:index|get|dig)\b)");
  static const RE2 key(R"re("([\w./-]+)")re");
  static const RE2 field(R"((?:^\{\{\s*|\.)(\w[\w./-]*))");
  for (const auto range : actions_in(text)) {
    const std::string action(range.in(text));
    if (RE2::PartialMatch(action, steers)) continue;
    const auto& pattern = RE2::PartialMatch(action, looks_up) ? key : field;
    re2::StringPiece rest(action);
    for (std::string path; RE2::FindAndConsume(&rest, pattern, &path);) names.emplace(last_segment(path));
  }
}

Ranges locate(const Value& value, Scope outer, const document::Source& source, int depth);

Ranges find_in_string(std::string_view text, Scope scope, int depth) {
  if (scope.secret) return literal_parts(text, {{0, text.size()}});
  const auto embedded = embedded_document(text, depth);
  auto found = literal_parts(text, scan(text, !embedded));
  if (embedded) {
    const auto inner = locate(*embedded, scope, document::Source("", std::string(text)), depth + 1);
    found.insert(found.end(), inner.begin(), inner.end());
  }
  return found;
}

Ranges locate(const Value& value, Scope outer, const document::Source& source, int depth) {
  Ranges found;
  const auto add = [&](document::Span span) {
    found.push_back({source.offset_of(span.begin), source.offset_of(span.end)});
  };
  for_each_scalar(value, outer, [&](const Value& scalar, Scope scope) {
    if (scalar.is_number() && scope.secret) add(scalar.span());
    for (const auto [begin, end] : find_in_string(scalar.text(), scope, depth))
      add(source.locate(scalar, begin, end - begin));
  });
  return found;
}

}  // namespace

void for_each_text(const Value& value, Scope scope, const Visit& visit) {
  // The rows of a set repeat most of their values.
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> seen;
  for_each_scalar(value, scope, [&](const Value& scalar, Scope its_scope) {
    if (scalar.is_string() && is_short_word(scalar.text())) return visit(scalar.text(), its_scope.secret);
    const bool is_plain = scalar.is_string() && !its_scope.secret && !has_key(scalar.text());
    if (!is_plain || seen.insert(scalar.text()).second) visit_texts(scalar, its_scope, 0, visit);
  });
}

Names secret_parameters(const Value& object) {
  const auto& spec = object["spec"];
  if (!spec.find("generators")) return {};
  Names identifying;
  const auto& blueprint = spec["template"];
  for (const auto* field :
       {&blueprint["metadata"]["name"], &blueprint["spec"]["project"], &blueprint["spec"]["destination"]}) {
    for_each_text(*field, {}, [&](std::string_view text, bool) { add_parameters(text, identifying); });
  }
  // A second pass, since a generator's `values` and a matrix's second child make parameters from others.
  Names names;
  for (int pass = 0; pass < 2; ++pass) {
    const auto known = names;
    const Visit add = [&](std::string_view text, bool secret) {
      if (secret && !is_reference(text)) add_parameters(text, names);
    };
    const auto visit = [&](const Value& scalar, Scope scope) {
      if (may_hold_action(scalar.text())) visit_texts(scalar, scope, 0, add);
    };
    for_each_scalar(spec, {.parameters = &known}, visit, may_hold_action);
    std::erase_if(names, [&](const std::string& name) { return identifying.contains(name); });
    if (names.empty()) break;
  }
  return names;
}

Ranges credentials_in(std::string_view text, Scope scope) {
  return find_in_string(text, scope, 0);
}

Ranges credentials_in(const Value& value, Scope scope, const document::Source& source) {
  return locate(value, scope, source, 0);
}

}  // namespace appset::redact
