#include "doctor/network_policy.hpp"

#include <algorithm>

#include "model/selector.hpp"

namespace appset::doctor {
namespace {

using document::Value;

bool restricts_ingress(const Value& policy, const Value& pod) {
  const auto types = policy["spec"]["policyTypes"].items();
  const model::Selector selector(policy["spec"]["podSelector"], model::Selector::Over::labels);
  return (types.empty() || std::ranges::find(types, Value("Ingress")) != types.end()) &&
         selector.matches(pod["metadata"]["labels"]);
}

bool covers(const Value& rule, const Value& pod, std::int64_t port) {
  const auto has_port = [&](const Value& range) {
    if (range.find("protocol") && range["protocol"].text() != "TCP") return false;
    if (!range.find("port")) return true;
    const auto first = resolve_port(range["port"], pod);
    return first && *first <= port && port <= range["endPort"].integer().value_or(*first);
  };
  return rule["ports"].items().empty() || std::ranges::any_of(rule["ports"].items(), has_port);
}

}  // namespace

std::optional<std::int64_t> resolve_port(const Value& port, const Value& pod) {
  if (!port.is_string()) return port.integer();
  for (const auto& container : pod["spec"]["containers"].items()) {
    for (const auto& declared : container["ports"].items()) {
      if (declared["name"] == port) return declared["containerPort"].integer();
    }
  }
  return std::nullopt;
}

Ingress ingress_to(const Value& pod, std::int64_t port, std::span<const Value> policies) {
  if (pod["spec"]["hostNetwork"].is_true()) return {};
  Ingress ingress{.from = Ingress::From::nowhere};
  for (const auto& policy : policies) {
    if (!restricts_ingress(policy, pod)) continue;
    ingress.policies.emplace_back(policy["metadata"]["name"].text());
    for (const auto& rule : policy["spec"]["ingress"].items()) {
      if (!covers(rule, pod, port)) continue;
      const bool is_open = rule["from"].items().empty() || ingress.from == Ingress::From::anywhere;
      ingress.from = is_open ? Ingress::From::anywhere : Ingress::From::some_peers;
    }
  }
  return ingress.policies.empty() ? Ingress{} : ingress;
}

}  // namespace appset::doctor
