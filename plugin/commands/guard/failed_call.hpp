#pragma once

#include <chrono>
#include <string>

#include "doctor/reachability.hpp"
#include "document/value.hpp"
#include "kube/client.hpp"

namespace appset::plugin::guard {

/// Reads what it may of the objects that a call to the webhook passes through. `error` and `elapsed` are
/// those of the request that caused the call.
doctor::FailedCall read_failed_call(kube::Client& client, const document::Value& configuration,
                                    std::string error, std::chrono::steady_clock::duration elapsed);

}  // namespace appset::plugin::guard
