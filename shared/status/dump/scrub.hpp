#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "document/value.hpp"
#include "model/object.hpp"

namespace appset::status {

/// Makes copies of objects that hold what their health and their rollout rest on, and no credentials.
class Scrubber {
 public:
  /// The sets tell which annotations of cluster Secrets are needed.
  explicit Scrubber(std::span<const model::ObjectPtr> sets);

  /// `scripted` says that a Lua check judges the object, which may read any field.
  document::Value scrub(const model::Object& object, bool scripted = false) const;

 private:
  std::set<std::string, std::less<>> words_in_sets_;
};

}  // namespace appset::status
