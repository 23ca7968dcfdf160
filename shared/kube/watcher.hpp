#pragma once

#include <stop_token>

#include "kube/client.hpp"
#include "kube/watch_state.hpp"

namespace appset::kube {

/// Makes the calls that `state` asks for, through every failure, until asked to stop.
void keep_watching(Client& client, const Query& query, WatchState& state, const std::stop_token& stop);

}  // namespace appset::kube
