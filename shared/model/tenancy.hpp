#pragma once

#include <string_view>

#include "model/installation.hpp"

namespace appset::model {

/// Whether the instance's parameters open it to the sets or Applications of another namespace.
bool lists_namespace(const Installation& installation, std::string_view ns);

/// Whether an administrator has let the namespace into some instance: it is the instance's own, or its
/// parameters or one of its projects list it.
bool is_tenant_of_argo_cd(const World& world, std::string_view ns);

}  // namespace appset::model
