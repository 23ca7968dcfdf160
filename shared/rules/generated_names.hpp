#pragma once

#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rules/context.hpp"

namespace appset::rules {

/// Which of some sets generate an Application of a given name. They are rendered on first use.
class GeneratedNames {
 public:
  explicit GeneratedNames(std::vector<model::ObjectPtr> sets) : sets_(std::move(sets)) {}

  std::size_t set_count() const { return sets_.size(); }
  std::span<const model::ObjectPtr> sets_making(const std::string& ns, std::string_view name,
                                                const Context& context) const;

 private:
  std::vector<model::ObjectPtr> sets_;
  mutable std::once_flag rendered_;
  mutable std::unordered_map<std::string, std::vector<model::ObjectPtr>> by_name_;
};

}  // namespace appset::rules
