#include "deletion/resources.hpp"

#include <algorithm>

namespace appset::deletion {

std::vector<Resource> prunes_of(const model::Object& application) {
  const auto chosen = application.root()["operation"]["sync"]["resources"].items();
  auto resources = resources_of(application);
  std::erase_if(resources, [&](const Resource& resource) {
    const auto names_it = [&](const document::Value& each) {
      return each["kind"].text() == resource.kind && each["name"].text() == resource.name;
    };
    return !resource.requires_pruning || (!chosen.empty() && std::ranges::none_of(chosen, names_it));
  });
  return resources;
}

std::size_t claims_among(const std::vector<Resource>& resources) {
  return static_cast<std::size_t>(std::ranges::count(resources, claim_kind, &Resource::kind));
}

bool holds_data(const model::Object& application) {
  return std::ranges::any_of(resources_of(application), &Resource::holds_data);
}

}  // namespace appset::deletion
