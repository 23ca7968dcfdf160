#include <fmt/format.h>

#include "rules/rule.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

constexpr std::string_view api_version = "argoproj.io/v1alpha1";
constexpr std::string_view kinds[] = {"ApplicationSet", "Application", "AppProject"};

void check(const Subject& subject, Problems& problems) {
  const auto& version = subject.object.root()["apiVersion"];
  const auto& kind = subject.object.root()["kind"];
  if (!text::contains(version.text(), "argo")) return;
  if (version.text() == api_version && text::is_one_of(kind.text(), kinds)) return;
  const auto report = [&](const Value& value, std::string_view meant) {
    problems.push_back({.at = value,
                        .message = fmt::format("Argo CD has no {}, so the API server refuses the object",
                                               text::quote(value.text())),
                        .remedy = did_you_mean(std::string(meant)),
                        .proof = Proof::this_version,
                        .fix = meant});
  };
  const auto kind_meant = text::closest(kind.text(), kinds);
  if (!kind_meant) return;
  if (version.text() == api_version) {
    if (kind.text() != *kind_meant) report(kind, *kind_meant);
  } else if (text::slips(subject.object.group(), "argoproj.io") && !subject.context.at_admission &&
             subject.object.source()) {
    report(version, api_version);
  }
}

}  // namespace

extern const Rule unknown_kind{
    .name = "unknown-kind",
    .severity = Severity::error,
    .scope = Scope::written,
    .summary = "An object is almost, but not quite, one of Argo CD's.",
    .explanation =
        "The API server refuses a kind or an apiVersion that it does not serve, and no other rule would look "
        "at such an object.",
    .remedy =
        "write apiVersion: argoproj.io/v1alpha1, and ApplicationSet, Application or AppProject as the kind",
    .bad = R"(apiVersion: argoproj.io/v1alpha1
kind: Applicationset
)",
    .good = R"(apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
)",
    .check = check,
};

}  // namespace appset::rules::checks
