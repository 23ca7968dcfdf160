#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "churn/fields.hpp"
#include "jq/deletion.hpp"
#include "model/differences.hpp"
#include "model/installation.hpp"

namespace appset::churn {

inline constexpr std::string_view exclusions_key = "resource.exclusions";

struct Kind {
  std::string group;
  std::string name;

  static Kind of(const model::ObjectKey& key) { return {key.group, key.kind}; }
  /// `apps/Deployment`, `Pod`.
  std::string text() const { return group.empty() ? name : group + "/" + name; }

  friend auto operator<=>(const Kind&, const Kind&) = default;
};

/// What argocd-cm says about the updates of one cluster. For one thread.
class Settings {
 public:
  /// Throws std::runtime_error for settings that Argo CD would refuse to load.
  Settings(const model::Installation& argo, std::string server);

  bool watches(const Kind& kind) const { return rules_for(kind).watched; }

  /// Why no update is ever ignored; empty if the feature works.
  const std::string& why_off() const { return why_off_; }
  /// Ignore rules that were left out because libjq cannot run them, though Argo CD's gojq might.
  const std::vector<std::string>& doubts() const { return doubts_; }

  /// The Application that an object's own label or annotation names, or empty.
  std::string_view tracked_name(const model::Object& object) const;

  /// The `changed` fields that no ignore rule removes. Nothing if the rules remove so much that no object is
  /// left.
  std::optional<std::vector<Field>> counted(const model::Object& before, const model::Object& after,
                                            std::vector<Field> changed) const;

 private:
  struct Removal {
    std::string group;
    std::string kind;
    std::variant<std::string, jq::Deletion> action;
    /// Set if the removal only ever takes out this one key.
    std::optional<Field> field;
  };

  struct KindRules {
    bool watched = true;
    std::vector<std::size_t> removals;
    bool keys_only = true;
  };

  bool has(const model::Installation& argo, const model::Since& since);
  void read_removals(const model::Installation& argo);
  void add_pointer(std::string_view target, const std::string& pointer);
  void add_jq_path(std::string_view target, const std::string& key, const std::string& expression);
  const KindRules& rules_for(const Kind& kind) const;
  bool is_watched(const Kind& kind) const;
  document::Value reduced(document::Value root, const KindRules& rules) const;

  std::string server_;
  document::Value exclusions_;
  document::Value inclusions_;
  std::string tracking_label_;  ///< Empty if resources are tracked by annotation.
  std::string installation_id_;
  std::string why_off_;
  std::vector<std::string> doubts_;
  std::vector<Removal> removals_;
  mutable std::map<Kind, KindRules> by_kind_;
};

/// The instance with a merge patch laid over its argocd-cm.
model::Installation patched(model::Installation argo, const document::Value& patch);

}  // namespace appset::churn
