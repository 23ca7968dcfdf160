#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/engine/finding.hpp"
#include "rules/engine/subject.hpp"

namespace appset::rules {

/// A place in the subject. It refers to the subject's own values, never to copies.
struct Where {
  Where(const document::Value& target) : value(&target) {}
  /// A member's key.
  Where(const document::Member& member) : value(&member.value), on_key(true) {}
  /// A field below `parent`, which may be absent.
  Where(const document::Value& parent, document::Path path) : value(&parent), below(std::move(path)) {}
  /// Part of a string; `piece` is a view into its text.
  static Where part(const document::Value& string, std::string_view piece);

  const document::Value* value;
  document::Path below;
  bool on_key = false;
  std::size_t offset = 0;
  std::size_t size = 0;
  /// Overrides the rest for text that the value no longer holds.
  std::optional<document::Span> span;
};

/// What a problem depends on. Only `object_alone` is a reason to deny.
enum class Proof {
  object_alone,
  other_objects,  ///< They may change a second later.
  this_version,   ///< A newer Argo CD may know what we do not.
};

/// The Applications that a problem of a set touches.
struct AffectedApplications {
  std::size_t count = 0;
  std::vector<std::size_t> first{};  ///< The first few, as indexes of the rendered Applications.

  void add(std::size_t index);
};

struct Problem {
  Where at;
  /// What is wrong and what comes of it. Users' text in it goes through text::quote.
  std::string message;
  /// What to write instead. Left empty, the rule's own remedy.
  std::string remedy{};
  /// For a case that does less harm than the rule's severity says.
  Severity at_most = Severity::error;
  /// Counts only in a rule that may deny. The problems of any other rule never deny, whatever they say here.
  Proof proof = Proof::object_alone;
  /// The one certain replacement for the key or the whole value.
  std::optional<document::Value> fix{};
  /// Whether it is the cause of whatever else is wrong with this field of the set's Applications.
  bool explains_field = false;
  AffectedApplications affected{};
  /// For a restriction: each single breach that the problem sums up.
  std::vector<std::string> offences{};
};

using Problems = std::vector<Problem>;

/// Bounds the work of one rule on one object. It is far above what a report shows, because updates and
/// baselines must match all the findings. The verdict says when it is reached.
inline constexpr std::size_t most_problems = 10'000;
/// Past this many problems, a rule skips the costly search for a "did you mean".
inline constexpr std::size_t most_advised = 100;

/// The kinds of subject that a rule is given.
enum class Scope {
  everything,  ///< Any object, and the Applications of a set.
  written,     ///< Any object as its author wrote it, and not the Applications of a set.
  applications,
  sets,
  projects,
  cluster_secrets,
  settings,
  syncs,  ///< An Application with its manifests, which admission never sees.
};

struct SyncProblem;
struct SyncSubject;

using Check = void (*)(const Subject& subject, Problems& problems);

/// All that decides a check's problems in a set's Applications, so that it runs once for those that agree in
/// it: `spec.project`, `metadata.annotations[a.io/b]` or `keys of metadata.labels`. With none, it runs on
/// each.
using DependsOn = std::array<std::string_view, 6>;

/// One part of a rule's check. Its problems are in other places than those of the other parts.
struct RulePart {
  Check check;
  DependsOn depends_on{};
};

template <const auto& parts>
void check_parts(const Subject& subject, Problems& problems) {
  for (const auto& part : parts) part.check(subject, problems);
}

struct Rule {
  std::string_view name;
  Severity severity;
  Scope scope;
  std::string_view summary;
  std::string_view explanation;
  std::string_view remedy;
  /// YAML with only the fields that matter. Tests fill in the rest and run both.
  std::string_view bad;
  std::string_view good;
  Check check = nullptr;
  /// In place of `check`, for Scope::syncs.
  void (*check_sync)(const SyncSubject& subject, std::vector<SyncProblem>& problems) = nullptr;
  /// Whether the webhook denies those of its errors that the object alone proves. Otherwise it only warns,
  /// unless the policy names the rule. Before setting it, read "Adding a rule" in CONTRIBUTING.md.
  bool may_deny = false;
  /// Whether it holds a team to the platform's policy, so that it may deny and no object may ignore it.
  bool is_restriction = false;
  DependsOn depends_on{};
  /// In place of `depends_on`, for a check whose parts depend on different fields. `check_parts` runs them.
  std::span<const RulePart> parts{};
};

/// Whether the problem, if it is an error, is denied under a policy that does not name the rule.
bool denies(const Rule& rule, const Problem& problem);
bool may_be_ignored(const Rule& rule, const policy::Settings& settings);

/// `did you mean "x"?`, or nothing.
std::string did_you_mean(const std::optional<std::string>& meant);

}  // namespace appset::rules
