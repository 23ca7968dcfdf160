#pragma once

#include <string>
#include <vector>

#include "files/manifests.hpp"
#include "model/version.hpp"
#include "model/world.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/cluster_options.hpp"
#include "text/time.hpp"

namespace appset::plugin {

struct Loaded {
  /// What the user asked about, in order. Unlike the World's, these Secrets still hold their credentials.
  std::vector<model::Manifest> manifests;
  model::World world;
  std::vector<files::SkippedFile> skipped;
  std::vector<files::BrokenDocument> broken;
  /// What the cluster did not let us read, a line each.
  std::vector<std::string> gaps;
  /// Whether the objects that clusterDecisionResource generators read were fetched into the World.
  bool world_has_decisions = false;
  bool is_dump = false;
};

/// Puts the manifests in the World, anew if it is one of files. It keeps its versions of Argo CD.
void fill_world(Loaded& loaded);

/// Throws UsageError, which names the flag.
model::VersionRange parse_argocd_version(std::string_view flag, std::string_view text);

/// What a command is about, where it is given no files.
enum class DefaultScope {
  sets,       ///< Argo CD's objects. It is an error if sets cannot be listed.
  all_kinds,  ///< Also workloads and the other kinds that carry annotations.
};

/// The flags that say where a command's objects come from.
class Input {
 public:
  void declare(Flags& flags);

  /// Reads the files or the cluster, and prints what was skipped. Throws if the input cannot be read.
  Loaded load(Console& console, DefaultScope default_scope = DefaultScope::sets) const;
  /// Like `load`, but the caller reports skipped files and broken documents. A broken document in a file that
  /// -f names does not throw.
  Loaded load_leniently(Console& console, DefaultScope default_scope) const;
  /// Like `load_leniently` for files, without --live. Unless they are a dump, it leaves the World empty: no
  /// expansion reads it then, so `fill_world` can run beside one.
  Loaded load_without_world(Console& console) const;
  /// The cluster's objects alone, whatever files were named.
  Loaded load_cluster(Console& console, DefaultScope default_scope = DefaultScope::sets) const;

  /// For a command that reads no cluster: the path to take if -f is not given.
  void read_by_default(std::string path) {
    if (paths_.empty()) paths_.push_back(std::move(path));
  }

  bool from_files() const { return !paths_.empty(); }
  bool names_a_directory() const;
  bool uses_cluster() const { return live_ || !from_files(); }
  /// Throws if no cluster is configured.
  kube::Client& client() const { return cluster_.client(); }
  std::vector<std::string> connection_flags() const { return cluster_.connection_flags(); }
  /// The namespace asked about on the cluster: that of -n, or else the context's. Empty with -A.
  std::string cluster_namespace() const;
  /// The namespace to report on; empty for all. Files are reported on whole, unless -n is given.
  std::string scope() const { return uses_cluster() || all_namespaces_ ? cluster_namespace() : namespace_; }
  const std::vector<std::string>& paths() const { return paths_; }
  /// The namespace for an object in a file that has no `metadata.namespace`.
  std::string fallback_namespace() const;
  /// That of --argocd-version. Throws if it is malformed.
  std::optional<model::VersionRange> argocd_version() const;
  /// Records that in a World. Those that `load` gives have it.
  void overrule_version(model::World& world) const;
  /// The clock, or `--now`.
  text::Time now() const;

 private:
  Loaded with_world(files::Manifests files, Console& console) const;

  std::vector<std::string> paths_;
  std::string namespace_;
  bool all_namespaces_ = false;
  bool live_ = false;
  std::string now_;
  std::string argocd_version_;
  ClusterOptions cluster_;
};

}  // namespace appset::plugin
