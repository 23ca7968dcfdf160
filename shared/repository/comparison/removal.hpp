#pragma once

#include <string>

#include "diff/fate.hpp"
#include "repository/comparison/pairing.hpp"

// What becomes of an Argo CD object that only the earlier side has, going by what deployed it.
namespace appset::repository {

struct Removal {
  enum class Kind {
    deleted,
    orphaned,  ///< It stays, and nothing deploys it any more.
    kept,      ///< It stays, since nothing syncs or its parent still has it.
    undecided,
  };

  Kind kind = Kind::deleted;
  std::string reason{};  ///< One line, or empty if it goes without saying.
};

Removal removal_from_entry_point(const Deployed& gone, const Side& before, const Side& after,
                                 const Pairing& pairing);

/// `parent` is the later one, and `manifests` what it builds. Without `compares_partial_builds`, one
/// that is incomplete is taken to hold the child still.
Removal removal_by_parent(const Deployed& gone, const model::Object& parent,
                          const manifests::Result& manifests, bool compares_partial_builds,
                          const model::VersionRange& version);

Removal removal_with_parent(const Deployed& gone, const diff::Loss& parent,
                            const model::VersionRange& version);

/// Why an object that only the later side has may exist already, or empty.
std::string why_maybe_not_new(const Deployed& added, const Side& before, const Side& after,
                              const Pairing& pairing);

/// The entry point of `other_side` that has the name which `entry_point` has on `side`, or null.
const EntryPoint* same_entry_point(const EntryPoint& entry_point, const Side& side, const Side& other_side);

}  // namespace appset::repository
