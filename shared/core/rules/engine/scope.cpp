#include "rules/engine/scope.hpp"

#include <array>
#include <cstddef>
#include <vector>

#include "rules/engine/table.hpp"

namespace appset::rules {
namespace {

using model::Role;
using ByRole = std::array<std::vector<const Rule*>, static_cast<std::size_t>(Role::other) + 1>;

bool takes_in(const Rule& rule, Role role, bool is_generated) {
  if (rule.is_restriction && role != Role::application && role != Role::application_set) return false;
  switch (rule.scope) {
    case Scope::everything: return true;
    case Scope::written: return !is_generated;
    case Scope::applications: return role == Role::application;
    case Scope::sets: return role == Role::application_set;
    case Scope::projects: return role == Role::project;
    case Scope::cluster_secrets: return role == Role::cluster_secret;
    case Scope::settings: return role == Role::settings;
    case Scope::syncs: return false;
  }
  return false;
}

ByRole rules_by_role(bool is_generated) {
  ByRole lists;
  for (std::size_t role = 0; role < lists.size(); ++role) {
    for (const auto& rule : all_rules()) {
      if (takes_in(rule, static_cast<Role>(role), is_generated)) lists.at(role).push_back(&rule);
    }
  }
  return lists;
}

}  // namespace

std::span<const Rule* const> rules_for(Role role, bool is_generated) {
  static const auto written = rules_by_role(false);
  static const auto generated = rules_by_role(true);
  return (is_generated ? generated : written).at(static_cast<std::size_t>(role));
}

}  // namespace appset::rules
