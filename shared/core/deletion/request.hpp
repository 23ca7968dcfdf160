#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "deletion/refusal.hpp"
#include "deletion/threat.hpp"
#include "diff/pass.hpp"
#include "document/value.hpp"
#include "model/object.hpp"
#include "policy/policy.hpp"

// What one request would cost, going by the request and the World alone.
namespace appset::deletion {

/// A create has `object`, a deletion `old_object`, and an update both.
struct Request {
  model::ObjectPtr old_object;
  model::ObjectPtr object;
  document::Value user_info;
  document::Value options;
  bool dry_run = false;
  /// The caller can delay its answer, and have the request judged again: see Refusal::can_wait.
  bool may_wait = false;

  const model::ObjectPtr& subject() const { return object ? object : old_object; }
  std::string_view user() const { return user_info["username"].text(); }
};

struct Assessment {
  Trigger trigger;
  /// Without the descendants.
  Threat threat;
  /// The Application whose sync makes the request, or null.
  model::ObjectPtr parent{};
  /// The namespace whose limits hold.
  std::string ns{};
  /// A loss that may follow, and that no later request would show.
  std::string warning{};
};

/// The Application whose sync makes the request, or null if Argo CD's application controller does not.
model::ObjectPtr parent_behind(const Request& request, const model::World& world,
                               const policy::Policy& policy);

/// Nothing if the guard lets the request pass, whatever has happened before. It may render sets.
std::optional<Assessment> assess(const Request& request, const diff::RenderableWorld& side,
                                 const policy::Policy& policy);

}  // namespace appset::deletion
