#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "sync/options.hpp"
#include "sync/replace.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  const auto& object = subject.object;
  const auto* options = subject.annotation("argocd.argoproj.io/sync-options");
  if (!options || !sync::resource_has_option(object, "Replace=true") || !sync::cannot_be_replaced(object))
    return;
  const bool is_claim = object.is("", "PersistentVolumeClaim");
  problems.push_back(
      {*options,
       fmt::format("Replace=true is an update, and Kubernetes refuses one that lacks what it has added "
                   "to the {}, so every sync after the first fails",
                   object.kind()),
       is_claim ? "remove Replace=true" : ""});
}

}  // namespace

extern const Rule replace_refused{
    .name = "replace-refused",
    .severity = Severity::warning,
    .scope = Scope::written,
    .summary = "Replace=true is on an object that cannot be replaced.",
    .explanation =
        "Kubernetes adds immutable fields to a Job, a Pod and a bound claim. Replace=true sends the manifest "
        "without them, and does not delete the object first; only Force=true does that.",
    .remedy = "write Force=true,Replace=true to delete and create it on each sync",
    .bad = R"(apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Replace=true
)",
    .good = R"(apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Force=true,Replace=true
)",
    .check = check,
};

}  // namespace appset::rules::checks
