#include <fmt/format.h>

#include "rules/engine/sync_subject.hpp"
#include "sync/options.hpp"
#include "sync/replace.hpp"

namespace appset::rules::checks {
namespace {

void check(const SyncSubject& subject, SyncProblems& problems) {
  if (!sync::application_has_option(subject.application(), "Replace=true")) return;
  for (const auto& target : subject.state.resources) {
    // With an option of its own, it is for replace-refused.
    if (sync::resource_has_option(target.object(), "Replace=true") ||
        !sync::cannot_be_replaced(target.object()))
      continue;
    problems.push_back({.target = nullptr,
                        .path = {"spec", "syncPolicy", "syncOptions"},
                        .message = fmt::format("Replace=true covers the {} too, which Kubernetes refuses to "
                                               "replace, so every sync after the first fails",
                                               describe(target))});
    return;
  }
}

}  // namespace

extern const Rule replace_all_refused{
    .name = "replace-all-refused",
    .severity = Severity::warning,
    .scope = Scope::syncs,
    .summary = "An Application with Replace=true deploys an object that cannot be replaced.",
    .explanation =
        "Among an Application's options, Replace=true holds for every resource. Kubernetes adds immutable "
        "fields to a Job, a Pod and a bound claim, and refuses a replacement that lacks them.",
    .remedy = "move Replace=true to the sync-options annotation of the resources that need it",
    .bad = R"(kind: Application
spec:
  syncPolicy:
    syncOptions: [Replace=true]
---
kind: PersistentVolumeClaim
metadata: {name: data}
)",
    .good = R"(kind: Application
---
kind: PersistentVolumeClaim
metadata: {name: data}
)",
    .check_sync = check,
};

}  // namespace appset::rules::checks
