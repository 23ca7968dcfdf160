#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churn/recording.hpp"
#include "churn/study.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/cluster_options.hpp"
#include "plugin/commands/status/health_scripts.hpp"

namespace appset::plugin {

/// Argo CD's settings and objects before the first recorded event.
struct StartingState {
  model::World world;
  model::Installation argo{};
  /// `argo` with `--with` laid over it, if that is given.
  std::optional<model::Installation> trial{};
  std::string server{};
  health::BundledScripts scripts{};
  /// The objects of `-f`.
  std::vector<model::ObjectPtr> existing{};
  /// What could not be read or watched.
  std::vector<std::string> gaps{};

  const model::Installation& judged() const { return trial ? *trial : argo; }
  /// The gaps, and whatever else makes the result less than certain.
  std::vector<std::string> notes() const;
  churn::Heading heading(text::Time started) const;
};

/// The flags that `churn` and `churn explain` share.
class StartingStateOptions {
 public:
  void declare(Flags& flags);

  bool has_files() const { return !paths_.empty(); }
  /// From the files, laid over the heading of a recording if there is one.
  StartingState from_files(const Console& console, const std::optional<churn::Heading>& heading = {}) const;
  StartingState from_cluster() const;

  kube::Client& client() const { return cluster_.client(); }
  /// kubectl's flags for the commands that we print: for Argo CD's cluster if `of_argo`, or else for the
  /// watched one.
  std::vector<std::string> connection_flags(bool of_argo) const;

 private:
  bool argo_is_elsewhere() const { return !argo_context_.empty() || !argo_kubeconfig_.empty(); }
  kube::Overrides argo_overrides() const;
  void complete(StartingState& start, const std::string& argo_namespace, const std::string& server) const;

  std::vector<std::string> paths_;
  std::string with_;
  std::string argo_namespace_;
  std::string argo_version_;
  std::string argo_context_;
  std::string argo_kubeconfig_;
  std::string destination_;
  HealthScriptsOption scripts_;
  ClusterOptions cluster_;
};

}  // namespace appset::plugin
