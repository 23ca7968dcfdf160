#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "manifests/result.hpp"
#include "model/installation.hpp"
#include "repository/build/charts.hpp"
#include "repository/build/reach.hpp"
#include "repository/repositories.hpp"

namespace appset::repository {

/// A kustomization or a chart that a person builds and applies, with no Application.
struct LocalSource {
  FileViewPtr repository;
  std::string path;
  manifests::Tool tool = manifests::Tool::kustomize;
  std::vector<std::string> value_files{};  ///< From the repository's root.
  std::string ns{};                        ///< A chart's release namespace.
};

/// Does the work of Argo CD's repo server. Threads may share it. Identical builds run once, also across
/// Builders and runs.
class Builder {
 public:
  struct Settings {
    bool runs_tools = true;
    std::string kube_version{};  ///< Empty for the default.
    std::vector<std::string> api_versions{};
    std::filesystem::path cache{};  ///< Empty for the default.
    std::function<void(std::string_view)> print_note{};
    /// Whether an Argo CD with no argocd-cm has the default settings, as where files are named one by one. If
    /// not, a source that needs another setting is unknown rather than failed.
    bool settings_are_complete = false;
    std::chrono::milliseconds timeout = std::chrono::seconds(90);  ///< For one run of a tool.
  };

  /// `repositories` and `charts` must outlive it.
  Builder(Repositories& repositories, Charts& charts, Settings settings);
  ~Builder();

  /// So that a build which both need at once runs once. Call it before the first build.
  void share_tools_with(const Builder& other);

  /// The Application may hold anything. Its project and its destination's cluster are not checked.
  manifests::Result build(const model::Object& application, const model::Installation& argo);
  /// Runs the tools again, whatever the cache holds, and leaves the cache as it is. What differs from `build`
  /// differs on every build, as a random password does.
  manifests::Result rebuild(const model::Object& application, const model::Installation& argo);
  Reach reach(const model::Object& application, const model::Installation& argo);

  /// Its resources get no tracking mark. A kustomization may use charts, and any file of its repository.
  manifests::Result build(const LocalSource& source);
  Reach reach(const LocalSource& source);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace appset::repository
