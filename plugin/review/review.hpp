#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "document/mend.hpp"
#include "model/object.hpp"
#include "plugin/review/baseline.hpp"
#include "rules/context.hpp"
#include "rules/finding.hpp"

namespace appset::plugin {

/// What `validate` has to say about its input.
struct Review {
  std::vector<model::Manifest> judged;
  /// A finding keeps its `fix` only if the edit is known to work.
  std::vector<rules::Finding> findings;
  /// For each finding: its object's index in `judged`.
  std::vector<std::size_t> owners;
  /// For each finding: its edits, or why there are none, or neither if it has no certain remedy.
  std::vector<document::Mend> mends;
  std::vector<std::string> unchecked;
  std::size_t in_baseline = 0;
  std::vector<std::string> unneeded_entries;

  const model::Object& object_of(std::size_t finding) const { return *judged[owners[finding]].object; }
};

Review review(std::vector<model::Manifest> manifests, const rules::Context& context,
              std::optional<Baseline> baseline);

}  // namespace appset::plugin
