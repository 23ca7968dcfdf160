#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "diff/fields.hpp"
#include "document/path.hpp"
#include "document/value.hpp"
#include "model/installation.hpp"
#include "model/object.hpp"

namespace appset::diff {

/// Whether the object was read from a cluster, or from a dump of one.
inline bool is_live(const model::Object& object) {
  return object.metadata()["uid"].is_string();
}

/// The parts of an Application that its author decides, as Argo CD reads them.
document::Value comparable_application(const model::Object& application);

/// What an update does to one Application.
struct Update {
  model::ObjectPtr application;  ///< As it is now.
  model::ObjectPtr updated;
  std::vector<FieldChange> fields;
  /// The fields that would change too, but for `ignoreApplicationDifferences`.
  std::vector<document::Path> ignored{};
  bool adopted = false;  ///< No set owns it yet.
};

/// What applying a manifest does to an Application that no set owns.
Update applied(const model::ObjectPtr& existing, const model::ObjectPtr& written);

/// How one set updates its existing Applications: `preservedFields` and `ignoreApplicationDifferences`.
class Updater {
 public:
  /// Compiles the set's jq expressions, and `update` runs them: not for a server's untrusted input.
  Updater(const model::Object& set, const model::Installation& installation);
  ~Updater();

  /// The fields that cannot be told are left out.
  Update update(const model::ObjectPtr& live, const model::Object& wanted,
                std::span<const document::Path> unknown_fields) const;

  /// Why Argo CD can write no Application of the set, or empty.
  const std::string& fault() const { return fault_; }
  /// The ignore rules that could not be applied here, so far.
  std::vector<std::string> unknowns() const;

 private:
  struct IgnoreRule;

  document::Value without_ignored(document::Value application, const std::string& name) const;

  std::vector<std::string> kept_labels_;
  std::vector<std::string> kept_annotations_;
  bool erases_empty_blocks_;
  std::vector<IgnoreRule> ignored_;
  std::string fault_;
  std::vector<std::string> unknowns_;
};

}  // namespace appset::diff
