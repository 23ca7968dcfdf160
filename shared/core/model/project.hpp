#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/installation.hpp"
#include "model/namespace_pattern.hpp"
#include "model/world.hpp"

namespace appset::model {

/// A repository's URL in lower case, without `.git`, and with `git@host:path` as
/// `git@host/path`.
std::string normalized_repository(std::string_view url);

/// Whether a project is known not to exist. Argo CD makes `default` itself, so files need not hold that one.
bool lacks_project(const World& world, std::string_view argo_namespace, std::string_view name);

enum class Permission {
  granted,
  unlisted,  ///< One more entry would grant it.
  denied,    ///< By an entry with `!`, which beats all others.
};

/// What an AppProject permits, together with its global projects and the repositories and clusters that are
/// scoped to it.
class Project {
 public:
  Project(ObjectPtr project, const World& world, const Installation& argo);

  /// A cluster's name or server is absent where we cannot tell it.
  struct Target {
    std::optional<std::string_view> name;
    std::optional<std::string_view> server;
    std::string_view ns;
  };

  const Object& object() const { return *project_; }

  Permission repository(std::string_view url) const;
  /// Granted if the target would be permitted for some value of its unknown name or server.
  Permission destination(const Target& target) const;
  /// Whether the project permits only the clusters scoped to it, and this is not one.
  bool excludes(const Destination& cluster) const;
  /// By its lists of kinds, in which a blacklist denies.
  Permission namespaced_resource(const ObjectKey& key) const;
  Permission cluster_resource(const ObjectKey& key) const;
  Listed applications_in(std::string_view ns) const;

  /// Whether it may inherit from a global project that the World does not show.
  bool may_inherit_more() const { return may_inherit_more_; }
  /// Whether it was read from a cluster, along with whatever else could be read there.
  bool is_from_cluster() const { return is_from_cluster_; }

 private:
  struct Permitted {
    std::string name;
    std::string server;
    std::string ns;
  };

  void add_lists_of(const Object& project);
  void inherit(const World& world, const Installation& argo);
  bool lists(std::string_view field, const ObjectKey& key) const;

  ObjectPtr project_;
  /// The project itself, and the global projects that it inherits from.
  std::vector<ObjectPtr> with_globals_{project_};
  VersionRange version_;
  bool is_from_cluster_;
  bool may_inherit_more_ = false;
  std::vector<ClusterPtr> scoped_clusters_;
  std::vector<std::string> scoped_repositories_;
  std::vector<std::string> repositories_;
  std::vector<Permitted> destinations_;
};

}  // namespace appset::model
