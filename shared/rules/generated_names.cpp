#include "rules/generated_names.hpp"

namespace appset::rules {

std::span<const model::ObjectPtr> GeneratedNames::sets_making(const std::string& ns, std::string_view name,
                                                              const Context& context) const {
  std::call_once(rendered_, [&] {
    for (const auto& set : sets_) {
      for (const auto& application : context.render(*set).applications) {
        auto& makers = by_name_[(set->ns() + "/").append(application.name())];
        if (makers.empty() || makers.back() != set) makers.push_back(set);
      }
    }
  });
  const auto found = by_name_.find((ns + "/").append(name));
  return found == by_name_.end() ? std::span<const model::ObjectPtr>{} : found->second;
}

}  // namespace appset::rules
