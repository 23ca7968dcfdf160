#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

std::optional<std::string> boolean_meant(std::string_view written) {
  const auto word = text::ascii_lower(text::trim(written));
  if (text::is_one_of(word, {"true", "yes", "y", "on", "enabled"})) return "true";
  if (text::is_one_of(word, {"false", "no", "n", "off", "disabled"})) return "false";
  return std::nullopt;
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& entry : subject.entries) {
    const auto& [key, value, key_span] = entry.member;
    if (!entry.is_read || entry.known->grammar != KnownKey::Grammar::boolean) continue;
    if ((!value.is_string() && !value.is_null()) || !subject.is_final(value.text()) ||
        text::parse_bool(value.text()))
      continue;
    // A template cannot leave a key out, so its way to say false is to print nothing.
    if (text::trim(value.text()).empty()) continue;
    const auto meant = boolean_meant(value.text());
    problems.push_back(
        {.at = value,
         .message = fmt::format("{} is not a boolean, so {} counts as false", text::quote(value.text()), key),
         .remedy = did_you_mean(meant),
         .at_most = value.text() == "<no value>" ? Severity::warning : Severity::error,
         .fix = meant});
  }
}

}  // namespace

extern const Rule annotation_boolean{
    .name = "annotation-boolean",
    .severity = Severity::error,
    .scope = Scope::everything,
    .summary = "An annotation that takes a boolean holds something else.",
    .explanation =
        "ignore-resource-updates, ignore-default-links and skip-reconcile are parsed as Go booleans, "
        "untrimmed. Anything else, yes and on included, counts as false. An empty value, as a conditional "
        "template leaves it, is taken to mean that.",
    .remedy = R"(write "true" or "false")",
    .bad = R"(kind: Application
metadata:
  annotations:
    argocd.argoproj.io/skip-reconcile: 'yes'
)",
    .good = R"(kind: Application
metadata:
  annotations:
    argocd.argoproj.io/skip-reconcile: 'true'
)",
    .check = check,
    .may_deny = true,
    .depends_on = {"metadata.labels", "metadata.annotations"},
};

}  // namespace appset::rules::checks
