#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "rules/engine/rule.hpp"

namespace appset::rules {

/// Turns the rules' problems into findings: one for each cause, at its place in the object that was written,
/// under the policy.
class FindingCollector {
 public:
  /// From a path in one of a set's Applications to the path in the set that wrote it.
  using Tracer = std::function<document::Path(const document::Path&)>;

  explicit FindingCollector(const Subject& subject) : subject_(subject) {}

  void add(const Rule& rule, Problems problems);
  /// For an Application of the set. With `from_set_alone`, no other object had a part in making it.
  /// Returns the indexes of the problems' causes.
  std::vector<std::size_t> add(const Rule& rule, Problems problems, const Subject& application,
                               const Tracer& trace, bool from_set_alone);
  /// Counts one more Application for causes that `add` gave for an earlier one.
  void repeat(std::span<const std::size_t> causes, const Subject& application);
  /// Call once all Applications are added. Drops the problems of the unrendered template that no Application
  /// has.
  void drop_unconfirmed();

  bool empty() const { return causes_.empty(); }
  bool has_error() const;
  /// Whether the rule has reached `most_problems`.
  bool is_full(const Rule& rule) const;
  std::vector<Finding> findings() const;
  /// One line for each rule that reached `most_problems`.
  std::vector<std::string> unchecked() const;

 private:
  struct Cause {
    const Rule* rule;
    Problem problem;  ///< Its place is in the written object.
    document::Path path;
    Severity severity;
    bool denies;  ///< Whether the webhook denies it, if it is an error.
    bool template_only = false;
    std::string consequence{};
    AffectedApplications seen_in{};
    std::size_t last_application = 0;
  };

  Cause& cause_for(const Rule& rule, Problem problem, const document::Value* value,
                   const document::Path& path, std::size_t ordinal);
  document::Span span_of(const Cause& cause) const;
  Finding finding_for(const Cause& cause, std::optional<Severity> chosen) const;

  const Subject& subject_;
  std::vector<Cause> causes_;
  std::map<std::string_view, std::size_t> counts_;  ///< The number of causes for each rule name.
  /// Indexes into `causes_`, keyed by rule, path, and how many problems that rule had already found there.
  std::map<std::tuple<const Rule*, std::string, std::size_t>, std::size_t> by_place_;
  std::map<std::string, std::size_t> explaining_;
};

}  // namespace appset::rules
