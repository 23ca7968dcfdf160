#pragma once

#include <string>
#include <vector>

#include "repository/file_view.hpp"

namespace appset::repository {

/// The files in a chart's folder that hold the values of one environment each: maps of keys that the chart
/// has defaults for or reads, which no template loads as a file.
std::vector<std::string> environments_of(const FileView& repository, const std::string& chart);

/// As manifests::path_from, but what is above the root becomes `..`, at which no repository has a file.
std::string path_in(std::string_view folder, std::string_view name);

}  // namespace appset::repository
