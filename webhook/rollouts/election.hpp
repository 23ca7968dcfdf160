#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "document/value.hpp"
#include "text/time.hpp"

namespace appset::webhook {

/// One replica's side of an election by Lease. It has no socket and no clock.
class Election {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Election(std::string identity, std::chrono::seconds term) : identity_(std::move(identity)), term_(term) {}

  /// Takes the Lease as it is now, or null if there is none. Returns the merge patch that takes or renews it
  /// and fails if another replica wrote first, or nothing while another leads.
  std::optional<document::Value> bid(const document::Value& lease, Instant now, text::Time wall_clock);

 private:
  std::string identity_;
  std::chrono::seconds term_;
  // Replicas' clocks may differ, so a term runs from when we saw the Lease change, not from its renewTime.
  document::Value seen_;
  Instant seen_since_;
};

}  // namespace appset::webhook
