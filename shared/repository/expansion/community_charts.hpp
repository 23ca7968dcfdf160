#pragma once

#include <string_view>
#include <vector>

#include "model/object.hpp"
#include "repository/build/builder.hpp"

// The charts argo-cd and argocd-apps are remote, yet many repositories keep their settings and their root in
// those charts' values. These give the Argo CD objects that the values ask for, and a record of
// the version of Argo CD.
namespace appset::repository {

/// Nothing for any other chart.
std::vector<model::ObjectPtr> objects_in_values(std::string_view chart, std::string_view chart_version,
                                                const document::Value& values, std::string_view ns);

/// For a chart that depends on them, or a kustomization that inflates them.
std::vector<model::ObjectPtr> objects_in_values(const LocalSource& source, const Reach& reach);

/// The same, and for a source that names one of them.
std::vector<model::ObjectPtr> objects_in_values(const model::Object& application, const Reach& reach);

bool names_community_chart(const model::Object& application);

}  // namespace appset::repository
