#pragma once

#include <span>
#include <vector>

#include "repository/expansion/expansion.hpp"

namespace appset::repository {

/// A file that shows which version of Argo CD is installed.
struct VersionSign {
  model::ObjectPtr record;  ///< For World::put.
  Reach::File file;         ///< No repository if it was named.
};

/// What a kustomization's images and remote bases show, or a Chart.yaml that is a copy of the chart argo-cd.
std::vector<VersionSign> version_signs_in(const Reach::File& file);

/// A repository may install several versions. These are the signs that one installation reads itself.
std::vector<VersionSign> own_signs(const Installation& installation, std::span<const VersionSign> signs);

}  // namespace appset::repository
