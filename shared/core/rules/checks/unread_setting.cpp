#include <algorithm>

#include <fmt/format.h>

#include "model/setting_keys.hpp"
#include "rules/engine/versions.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

bool is_unset(const Value& value) {
  return text::is_one_of(text::trim(value.text()), {"", "[]", "null"});
}

std::optional<Problem> of_other_versions(const Subject& subject, const document::Member& entry) {
  const auto* history = model::history_of_setting(entry.key);
  if (!history) return std::nullopt;
  const auto& version = version_of(subject);
  if (!history->remedy.empty() && surely_has(version, history->since)) {
    return Problem{entry, fmt::format("Argo CD {} no longer reads {}", version.text(), entry.key),
                   std::string(history->remedy)};
  }
  if (history->remedy.empty() && !version.is_assumed() && surely_lacks(version, history->since)) {
    return Problem{entry, fmt::format("Argo CD {} does not read {} yet", version.text(), entry.key),
                   fmt::format("remove it, or upgrade to Argo CD {}", history->since.text())};
  }
  return std::nullopt;
}

/// Any key may be a newer version's or a tool's own, so only one that resembles a known key is reported.
std::optional<Problem> unknown(const document::Member& entry, const Value& data, bool in_settings) {
  const auto own = in_settings ? model::setting_keys() : model::parameter_keys();
  if (text::is_one_of(entry.key, own) || (in_settings && model::is_in_setting_family(entry.key)))
    return std::nullopt;
  const auto unread = fmt::format("Argo CD does not read {} here", text::quote(entry.key));
  if (text::is_one_of(entry.key, in_settings ? model::parameter_keys() : model::setting_keys()))
    return Problem{entry, unread,
                   fmt::format("move it to {}", in_settings ? "argocd-cmd-params-cm" : "argocd-cm")};
  const auto meant = text::closest(entry.key, own);
  if (!meant || data.find(*meant) || text::typo_count(entry.key, *meant) > 1U) return std::nullopt;
  return Problem{.at = entry,
                 .message = unread,
                 .remedy = did_you_mean(meant),
                 .proof = Proof::this_version,
                 .fix = *meant};
}

void check(const Subject& subject, Problems& problems) {
  const bool in_settings = subject.object.name() == "argocd-cm";
  const auto& data = subject.object.root()["data"];
  for (const auto& entry : data.members()) {
    subject.context.checkpoint();
    if (is_unset(entry.value) || problems.size() >= most_advised) continue;
    auto problem = in_settings ? of_other_versions(subject, entry) : std::nullopt;
    if (!problem) problem = unknown(entry, data, in_settings);
    if (problem) problems.push_back(*std::move(problem));
  }
}

}  // namespace

extern const Rule unread_setting{
    .name = "unread-setting",
    .severity = Severity::warning,
    .scope = Scope::settings,
    .summary = "A key of argocd-cm or argocd-cmd-params-cm is misspelt, removed, or in the other of the two.",
    .explanation = "Argo CD passes over a key that it does not know, and keeps its default.",
    .remedy = "spell the key as Argo CD does, in the ConfigMap that it is read from",
    .bad = R"(kind: ConfigMap
metadata: {name: argocd-cm}
data:
  server.insecure: 'true'
)",
    .good = R"(kind: ConfigMap
metadata: {name: argocd-cmd-params-cm}
data:
  server.insecure: 'true'
)",
    .check = check,
};

}  // namespace appset::rules::checks
