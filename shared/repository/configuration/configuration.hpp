#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/object.hpp"

namespace appset::repository {

inline constexpr std::string_view configuration_name = ".appset-guard.yaml";

/// What a repository says about itself. It overrules what is inferred. Paths of entry points, value files and
/// exclusions start at `folder`.
struct Configuration {
  struct EntryPoint {
    std::string path;  ///< A file, a folder of plain files, a kustomization's folder or a chart.
    std::vector<std::string> value_files{};
  };

  struct Installation {
    std::string name;
    std::vector<EntryPoint> entry_points{};
    /// Cluster Secrets for its stand-ins, the objects of its dump, and ConfigMaps for its settings. Each key
    /// is there once.
    std::vector<model::ObjectPtr> objects{};
    bool clusters_are_complete = false;
    bool projects_are_complete = false;
    /// Records of what the file, the policy and the flags say of its Argo CD's version.
    std::vector<model::ObjectPtr> versions{};
    std::string ns{};  ///< Argo CD's namespace, if the file names it.
  };

  std::filesystem::path folder;  ///< That of the file. Empty if there is none.
  /// What holds for every installation that is inferred. It has no name and no entry points.
  Installation common;
  /// Each includes `common`. If there are any, no other is inferred.
  std::vector<Installation> installations;
  std::vector<std::string> repository_urls;
  std::vector<std::string> excluded;
  std::filesystem::path policy;  ///< Ready to open, or empty. So is `baseline`.
  std::filesystem::path baseline;

  /// Whether a pattern of `excluded` matches the path, or a folder above it.
  bool excludes(std::string_view path) const;
};

/// The nearest such file in or above a path, up to the root of its checkout. Outside a checkout, the search
/// ends at the working directory. Throws files::InputError if it is a link that leads out of the repository.
std::optional<std::filesystem::path> find_configuration(const std::filesystem::path& near);

/// Throws files::InputError, with the line of the mistake.
Configuration load_configuration(const std::filesystem::path& file, std::string_view fallback_namespace);

}  // namespace appset::repository
