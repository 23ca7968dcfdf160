#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "model/installation.hpp"
#include "model/project.hpp"
#include "rules/engine/finding.hpp"

namespace appset::rules {

/// The Argo CD instance that serves a namespace, with its clusters and projects. It is looked up once for a
/// set and all its Applications.
class InstanceView {
 public:
  InstanceView(const model::World& world, std::string_view ns);

  const model::Installation& argo() const { return argo_; }
  const model::Clusters& clusters() const { return clusters_; }
  bool knows_clusters() const { return knows_clusters_; }
  bool knows_projects() const { return knows_projects_; }

  const model::Destination& resolve(const document::Value& destination) const;
  /// Null if the World has none of that name.
  const model::Project* project(std::string_view name);
  /// Project::repository, for a project that this view gave.
  model::Permission permission(const model::Project& project, std::string_view repository);

 private:
  struct DestinationHash {
    using is_transparent = void;
    std::size_t operator()(const std::tuple<std::string_view, std::string_view>& server_and_name) const;
  };

  const model::World& world_;
  model::Installation argo_;
  model::Clusters clusters_;
  bool knows_clusters_;
  bool knows_projects_;
  std::map<std::string, std::optional<model::Project>, std::less<>> projects_;
  // A set's Applications share few clusters and repositories.
  mutable std::unordered_map<std::tuple<std::string, std::string>, model::Destination, DestinationHash,
                             std::equal_to<>>
      destinations_;
  std::map<std::tuple<const model::Project*, std::string>, model::Permission, std::less<>> permissions_;
};

/// The views of one World, which must not change. For one thread.
class InstanceViews {
 public:
  InstanceView& of(const model::World& world, const std::string& ns) {
    return by_namespace_.try_emplace(ns, world, ns).first->second;
  }

 private:
  std::map<std::string, InstanceView> by_namespace_;
};

/// A directory may hold alternatives, so a clash between separate files is only a warning.
Severity clash_severity(const model::Object& one, const model::Object& other);

/// Of two objects in files that clash, only the later is reported.
bool comes_first(const model::Object& one, const model::Object& other);

}  // namespace appset::rules
