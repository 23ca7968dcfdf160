#include <fmt/format.h>

#include "model/application_view.hpp"
#include "rules/engine/versions.hpp"
#include "text/slash_path.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  constexpr std::string_view scheme = "oci://";
  for (const auto& source : model::ApplicationView(subject.spec()).sources()) {
    const auto url = text::without_trailing_slashes(source.repo_url());
    if (!url.starts_with(scheme) || !subject.is_final(url) || !subject.is_final(source.chart())) continue;
    const auto& at = source.value["repoURL"];
    if (surely_lacks(subject, model::since::pulls_oci_artifacts)) {
      problems.push_back(
          {at, fmt::format("Argo CD {} cannot pull from an oci:// URL", version_of(subject).text())});
    } else if (!source.chart().empty() && !url.ends_with(fmt::format("/{}", source.chart()))) {
      problems.push_back(
          {at, fmt::format("with oci:// the URL names the artifact itself, so the chart {} is not pulled",
                           text::quote(source.chart()))});
    }
  }
}

}  // namespace

extern const Rule oci_chart{
    .name = "oci-chart",
    .severity = Severity::warning,
    .scope = Scope::applications,
    .summary = "An oci:// URL is combined with a chart's name.",
    .explanation =
        "A repoURL that starts with oci:// is the whole name of an artifact, and chart is not read. To name "
        "a "
        "registry's folder and a chart in it, leave the scheme out.",
    .remedy = "remove oci:// from the URL, and name the chart in chart",
    .bad = R"(kind: Application
spec:
  source: {repoURL: 'oci://registry.example.com/charts', chart: shop, targetRevision: 1.0.0, path: null}
)",
    .good = R"(kind: Application
spec:
  source: {repoURL: registry.example.com/charts, chart: shop, targetRevision: 1.0.0, path: null}
)",
    .check = check,
    .depends_on = {"spec.source.repoURL", "spec.source.chart", "spec.sources", "spec.sourceHydrator"},
};

}  // namespace appset::rules::checks
