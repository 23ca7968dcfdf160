#include <fmt/format.h>

#include "model/keys.hpp"
#include "rules/engine/rule.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

using document::Member;
using document::Value;

constexpr auto key = model::keys::ignore_resource_updates;

Problem unreleased_spelling(const Member& member) {
  // `apply-resources-update` had the opposite sense, so renaming it is not enough.
  const bool inverted = member.key.ends_with("/apply-resources-update");
  return {.at = member,
          .message = fmt::format("{} is a name from the design phase that no release reads", member.key),
          .remedy = fmt::format("write {}: \"true\" to have updates ignored", key),
          .fix = inverted ? std::nullopt : std::optional<Value>(key)};
}

void check_templates(const Subject& subject, const Entry& entry, Problems& problems) {
  const auto& pods = pod_template_metadata(subject.object);
  const bool on_cron_job = subject.object.is("batch", "CronJob") && entry.template_kind.empty();
  std::vector<std::string> bare;
  if (on_cron_job && !subject.spec()["jobTemplate"]["metadata"]["annotations"].find(key))
    bare.emplace_back("Jobs");
  if ((subject.object.group() == "batch" || pods.is_map()) && !pods["annotations"].find(key))
    bare.emplace_back("Pods");
  if (bare.empty() || !subject.is_complete()) return;
  problems.push_back(
      {.at = entry.member,
       .message = fmt::format("{} is not inherited, so updates of this {}'s {} still cause refreshes", key,
                              subject.object.kind(), text::listed(bare)),
       .remedy = on_cron_job ? "" : "put it on the Pod template too",
       .at_most = on_cron_job ? Severity::warning : Severity::note});
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& entry : subject.entries) {
    if (never_shipped(entry.member.key)) problems.push_back(unreleased_spelling(entry.member));
    if (entry.member.key != key || !entry.is_read ||
        !text::parse_bool(entry.member.value.text()).value_or(false))
      continue;
    if (subject.role() == model::Role::application || subject.role() == model::Role::application_set) {
      problems.push_back({entry.member, fmt::format("{} does nothing on an {}", key, subject.object.kind()),
                          "put it on the untracked objects that keep changing, or on their templates"});
    } else {
      check_templates(subject, entry, problems);
    }
  }
}

}  // namespace

extern const Rule ignore_resource_updates{
    .name = "ignore-resource-updates",
    .severity = Severity::warning,
    .scope = Scope::everything,
    .summary = "ignore-resource-updates is set, but not where the updates come from.",
    .explanation =
        "The annotation is read from each untracked object and is not inherited. On a CronJob it does "
        "nothing unless the Job and Pod templates carry it too; the webhook copies it there by default. It "
        "has no effect on Applications. Three spellings from its design phase were never released: "
        "ignore-resources-tracking, apply-resources-update and ignore-resources-update.",
    .remedy = "put argocd.argoproj.io/ignore-resource-updates: \"true\" on the Job and Pod templates",
    .bad = R"(kind: CronJob
metadata:
  annotations:
    argocd.argoproj.io/ignore-resource-updates: 'true'
)",
    .good = R"(kind: CronJob
spec:
  jobTemplate:
    metadata:
      annotations:
        argocd.argoproj.io/ignore-resource-updates: 'true'
    spec:
      template:
        metadata:
          annotations:
            argocd.argoproj.io/ignore-resource-updates: 'true'
)",
    .check = check,
    .depends_on = {"metadata.labels", "metadata.annotations"},
};

}  // namespace appset::rules::checks
