#include "repository/comparison/upgrade.hpp"

#include <fmt/format.h>

#include "model/differences.hpp"
#include "model/installation.hpp"
#include "model/version_records.hpp"

namespace appset::repository {

std::set<std::string> defaults_changed_by_upgrade(const model::World& before, const model::World& after) {
  std::set<std::string> lines;
  for (const auto& ns : argo_namespaces(after)) {
    const auto earlier = installation_in(before, ns);
    const auto later = installation_in(after, ns);
    if (earlier.version.text() == later.version.text()) continue;
    for (const auto& [key, since, effect] : model::changed_defaults()) {
      if (surely_has(earlier.version, since) || !surely_has(later.version, since) || later.setting(key))
        continue;
      lines.insert(fmt::format("from Argo CD {}{}, {}", since.text(),
                               key.empty() ? "" : fmt::format(", unless argocd-cm sets {}", key), effect));
    }
  }
  return lines;
}

}  // namespace appset::repository
