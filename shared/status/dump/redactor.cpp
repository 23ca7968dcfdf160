#include "status/dump/redactor.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include <fmt/format.h>
#include <re2/re2.h>

#include "model/keys.hpp"
#include "text/strings.hpp"

namespace appset::status {
namespace {

using document::Value;

// Shorter texts would spoil messages by chance.
constexpr std::size_t shortest_remembered = 6;

const std::string credential_word =
    "(?:pass(?:word|wd|phrase)?|pwd|token|secret|credentials?|authorization|dsn|connection[-_.]?string|"
    "webhook[-_.]?url|(?:api|access|private|secret|license|encryption)[-_.]?key)";

bool names_credential(std::string_view key) {
  static const RE2 pattern("(?i)" + credential_word + "$");
  return RE2::PartialMatch(key, pattern);
}

/// Calls `visit` on the members of a map, with their keys, or on the items of a list.
template <typename Visit>
void for_each_child(Value& value, const Visit& visit) {
  if (value.is_map()) {
    for (auto& member : value.edit_members()) visit(member.key, member.value);
  } else if (value.is_list()) {
    for (auto& item : value.edit_items()) visit("", item);
  }
}

/// A templatePatch is no YAML until it is rendered, so its blocks of configuration are found by indentation.
/// Nothing if some are written another way.
std::optional<std::string> without_configuration(std::string_view patch) {
  static const std::string keys = "(?:helm|plugin|jsonnet|patches|info)";
  static const RE2 opens_block("^([ -]*)(" + keys + "):");
  static const RE2 names_block(keys + R"(["']?\s*:|(?i:)" + credential_word + R"()["']?\s*:)");
  static const RE2 steers(R"(\s*(?:\{\{-?\s*(?:if|else|end|range|with|\$\w+\s*:?=)[^{}]*\}\}\s*)+)");
  std::string kept;
  std::optional<std::size_t> block;
  for (const auto line : text::split(patch, '\n')) {
    const auto content = text::trim(line);
    const auto indent = line.find_first_not_of(' ');
    const bool inside = block && (content.empty() || content.starts_with("{{") || content.starts_with('#') ||
                                  indent > *block || (indent == *block && content.starts_with('-')));
    std::string lead;
    std::string key;
    if (inside) {
      if (RE2::FullMatch(line, steers)) kept.append(line) += '\n';
    } else if (RE2::PartialMatch(line, opens_block, &lead, &key)) {
      block = lead.size();
      kept.append(lead).append(key).append(key == "patches" || key == "info" ? ": []\n" : ": {}\n");
    } else if (RE2::PartialMatch(line, names_block)) {
      return std::nullopt;
    } else {
      block.reset();
      kept.append(line) += '\n';
    }
  }
  return kept;
}

}  // namespace

std::string without_inline_credentials(std::string text) {
  // A template's action counts as one character, spaces and all.
  const auto run_without = [](std::string_view ends) {
    return fmt::format(R"((?:\{{\{{[^}}]*\}}\}}|[^\s{}])*)", ends);
  };
  static const RE2 web_user("((?i:https?|oci)://)" + run_without("/\"'") + "@");
  static const RE2 other_password(R"((://[^/:@\s"']*):)" + run_without("/\"'") + "@");
  static const RE2 query("(://" + run_without("?\"'") + R"(\?(?:(?:ref|timeout)=[^&\s"'`]*)?)(?:[^\s"'`]*=)" +
                         run_without("\"'`") + ")?");
  static const RE2 helm_flag(R"((--set(?:-[a-z]+)?[ =][^=\s]+=))" + run_without(""));
  static const RE2 assignment("(?i)(" + credential_word + R"(=|\bBearer ))" + run_without(",;"));
  if (text::contains(text, "://")) {
    RE2::GlobalReplace(&text, web_user, R"(\1)");
    RE2::GlobalReplace(&text, other_password, R"(\1@)");
    RE2::GlobalReplace(&text, query, R"(\1)");
  }
  if (text.find_first_of("= ") != std::string::npos) {
    RE2::GlobalReplace(&text, helm_flag, R"(\1redacted)");
    RE2::GlobalReplace(&text, assignment, R"(\1redacted)");
  }
  return text;
}

void Redactor::mask(Value& value) {
  if (value.is_number()) value = 0;
  if (!value.text().empty()) {
    // Line by line, because a message may quote a part, or escape the line breaks.
    for (const auto line : text::split_items(value.text(), '\n')) {
      if (line.size() >= shortest_remembered) removed_.emplace(line);
    }
    value = redacted;
  }
  for_each_child(value, [&](std::string_view, Value& child) { mask(child); });
}

void Redactor::mask_field(Value& map, std::string_view key) {
  if (auto* field = map.find(key)) mask(*field);
}

void Redactor::mask_in_items(Value& list) {
  if (!list.is_list()) return;
  for (auto& item : list.edit_items()) {
    for (const auto* key : {"value", "string", "map", "array", "patch"}) mask_field(item, key);
  }
}

void Redactor::sweep_template_patch(Value& patch) {
  const auto kept = without_configuration(patch.text()).value_or("{}\n");
  const auto lines = text::split_items(kept, '\n');
  const std::set<std::string_view> kept_lines(lines.begin(), lines.end());
  for (const auto line : text::split_items(patch.text(), '\n')) {
    if (line.size() >= shortest_remembered && !kept_lines.contains(line)) removed_.emplace(line);
  }
  if (!patch.text().empty()) patch = kept;
}

void Redactor::sweep_member(std::string_view key, Value& value) {
  if (key == "helm" && value.is_map()) {
    mask_field(value, "valuesObject");
    if (auto* values = value.find("values"); values && !values->text().empty()) {
      mask(*values);
      *values = "# redacted\n";
    }
  } else if (text::is_one_of(key, {"env", "parameters", "extVars", "tlas", "info", "patches"})) {
    mask_in_items(value);
  } else if (key == "input") {
    mask_field(value, "parameters");
  } else if ((key == "manifests" && value.is_list()) || (value.is_string() && names_credential(key))) {
    mask(value);
  } else if (key == "templatePatch") {
    sweep_template_patch(value);
  }
}

void Redactor::sweep(Value& value) {
  if (value.is_string()) value = without_inline_credentials(std::string(value.text()));
  if (value.is_map() && value.find("value") && names_credential(value["name"].text()))
    mask_field(value, "value");
  for_each_child(value, [&](std::string_view key, Value& child) {
    // Selectors and steps rest on labels, which have no room for much else.
    if (key == "labels" || key == "matchLabels") return;
    sweep_member(key, child);
    sweep(child);
  });
}

void Redactor::sweep_foreign(Value& value) {
  for_each_child(value, [&](std::string_view key, Value& child) {
    const bool opaque = text::is_one_of(key, {"args", "command", "env", "headers", "httpHeaders", "values",
                                              "data", "stringData", "binaryData", "config"});
    const bool embedded =
        key != "message" && (text::contains(child.text(), "\n") || child.text().starts_with('{'));
    if (opaque || embedded) {
      mask(child);
    } else {
      sweep_foreign(child);
    }
  });
}

void Redactor::sweep_annotations(Value& annotations) {
  for_each_child(annotations, [&](std::string_view key, Value& child) {
    if (key.starts_with(model::keys::argo_prefix) || key == "autoscaling.alpha.kubernetes.io/conditions")
      return;
    const auto content = text::trim(child.text());
    if (content.starts_with('{') || content.starts_with('[') || text::contains(content, "\n")) mask(child);
  });
}

void Redactor::forget_what_remains(const Value& value) {
  if (value.is_string()) removed_.erase(std::string(value.text()));
  for (const auto& item : value.items()) forget_what_remains(item);
  for (const auto& member : value.members()) forget_what_remains(member.value);
}

void Redactor::sweep_messages(Value& value) const {
  for_each_child(value, [&](std::string_view key, Value& child) {
    if (key != "message" || !child.is_string()) return sweep_messages(child);
    std::string message(child.text());
    // Backwards, so that a text goes before any that it starts with.
    for (const auto& secret : std::ranges::reverse_view(removed_)) {
      if (text::contains(message, secret)) message = text::replace_all(message, secret, redacted);
    }
    child = std::move(message);
  });
}

}  // namespace appset::status
