#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "sync/kinds.hpp"
#include "sync/options.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  const auto& object = subject.object;
  const auto* options = subject.annotation("argocd.argoproj.io/sync-options");
  if (!options || !sync::holds_data(object.key()) || !subject.is_complete()) return;
  const auto has = [&](std::string_view option) { return sync::resource_has_option(object, option); };
  if (!has("Prune=false") || has("Delete=false") || has("Delete=confirm") ||
      object.annotations()["helm.sh/resource-policy"].text() == "keep")
    return;
  problems.push_back(
      {*options, fmt::format("Prune=false keeps the {} through a sync, but deleting its Application "
                             "still deletes it",
                             object.kind())});
}

}  // namespace

extern const Rule deleted_with_application{
    .name = "deleted-with-application",
    .severity = Severity::note,
    .scope = Scope::written,
    .summary = "Data is kept from pruning, but not from its Application's deletion.",
    .explanation = "Prune=false and Delete=false are separate options, and neither implies the other.",
    .remedy = "write Prune=false,Delete=false",
    .bad = R"(kind: PersistentVolumeClaim
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
)",
    .good = R"(kind: PersistentVolumeClaim
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
)",
    .check = check,
};

}  // namespace appset::rules::checks
