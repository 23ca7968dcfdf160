#pragma once

#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "model/installation.hpp"
#include "repository/build/memo.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "repository/expansion/expander.hpp"

namespace appset::repository {

/// An entry point is traversed alone and again with others, and one traversal may take several passes. This
/// keeps each rendering, reach and build for the next World that agrees in what it read. Threads may share
/// it.
class TraversalCache {
 public:
  struct Generated {
    render::Result rendered;
    std::vector<model::ObjectPtr> objects{};  ///< For each Application, as the controller writes it.
  };

  /// `its_expander` must outlive it.
  explicit TraversalCache(const Expander& its_expander) : expander(its_expander) {}

  /// The Argo CD that serves a namespace. Equal ones have one address.
  const model::Installation& instance_for(const model::World& world, std::string_view ns);

  std::shared_ptr<const Generated> generated_by(const model::ObjectPtr& set,
                                                const Installation& installation);
  Reach reach_of(const model::ObjectPtr& application, const model::Installation& instance);
  /// As Expander::build.
  void build(const Installation& installation, std::span<DeployedApplication* const> applications);

  const Expander& expander;
  ArgoFiles argo_files;

 private:
  using Key = std::pair<model::ObjectPtr, const model::Installation*>;

  const model::Installation& intern(model::Installation instance);

  Memo<std::tuple<std::string, model::ObjectPtr, model::ObjectPtr, bool, std::string, std::string>,
       std::shared_ptr<const model::Installation>>
      instances_;
  Memo<Key, std::shared_ptr<const Generated>> generated_;
  Memo<Key, Reach> reaches_;
  Memo<Key, manifests::ResultPtr> builds_;
};

}  // namespace appset::repository
