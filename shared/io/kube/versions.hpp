#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "kube/client.hpp"
#include "model/world.hpp"

namespace appset::kube {

/// Records in the World what the cluster shows of the versions of the Argo CDs in these namespaces. It asks
/// for no more than it needs, and what it cannot read leaves the records as they were.
void find_versions(Client& client, model::World& world, std::span<const std::string> argo_namespaces,
                   const std::stop_token& stop = {});

}  // namespace appset::kube
