#pragma once

#include <optional>

#include "deletion/memory.hpp"
#include "deletion/refusal.hpp"
#include "deletion/request.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"

// The deletion guard's verdict. docs/reference/deletion-guard.md explains it to users.
namespace appset::deletion {

/// Judges an assessed request together with the losses that have happened lately, and those that wait. It
/// renders nothing. A dry run does not change `memory`.
std::optional<Refusal> judge(const Request& request, const Assessment& assessment, const model::World& world,
                             const policy::Policy& policy, Memory& memory, Instant now);

}  // namespace appset::deletion
