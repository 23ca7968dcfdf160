#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/read.hpp"
#include "document/source.hpp"
#include "document/value.hpp"

namespace appset::model {

inline constexpr std::string_view default_namespace = "argocd";

/// What an object is to Argo CD.
enum class Role {
  application_set,
  application,
  project,
  cluster_secret,
  other_secret,
  settings,  ///< argocd-cm or argocd-cmd-params-cm.
  other_config_map,
  other,
};

struct ObjectKey {
  std::string group;
  std::string kind;
  std::string ns;
  std::string name;

  friend auto operator<=>(const ObjectKey&, const ObjectKey&) = default;
};

/// One Kubernetes object, immutable if it owns its root. Its fields may hold anything: the rules say what is
/// wrong with them.
class Object {
 public:
  /// `fallback_namespace` stands in if the object names none and is not known to be cluster-scoped.
  explicit Object(document::Value root, std::string_view fallback_namespace = {});
  Object(document::Document document, std::string_view fallback_namespace,
         std::shared_ptr<const document::Source> source);

  /// An Object that refers to `root` without copying it. `root` must outlive the object.
  static Object borrowing(const document::Value& root) { return Object(&root); }
  /// For one that borrows, once its root has become another object of the same kind and namespace.
  void reread_name() { key_.name = metadata()["name"].text(); }

  const document::Value& root() const { return borrowed_ ? *borrowed_ : document_.root; }
  const document::Value& metadata() const { return root()["metadata"]; }
  const document::Value& spec() const { return root()["spec"]; }
  const document::Value& status() const { return root()["status"]; }
  const document::Value& annotations() const { return metadata()["annotations"]; }
  const document::Value& labels() const { return metadata()["labels"]; }

  Role role() const { return role_; }
  const ObjectKey& key() const { return key_; }
  const std::string& group() const { return key_.group; }
  const std::string& kind() const { return key_.kind; }
  const std::string& ns() const { return key_.ns; }
  const std::string& name() const { return key_.name; }
  bool is(std::string_view group, std::string_view kind) const {
    return key_.kind == kind && key_.group == group;
  }
  bool is_secret() const { return role_ == Role::cluster_secret || role_ == Role::other_secret; }

  bool terminating() const { return metadata()["deletionTimestamp"].is_string(); }
  bool has_finalizer(std::string_view finalizer) const;
  /// The owner reference that is marked as the controller, or null.
  const document::Value& controller() const;
  /// The name of the ApplicationSet that controls this Application, or empty.
  std::string_view owning_set() const;

  /// Null unless the object was read from a file.
  const std::shared_ptr<const document::Source>& source() const { return source_; }
  std::span<const document::DuplicateKey> duplicate_keys() const { return document_.duplicate_keys; }

 private:
  explicit Object(const document::Value* borrowed);

  document::Document document_;
  const document::Value* borrowed_ = nullptr;
  std::shared_ptr<const document::Source> source_;
  ObjectKey key_;
  Role role_;
};

using ObjectPtr = std::shared_ptr<const Object>;

/// How far kustomize may still change an object between its file and a cluster.
enum class Completeness {
  whole,
  kustomized,  ///< kustomize lists it and patches nothing, though it may set the namespace.
  base,        ///< Overlays may add to it or replace any part.
};

struct Manifest {
  ObjectPtr object;
  Completeness completeness = Completeness::whole;
};

/// Whether a value has the `apiVersion` and `kind` that make it an object.
bool is_object(const document::Value& value);

/// The items of a `List` kind, nested ones too, each as a document of its own; otherwise the document itself.
std::vector<document::Document> unwrap_lists(document::Document document);

}  // namespace appset::model
