#include <fmt/format.h>

#include "model/keys.hpp"
#include "model/sync_policy.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  const auto& policy = subject.spec()["syncPolicy"]["applicationsSync"];
  if (!text::is_one_of(policy.text(), {"sync", "create-only", "create-update", "create-delete"})) return;
  if (sync_policy(subject.object, subject.instance_view().argo()).name != policy.text()) {
    problems.push_back(
        {.at = policy,
         .message =
             fmt::format("{} is ignored: the controller lets no set override its own policy", policy.text()),
         .remedy = "set applicationsetcontroller.enable.policy.override in argocd-cmd-params-cm",
         .proof = Proof::other_objects});
  } else if (text::is_one_of(policy.text(), {"create-only", "create-update"}) && subject.is_complete() &&
             !subject.object.has_finalizer(model::keys::resources_finalizer)) {
    problems.push_back(
        {policy, fmt::format("despite {}, deleting this set deletes all its Applications", policy.text())});
  }
}

}  // namespace

extern const Rule applications_sync{
    .name = "applications-sync",
    .severity = Severity::warning,
    .scope = Scope::sets,
    .summary = "A policy that forbids deletion does not outlast the set.",
    .explanation =
        "create-only and create-update stop the controller from deleting Applications. Deleting the set "
        "still removes them all through their owner references, unless the set has the resources finalizer, "
        "which lets the controller release them first. It is also reported if the controller's own policy "
        "overrules the set's.",
    .remedy = "add the finalizer resources-finalizer.argocd.argoproj.io to the set itself",
    .bad = R"(kind: ApplicationSet
spec:
  syncPolicy:
    applicationsSync: create-update
)",
    .good = R"(kind: ApplicationSet
metadata:
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  syncPolicy:
    applicationsSync: create-update
)",
    .check = check,
};

}  // namespace appset::rules::checks
