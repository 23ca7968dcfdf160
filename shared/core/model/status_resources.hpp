#pragma once

#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "model/object.hpp"

// What an Application's status says that it deploys, of the kinds whose removal can cost workloads.
namespace appset::model {

inline constexpr std::string_view claim_kind = "PersistentVolumeClaim";

/// An entry of `status.resources`. It refers to the Application, which must outlive it.
struct Resource {
  std::string_view kind;
  std::string_view ns;
  std::string_view name;
  bool requires_pruning = false;
  bool out_of_sync = false;

  bool holds_data() const { return kind == claim_kind || kind == "StatefulSet"; }
  bool is(const Object& object) const {
    return name == object.name() && kind == object.kind() && (kind == "Namespace" || ns == object.ns());
  }
};

/// Applications, sets, projects, Secrets, Namespaces, claims and StatefulSets.
std::vector<Resource> resources_of(const Object& application);

/// Replaces `status.resources` with one string that gives the same resources, in a tenth of the memory.
void condense_resources(document::Value& application);

}  // namespace appset::model
