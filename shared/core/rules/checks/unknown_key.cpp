#include <algorithm>

#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

struct Parts {
  explicit Parts(std::string_view key)
      : domain(key.substr(0, key.find('/'))), name(key.substr(std::min(domain.size() + 1, key.size()))) {}

  std::string_view domain;
  std::string_view name;
};

bool is_our_domain(std::string_view domain) {
  return std::ranges::any_of(known_keys(),
                             [&](const KnownKey& known) { return Parts(known.key).domain == domain; });
}

// Domain and name are compared apart, or the long domain would make any two names look alike.
std::optional<std::size_t> typos_from(std::string_view key, const KnownKey& known) {
  const Parts written(key);
  const Parts meant(known.key);
  if (written.name.empty())
    return text::typo_count(key, known.key) <= 1 ? text::typo_count(key, known.key) : std::nullopt;
  const bool shortened = is_our_domain(written.domain) ||
                         text::is_one_of(written.domain, {"argoproj.io", "argocd.io", "argocd"});
  auto in_domain = text::typo_count(written.domain, meant.domain);
  if (meant.name.empty()) return in_domain <= 1 ? in_domain : std::nullopt;
  if (!in_domain && shortened) in_domain = 4;
  const auto in_name = text::typo_count(written.name, meant.name);
  return in_domain && in_name ? std::optional(*in_domain + *in_name) : std::nullopt;
}

std::optional<std::string> key_meant(std::string_view key) {
  std::optional<std::string> meant;
  auto fewest = std::string::npos;
  for (const auto& known : known_keys()) {
    const auto typos = typos_from(key, known);
    if (!typos || *typos >= fewest) continue;
    fewest = *typos;
    meant = std::string(known.key).append(known.key.ends_with('/') ? Parts(key).name : "");
  }
  return meant;
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& entry : subject.entries) {
    const auto& key = entry.member.key;
    if (entry.known || never_shipped(key) || belongs_to_operator(key)) continue;
    const auto meant = key_meant(key);
    const bool is_finalizer = text::contains(key, "-finalizer.argocd.argoproj.io");
    if (!meant && !is_finalizer && !is_our_domain(Parts(key).domain)) continue;
    problems.push_back({.at = entry.member,
                        .message = fmt::format("nothing reads {}, so it has no effect", text::quote(key)),
                        .remedy = is_finalizer ? "list it under metadata.finalizers" : did_you_mean(meant),
                        .proof = Proof::this_version,
                        .fix = meant});
  }
}

}  // namespace

extern const Rule unknown_key{
    .name = "unknown-key",
    .severity = Severity::warning,
    .scope = Scope::everything,
    .summary = "An annotation or label looks like Argo CD's, but is not.",
    .explanation =
        "Argo CD passes over a key that it does not know without a word, so a misspelt one does nothing. "
        "Other projects' keys, the Argo CD Operator's among them, are left alone.",
    .remedy = "remove the key, unless it is for an Argo CD that is newer than this program",
    .bad = R"(kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-option: Prune=false
)",
    .good = R"(kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
)",
    .check = check,
    .depends_on = {"keys of metadata.labels", "keys of metadata.annotations"},
};

}  // namespace appset::rules::checks
