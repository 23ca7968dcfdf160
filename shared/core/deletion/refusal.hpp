#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "deletion/approval.hpp"
#include "deletion/attempts.hpp"
#include "deletion/losses.hpp"
#include "model/object.hpp"
#include "policy/policy.hpp"

// The deletion guard's messages. They appear inside an error line of kubectl or Argo CD, so each stands
// alone. Argo CD appends to the last line, so that is prose, and never a command or a value.
namespace appset::deletion {

/// How a deletion comes about.
enum class Trigger {
  set_edit,
  set_deletion,
  namespace_deletion,
  crd_deletion,
  cluster_change,
  controller,  ///< The ApplicationSet controller deletes an Application.
  application_deletion,
  application_edit,
  prune,  ///< A parent prunes an Application.
  claim_prune,
  project_deletion,
};
inline constexpr std::size_t trigger_count = static_cast<std::size_t>(Trigger::project_deletion) + 1;

enum class Reason {
  large,
  cannot_tell,
  checking,  ///< Temporary, until the controller has shown what else it would delete.
  unowned,
};

std::string_view name_of(Trigger trigger);
std::string_view name_of(Reason reason);

struct Refusal {
  Trigger trigger;
  Reason reason;
  std::string summary;  ///< One line.
  std::string details;  ///< The Applications, and how to approve. Each line starts with a line break.
  std::size_t applications = 0;
  /// It is not final. Judged again every moment, the request gets its verdict before the call times out.
  bool can_wait = false;

  std::string message() const { return summary + details; }
};

enum class Verb { create, edit, remove };

/// A request that is being refused.
struct RefusedRequest {
  Trigger trigger;
  model::ObjectPtr subject;
  /// The object on which a person can approve it.
  model::ObjectPtr holder;
  Verb verb;
  const policy::Policy& policy;
  text::Time now;
  /// The Application whose sync makes the request, or null.
  model::ObjectPtr parent{};
  /// The parent's Argo CD is known to be too old for it.
  bool lacks_retry_refresh = false;
  /// For Trigger::cluster_change.
  std::string cluster_name{};
};

/// `why` is the text that `why_large` gave. Applications outside a namespaced holder's namespace are counted,
/// never named.
Refusal refuse_large(const RefusedRequest& refused, const Losses& losses, std::string_view why);
Refusal refuse_unknown_impact(const RefusedRequest& refused, std::string_view because);
/// `losses` may be only the first of what the set's `attempts` cost.
Refusal refuse_held(const RefusedRequest& refused, const Losses& losses, std::size_t attempts,
                    std::string_view why);

inline constexpr std::string_view checking_words = "checking that this is no mass deletion";
Refusal checking(Trigger trigger);

/// What a loss does to its Application, as in "deleted" or "claims pruned".
std::string_view fate_of(const diff::Loss& loss);

/// Whether the set's condition quotes a "deletion held" denial, which the controller copies there.
bool is_held(const model::Object& set);

/// The `kubectl appset approve` for a set's hold, or an Application's refused sync. It is safe to paste.
std::string approve_command(const model::Object& object);
/// A `kubectl annotate` that is safe to paste.
std::string annotate_command(const model::Object& holder, const ApprovalText& approval);

inline constexpr std::string_view hold_event_reason = "DeletionHeld";
std::string hold_event_message(const Hold& hold);
/// The Application names in a message from `hold_event_message`.
std::vector<std::string_view> names_in_hold_event(std::string_view message);

}  // namespace appset::deletion
