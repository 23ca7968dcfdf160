#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "manifests/result.hpp"
#include "model/object.hpp"

namespace appset::sync {

enum class Scope { namespaced, cluster, unknown };

struct GroupKind {
  std::string group;
  std::string kind;

  friend auto operator<=>(const GroupKind&, const GroupKind&) = default;
};

inline bool is_crd(const model::Object& object) {
  return object.is("apiextensions.k8s.io", "CustomResourceDefinition");
}

/// Whether deleting it may lose what no sync brings back: a claim, a volume, a StatefulSet or a Namespace.
bool holds_data(const model::ObjectKey& key);

/// The kind that a CustomResourceDefinition defines.
GroupKind defined_by(const model::Object& crd);

/// Unknown for all but the kinds of Kubernetes and of Argo CD.
Scope built_in_scope(std::string_view group, std::string_view kind);

/// The groups that have a built-in kind of this name, the current one first.
std::vector<std::string_view> built_in_groups_of(std::string_view kind);

/// The scopes of the built-in kinds, and of those whose CustomResourceDefinition has been seen.
class Kinds {
 public:
  void learn(const manifests::Result& manifests);
  Scope scope_of(const model::Object& object) const;

 private:
  std::map<GroupKind, Scope> defined_;
};

}  // namespace appset::sync
