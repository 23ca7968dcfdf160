#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/object.hpp"
#include "model/version.hpp"

namespace appset::repository {

/// argocd-cm, argocd-cmd-params-cm and the cluster Secrets, without credentials, that the community chart
/// argo-cd makes of its values. `ns` is the release's namespace. Of the chart's defaults, only those that
/// change what is deployed are there. `chart_version` may be empty, or a constraint.
std::vector<model::ObjectPtr> settings_in_chart_values(const document::Value& values, std::string_view ns,
                                                       std::string_view chart_version);

/// The Argo CD that the chart installs: by the image's tag in its values, or else by the chart's own version.
std::optional<model::VersionRange> version_in_chart_values(const document::Value& values,
                                                           std::string_view chart_version);

}  // namespace appset::repository
