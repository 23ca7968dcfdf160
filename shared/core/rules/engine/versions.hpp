#pragma once

#include "model/differences.hpp"
#include "rules/engine/rule.hpp"

namespace appset::rules {

/// That of the Argo CD which reads the subject.
inline const model::VersionRange& version_of(const Subject& subject) {
  return subject.instance_view().argo().version;
}

inline bool surely_has(const Subject& subject, const model::Since& since) {
  return surely_has(version_of(subject), since);
}

inline bool surely_lacks(const Subject& subject, const model::Since& since) {
  return surely_lacks(version_of(subject), since);
}

}  // namespace appset::rules
