#include "policy/policy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "document/expect.hpp"
#include "document/read.hpp"
#include "model/glob.hpp"
#include "model/names.hpp"
#include "policy/fields.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::policy {
namespace {

using namespace document;

std::optional<Severity> read_severity(const Value& value) {
  // YAML reads an unquoted `off` as false.
  if (value.is_bool() && !value.is_true()) return std::nullopt;
  return parse_severity(expect_choice(value, {"error", "warning", "note", "off"}));
}

void read_template_keys(const Value& section, bool are_labels, std::map<std::string, std::string>& keys) {
  for (const auto& member : expect_map(section)) {
    const auto& [key, value, key_span] = member;
    (are_labels ? expect_label_key : expect_annotation_key)(member);
    const auto& text = keys[key] = expect_string(value);
    const auto fault =
        are_labels && !text::contains(text, "{{") ? model::label_value_fault(text) : std::nullopt;
    if (fault) refuse(value, fmt::format("the label value {} {}", text::quote(text), *fault));
  }
}

void read_defaults(const Value& section, DefaultSettings& defaults) {
  expect_fields(section, {"copyIgnoreResourceUpdates", "labelledNamespaces", "missingKeyError",
                          "preserveResourcesOnDeletion", "applicationsSync", "project", "templateLabels",
                          "templateAnnotations"});
  const auto read_switch = [&](std::string_view key, bool& setting) {
    if (const auto* value = section.find(key)) setting = expect_bool(*value);
  };
  read_switch("copyIgnoreResourceUpdates", defaults.copy_ignore_resource_updates);
  read_switch("labelledNamespaces", defaults.labelled_namespaces);
  read_switch("missingKeyError", defaults.missing_key_error);
  read_switch("preserveResourcesOnDeletion", defaults.preserve_resources_on_deletion);
  if (const auto* value = section.find("applicationsSync")) {
    defaults.applications_sync =
        *value == "" ? "" : expect_choice(*value, {"sync", "create-only", "create-update", "create-delete"});
  }
  if (const auto* value = section.find("project")) defaults.project = expect_string(*value);
  read_template_keys(section["templateLabels"], true, defaults.template_labels);
  read_template_keys(section["templateAnnotations"], false, defaults.template_annotations);
}

Settings laid_over(Settings settings, const Value& scope, const ExpectRule& expect_rule) {
  for (const auto& [name, severity, name_span] : expect_map(scope["rules"])) {
    expect_rule(name, name_span.begin);
    settings.severities[name] = read_severity(severity);
  }
  for (const auto& name : expect_list(scope["unignorable"])) {
    expect_rule(expect_string(name), name.span().begin);
    settings.unignorable.insert(expect_string(name));
  }
  read_restrictions(scope["restrictions"], settings.restrictions);
  read_defaults(scope["defaults"], settings.defaults);
  read_deletion(scope["deletion"], settings.deletion);
  return settings;
}

model::VersionsByNamespace read_versions(const Value& section) {
  constexpr std::string_view source = "the policy";
  expect_fields(section, {"version", "instances"});
  model::VersionsByNamespace versions;
  if (const auto* version = section.find("version")) versions.emplace("", expect_version(*version, source));
  for (const auto& [ns, version, span] : expect_map(section["instances"]))
    versions.insert_or_assign(ns, expect_version(version, source));
  return versions;
}

}  // namespace

Policy Policy::parse(const Value& root, const ExpectRule& expect_rule) {
  expect_format(root, "Policy");
  expect_fields(root, {"apiVersion", "kind", "namespaces", "rules", "unignorable", "restrictions", "defaults",
                       "deletion", "argocd"});
  Policy policy;
  policy.argocd_versions_ = read_versions(root["argocd"]);
  policy.everywhere_ = laid_over({}, root, expect_rule);
  for (const auto& entry : expect_list(root["namespaces"])) {
    expect_fields(entry, {"match", "rules", "unignorable", "restrictions", "defaults", "deletion"});
    auto patterns = expect_globs(entry["match"]);
    if (patterns.empty()) refuse(entry, "an entry of namespaces needs match: a list of names or globs");
    policy.overrides_.push_back({std::move(patterns), laid_over(policy.everywhere_, entry, expect_rule)});
  }
  return policy;
}

const Settings& Policy::for_namespace(std::string_view ns) const {
  const auto matches = [&](const std::string& pattern) { return model::matches_glob(pattern, ns); };
  for (const auto& entry : overrides_) {
    if (std::ranges::any_of(entry.patterns, matches)) return entry.settings;
  }
  return everywhere_;
}

}  // namespace appset::policy
