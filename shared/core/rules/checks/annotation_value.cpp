#include <fmt/format.h>
#include <re2/re2.h>

#include "model/url.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/time.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using Grammar = KnownKey::Grammar;

struct Mismatch {
  std::string expected;
  std::optional<std::string> meant{};
};

std::optional<Mismatch> unless(bool fits, std::string expected) {
  return fits ? std::nullopt : std::optional(Mismatch{std::move(expected)});
}

std::optional<Mismatch> among(std::string_view value, std::string_view choices) {
  const auto words = text::split(choices, ' ');
  if (text::is_one_of(value, words)) return std::nullopt;
  return Mismatch{text::listed({words.begin(), words.end()}, "or"), text::closest(value, words)};
}

bool is_tracking_id(std::string_view value) {
  static const RE2 form("[^:]*:[^:/]*/[^:/]*:[^/]*/[^/]*");
  return RE2::FullMatch(value, form);
}

std::optional<Mismatch> mismatch(const Subject& subject, const KnownKey& known, std::string_view value) {
  const auto time = [&] {
    return unless(text::parse_time(value).has_value(), "an RFC 3339 time, such as 2026-01-31T12:00:00Z");
  };
  // The user interface trims the values of a notice.
  if (known.key.starts_with("notice.")) value = text::trim(value);
  switch (known.grammar) {
    case Grammar::exactly_true: return value.empty() ? std::nullopt : among(value, "true false");
    case Grammar::choice: return among(value, known.choices);
    case Grammar::loose_choice:
      return value.empty() ? std::nullopt : among(text::ascii_lower(value), known.choices);
    case Grammar::url: return unless(value.empty() || model::is_web_url(value), "an http or https URL");
    case Grammar::link: {
      const auto url = value.substr(value.find('|') + 1);
      return unless(url.empty() || model::is_web_url(url),
                    "an http or https URL, or a title, a | and such a URL");
    }
    case Grammar::time: return time();
    case Grammar::refresh:
      return subject.object.is_secret() ? time() : among(value == "true" ? "normal" : value, "normal hard");
    case Grammar::tracking_id: return unless(is_tracking_id(value), "APPLICATION:GROUP/KIND:NAMESPACE/NAME");
    default: return std::nullopt;
  }
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& entry : subject.entries) {
    const auto& [key, value, key_span] = entry.member;
    if (!entry.is_read || !value.is_string() || !subject.is_final(value.text())) continue;
    const auto wrong = mismatch(subject, *entry.known, value.text());
    if (!wrong) continue;
    problems.push_back({.at = value,
                        .message = fmt::format("{} does not take {}, so the value is passed over",
                                               text::printable(key), text::quote(value.text())),
                        .remedy = wrong->meant ? did_you_mean(wrong->meant) : "write " + wrong->expected,
                        .proof = Proof::this_version,
                        .fix = wrong->meant});
  }
}

}  // namespace

extern const Rule annotation_value{
    .name = "annotation-value",
    .severity = Severity::warning,
    .scope = Scope::everything,
    .summary = "An annotation or label has a value that Argo CD passes over.",
    .explanation =
        "Argo CD ignores a value that it cannot use, or falls back to the default, without a word. This "
        "covers the keys that take one of a few words, a URL, a time or a tracking id, and the label "
        "secret-type.",
    .remedy = "write a value that the key takes",
    .bad = R"(kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/ignore-healthcheck: 'True'
)",
    .good = R"(kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/ignore-healthcheck: 'true'
)",
    .check = check,
    .depends_on = {"metadata.labels", "metadata.annotations"},
};

}  // namespace appset::rules::checks
