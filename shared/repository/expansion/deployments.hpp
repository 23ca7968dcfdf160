#pragma once

#include <map>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "repository/expansion/candidates.hpp"
#include "repository/expansion/traversal.hpp"

namespace appset::repository {

using Candidates = std::vector<const Candidate*>;

/// Which candidates deploy which.
class Deployments {
 public:
  /// `candidates` must outlive it.
  explicit Deployments(std::span<const Candidate> candidates);

  void add(const Candidates& traversed, const Traversal& traversal);

  bool is_deployed(const Candidate& candidate) const { return deployers_.contains(&candidate); }

  /// Those that a person applies: all that nothing else deploys or should deploy, and of each cycle the
  /// first.
  Candidates outermost() const;

 private:
  bool has_deployer(const Candidate& candidate, const std::set<const Candidate*>& dropped) const;

  std::span<const Candidate> candidates_;
  std::unordered_multimap<std::string_view, const Candidate*> by_path_;
  std::map<const Candidate*, std::set<const Candidate*>> deployers_;
  std::set<const Candidate*> roots_;       ///< Those that lead to a parent of other sets or Applications.
  std::set<const Candidate*> components_;  ///< Those that are written for an Application to deploy.
};

}  // namespace appset::repository
