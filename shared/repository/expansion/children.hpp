#pragma once

#include <functional>
#include <vector>

#include "repository/build/builder.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/expansion.hpp"

// The Argo CD objects among built manifests. Where a build is unknown, its files and values are read instead.
namespace appset::repository {

/// False only if the destination is known to be another cluster than Argo CD's own.
bool may_deploy_locally(const model::Object& application, const Installation& installation);

/// What the Application may deploy, going by the text of its sources and of its reach.
Mention mention_in(const DeployedApplication& application, ArgoFiles& argo_files);

/// Whether the only Argo CD objects in its reach are projects that are written out and pass the test.
bool holds_only_projects(const DeployedApplication& application, ArgoFiles& argo_files,
                         const std::function<bool(const model::Object&)>& test);

/// Those that land in a namespace that the parent's Argo CD reads, each key once. Unless
/// `takes_given_for_all`, an Argo CD whose parameters are not in the World may read any.
std::vector<Deployed> children_of(const DeployedApplication& parent, const model::World& world,
                                  bool takes_given_for_all, ArgoFiles& argo_files);

std::vector<Deployed> children_of(const LocalSource& source, const EntryPoint& entry_point,
                                  ArgoFiles& argo_files);

}  // namespace appset::repository
