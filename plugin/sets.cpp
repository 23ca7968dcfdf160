#include "plugin/sets.hpp"

#include <map>

#include <fmt/format.h>

#include "plugin/command.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {

std::vector<model::ObjectPtr> sets_named(const std::string& name,
                                         const std::vector<model::Manifest>& manifests) {
  std::vector<model::ObjectPtr> sets;
  std::vector<std::string> others;
  for (const auto& [object, standing] : manifests) {
    if (object->role() != model::Role::application_set) continue;
    if (name.empty() || object->name() == name) {
      sets.push_back(object);
    } else {
      others.push_back(object->name());
    }
  }
  if (!sets.empty()) return sets;
  if (name.empty()) throw UsageError("found no ApplicationSet");
  const auto meant = text::closest(name, others);
  throw UsageError(fmt::format("found no ApplicationSet called {}{}", text::quote(name),
                               meant ? fmt::format("; did you mean {}?", text::quote(*meant)) : ""));
}

model::ObjectPtr set_named(const std::string& name, const std::vector<model::Manifest>& manifests,
                           const std::string& preferred_namespace) {
  if (name.empty()) throw UsageError("the ApplicationSet's name is empty");
  std::map<std::string, model::ObjectPtr> by_namespace;
  for (const auto& set : sets_named(name, manifests)) by_namespace[set->ns()] = set;
  if (by_namespace.size() == 1) return by_namespace.begin()->second;
  if (by_namespace.contains(preferred_namespace)) return by_namespace[preferred_namespace];
  throw UsageError(fmt::format("{} namespaces have a set called {}; choose one with -n", by_namespace.size(),
                               text::quote(name)));
}

}  // namespace appset::plugin
