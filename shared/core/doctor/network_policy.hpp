#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "document/value.hpp"

namespace appset::doctor {

/// The TCP port of a Pod that a Service or a NetworkPolicy means by a number or a name.
std::optional<std::int64_t> resolve_port(const document::Value& port, const document::Value& pod);

/// Who may connect to one port of a Pod.
struct Ingress {
  enum class From { anywhere, some_peers, nowhere };

  From from = From::anywhere;
  std::vector<std::string> policies;  ///< The names of those that select the Pod.
};

/// `policies` are the NetworkPolicies of the Pod's namespace.
Ingress ingress_to(const document::Value& pod, std::int64_t port, std::span<const document::Value> policies);

}  // namespace appset::doctor
