#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "doctor/probe.hpp"
#include "doctor/reachability.hpp"
#include "document/value.hpp"
#include "rules/engine/finding.hpp"
#include "text/time.hpp"

// What `version` and `doctor` say about the webhook itself.
namespace appset::plugin::guard {

inline constexpr std::string_view default_configuration = "appset-guard";

enum class State { not_installed, reachable, unreachable, unknown };

/// As it is written in JSON.
std::string_view name_of(State state);

struct GuardStatus {
  std::string name;  ///< The name of both webhook configurations.
  State state = State::unknown;
  /// Why it is unreachable, or why we cannot tell. One printable line.
  std::string cause;
  /// What is probably behind that, if it is unreachable.
  std::optional<doctor::LikelyCause> likely_cause;
  std::optional<bool> installed;
  /// The webhook configurations that exist and could be read.
  std::vector<document::Value> configurations;
  /// The version, mode and dates that the webhook reported, if it is reachable.
  std::optional<doctor::Facts> facts;

  /// The dates of the signing CA, if the webhook reported them; or else of the caBundle that expires first.
  std::optional<doctor::Dates> authority() const;
};

std::vector<rules::Finding> diagnose(const GuardStatus& guard_status, text::Time now);

/// "reachable", or "unreachable: why".
std::string describe_state(const GuardStatus& guard_status);
/// One line with the state and the facts.
std::string summarize(const GuardStatus& guard_status);
document::Value as_json(const GuardStatus& guard_status);

}  // namespace appset::plugin::guard
