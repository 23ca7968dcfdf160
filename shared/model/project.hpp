#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/installation.hpp"
#include "model/world.hpp"

namespace appset::model {

/// A repository's URL as projects compare it: in lower case, without `.git`, and with `git@host:path` as
/// `git@host/path`.
std::string normalized_repository(std::string_view url);

/// Whether a project is known not to exist. Argo CD makes `default` itself, so files need not hold that one.
bool lacks_project(const World& world, std::string_view argo_namespace, std::string_view name);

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

  bool permits_repository(std::string_view url) const;
  /// False only if no value of what is absent would be permitted.
  bool may_permit(const Target& target) const;
  /// Whether it takes only the clusters scoped to it, and this is not one.
  bool excludes(const Destination& cluster) const;
  bool permits_applications_in(std::string_view ns) const;

 private:
  struct Permitted {
    std::string name;
    std::string server;
    std::string ns;
  };

  void add_lists_of(const Object& project);

  ObjectPtr project_;
  std::vector<std::string> repositories_;
  std::vector<Permitted> destinations_;
};

}  // namespace appset::model
