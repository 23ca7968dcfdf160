#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/version.hpp"
#include "policy/deletion.hpp"
#include "policy/restrictions.hpp"
#include "policy/severity.hpp"

namespace appset::policy {

/// Which defaults are on. An empty text or map is off.
struct DefaultSettings {
  bool copy_ignore_resource_updates = true;
  bool labelled_namespaces = true;
  bool missing_key_error = false;
  bool preserve_resources_on_deletion = false;
  std::string applications_sync;
  std::string project;
  std::map<std::string, std::string> template_labels;
  std::map<std::string, std::string> template_annotations;
};

/// The policy as it holds in one namespace.
struct Settings {
  /// No severity means that the rule is off.
  std::map<std::string, std::optional<Severity>, std::less<>> severities;
  std::set<std::string, std::less<>> unignorable;
  DefaultSettings defaults;
  Restrictions restrictions;
  DeletionSettings deletion;

  /// Whether the rule is off, or set to less than an error.
  bool lowers(std::string_view rule) const {
    const auto chosen = severities.find(rule);
    return chosen != severities.end() && chosen->second != Severity::error;
  }
};

/// Throws document::ReadError unless a rule has this name.
using ExpectRule = std::function<void(const std::string& name, document::Position position)>;

class Policy {
 public:
  /// The built-in policy.
  Policy() = default;
  /// Reads a policy file's document. Throws document::ReadError at its first mistake.
  static Policy parse(const document::Value& root, const ExpectRule& expect_rule);

  /// The first entry of `namespaces` that matches, laid over the top level.
  const Settings& for_namespace(std::string_view ns) const;
  const model::VersionsByNamespace& argocd_versions() const { return argocd_versions_; }

 private:
  struct Override {
    std::vector<std::string> patterns;
    Settings settings;
  };

  Settings everywhere_;
  std::vector<Override> overrides_;
  model::VersionsByNamespace argocd_versions_;
};

}  // namespace appset::policy
