#include "model/tenancy.hpp"

#include <algorithm>

#include "model/glob.hpp"
#include "text/strings.hpp"

namespace appset::model {

bool lists_namespace(const Installation& installation, std::string_view ns) {
  for (const auto* key : {"applicationsetcontroller.namespaces", "application.namespaces"}) {
    for (const auto pattern : text::split_items(installation.parameter(key).value_or(""), ',')) {
      if (matches_glob_or_regex(pattern, ns)) return true;
    }
  }
  return false;
}

bool is_tenant_of_argo_cd(const World& world, std::string_view ns) {
  const auto installation = installation_for(world, ns);
  if (installation.ns == ns || lists_namespace(installation, ns)) return true;
  // The controllers may have their namespaces from a command line, which we cannot see.
  const auto lists_it = [&](const document::Value& pattern) {
    return matches_glob_or_regex(pattern.text(), ns);
  };
  return std::ranges::any_of(world.projects_with_tenants(installation.ns), [&](const ObjectPtr& project) {
    return std::ranges::any_of(project->spec()["sourceNamespaces"].items(), lists_it);
  });
}

}  // namespace appset::model
