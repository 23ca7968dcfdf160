#include "doctor/reachability.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "doctor/network_policy.hpp"
#include "redact/redactor.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::doctor {
namespace {

using document::Value;
using Found = std::optional<LikelyCause>;

constexpr std::int64_t https_port = 443;
constexpr std::int64_t kubelet_port = 10250;

const Value& item_with(const Value& list, std::string_view key, const Value& wanted) {
  const auto items = list.items();
  const auto found = std::ranges::find_if(items, [&](const Value& item) { return item[key] == wanted; });
  return list.item(static_cast<std::size_t>(found - items.begin()));
}

const Value& condition(const Value& object, std::string_view type) {
  return item_with(object["status"]["conditions"], "type", type);
}

bool is_ready(const Value& pod) {
  return condition(pod, "Ready")["status"].text() == "True";
}

bool has_flag(const Value& pod, std::string_view flag) {
  const auto is_flag = [&](const Value& word) { return text::split(word.text(), '=').front() == flag; };
  return std::ranges::any_of(pod["spec"]["containers"].items(), [&](const Value& container) {
    return std::ranges::any_of(container["args"].items(), is_flag) ||
           std::ranges::any_of(container["command"].items(), is_flag);
  });
}

/// ": what Kubernetes said", or nothing.
std::string detail(const Value& message) {
  return message.text().empty() ? "" : ": " + text::printable(redact::text(message.text()));
}

std::string why_not_ready(const Value& pod) {
  for (const auto& container : pod["status"]["containerStatuses"].items()) {
    if (const auto* waiting = container["state"].find("waiting")) return detail((*waiting)["reason"]);
  }
  return detail(condition(pod, "PodScheduled")["message"]);
}

/// Follows a call from the API server to a Pod. What the objects prove comes before what is only usual.
class Tracer {
 public:
  explicit Tracer(const FailedCall& call)
      : call_(call),
        reference_(service_reference(call.configuration)),
        ns_(text::printable(reference_["namespace"].text())) {
    if (!call.services) return;
    for (const auto& each : *call.services) {
      if (each["metadata"]["name"] == reference_["name"]) service_ = each;
    }
    if (!call.pods) return;
    for (const auto& pod : *call.pods) {
      if (is_selected(pod) && (pod_.is_null() || is_ready(pod))) pod_ = pod;
    }
    const auto& listed = item_with(service_["spec"]["ports"], "port", service_port());
    port_ = resolve_port(listed["targetPort"], pod_);
    if (port_ && call.network_policies) ingress_ = ingress_to(pod_, *port_, *call.network_policies);
  }

  Found run() const {
    for (const auto step : {&Tracer::in_service, &Tracer::in_pods, &Tracer::in_error, &Tracer::in_port,
                            &Tracer::in_settings, &Tracer::in_network}) {
      if (auto found = (this->*step)()) return found;
    }
    return std::nullopt;
  }

 private:
  std::int64_t service_port() const { return reference_["port"].integer().value_or(https_port); }
  bool runs_on(std::string_view provider) const { return text::contains(call_.server_version, provider); }

  /// Takes a Pod or a Pod template.
  bool is_selected(const Value& pod) const {
    const auto wanted = service_["spec"]["selector"].members();
    return !wanted.empty() && std::ranges::all_of(wanted, [&](const document::Member& label) {
      return pod["metadata"]["labels"][label.key] == label.value;
    });
  }

  Found in_service() const {
    if (!call_.services || !service_.is_null()) return std::nullopt;
    return LikelyCause{
        fmt::format("its Service {}/{} does not exist", ns_, text::printable(reference_["name"].text())),
        "install the webhook again; if it was uninstalled, delete its two webhook configurations too"};
  }

  Found in_pods() const {
    if (!call_.pods || service_["spec"]["selector"].members().empty() || is_ready(pod_)) return std::nullopt;
    if (!pod_.is_null()) {
      return LikelyCause{"none of its Pods is ready" + why_not_ready(pod_),
                         fmt::format("read the Events and the log of the Pod {}/{}", ns_,
                                     text::printable(pod_["metadata"]["name"].text()))};
    }
    for (const auto& deployment : call_.deployments.value_or(std::vector<Value>{})) {
      if (!is_selected(deployment["spec"]["template"])) continue;
      if (deployment["spec"]["replicas"].integer() == 0)
        return LikelyCause{"its Deployment is scaled to 0", "scale it up"};
      if (const auto& failure = condition(deployment, "ReplicaFailure"); !failure.is_null()) {
        return LikelyCause{"its Pods cannot be created" + detail(failure["message"]),
                           "change the Pods or the namespace to suit. Where the platform assigns user IDs, "
                           "set those of podSecurityContext to null"};
      }
    }
    return LikelyCause{"its Service selects no Pod", "look at the Deployment in the namespace " + ns_};
  }

  Found in_error() const {
    if (text::contains(call_.error, "Address is not allowed")) return no_route_to_pods();
    // The kubelet answers there, with a certificate of its own.
    if (port_ == kubelet_port && pod_["metadata"]["labels"].find("eks.amazonaws.com/fargate-profile")) {
      return LikelyCause{"on Fargate, port 10250 of a Pod is the kubelet's", "set port to 8443"};
    }
    if (text::contains(call_.error, "x509:")) return untrusted_certificate();
    return std::nullopt;
  }

  Found in_port() const {
    if (pod_.is_null()) return std::nullopt;
    if (!port_) {
      return LikelyCause{fmt::format("port {} of its Service leads to no port of its Pods", service_port()),
                         "give the Service that port, with the targetPort https"};
    }
    if (ingress_.from != Ingress::From::nowhere) return std::nullopt;
    return LikelyCause{fmt::format("port {} of its Pods is closed by {}", *port_, policies()),
                       fmt::format("allow ingress to port {}", *port_)};
  }

  /// These fail a call at once, so they cannot explain a timeout.
  Found in_settings() const {
    if (call_.timed_out) return std::nullopt;
    const auto entries = call_.configuration["webhooks"].items();
    const auto has_bundle = [](const Value& entry) { return entry["clientConfig"].find("caBundle"); };
    if (!reference_.is_null() && std::ranges::none_of(entries, has_bundle)) return untrusted_certificate();

    const auto is_private = [](const Value& entry) { return entry["name"].text().starts_with("private."); };
    if (!pod_.is_null() && std::ranges::any_of(entries, is_private) && !has_flag(pod_, "--private-entries")) {
      return LikelyCause{"its configurations have private entries, which its Pods do not serve",
                         "delete the two webhook configurations, and apply the manifests again"};
    }
    if (!has_flag(pod_, "--client-ca")) return std::nullopt;
    return LikelyCause{
        "it requires a client certificate, and the API server shows none that it accepts",
        "give the API server one, or unset clientCertificates.ca; most managed clusters cannot "
        "be given one"};
  }

  Found in_network() const {
    if (call_.timed_out && runs_on("-gke.") && port_ && port_ != https_port && port_ != kubelet_port) {
      return LikelyCause{
          fmt::format("a private GKE cluster lets the API server reach only ports 443 and 10250, not {}",
                      *port_),
          fmt::format("set port to 10250, or add a firewall rule for {}", *port_)};
    }
    if (ingress_.from == Ingress::From::some_peers) {
      return LikelyCause{fmt::format("the API server is not among the peers of {}", policies()),
                         "add the addresses that its calls come from, which may be those of nodes or of "
                         "Konnectivity agents, to networkPolicy.webhookFrom"};
    }
    // Without a Pod that is known to be ready, a timeout or a refusal could as well mean that none is.
    if (pod_.is_null()) return std::nullopt;
    if (call_.timed_out) {
      return LikelyCause{
          fmt::format("a firewall drops its calls to port {}, since they time out while a Pod is ready",
                      *port_),
          fmt::format("open that port from the control plane to the nodes{}",
                      runs_on("-eks-") ? ", in their security group" : "")};
    }
    if (runs_on("-eks-") && !pod_["spec"]["hostNetwork"].is_true()) return no_route_to_pods();
    return untrusted_certificate();
  }

  std::string policies() const {
    auto names = ingress_.policies;
    for (auto& name : names) name = text::quote(name);
    return (names.size() == 1 ? "the NetworkPolicy " : "the NetworkPolicies ") + text::listed(names);
  }

  static LikelyCause no_route_to_pods() {
    return {
        "EKS cannot reach Pods whose addresses are outside the VPC, as with Calico or Cilium as an overlay",
        "set hostNetwork to true, with ports that are free on the nodes"};
  }

  static LikelyCause untrusted_certificate() {
    return {"the API server does not trust its certificate",
            "see that the certificate has not expired, names the Service, and is signed by a CA in caBundle"};
  }

  const FailedCall& call_;
  const Value& reference_;
  std::string ns_;
  Value service_;
  Value pod_;  ///< One that the Service selects; a ready one if there is any.
  std::optional<std::int64_t> port_;
  Ingress ingress_;
};

}  // namespace

const Value& service_reference(const Value& configuration) {
  return configuration["webhooks"].item(0)["clientConfig"]["service"];
}

std::optional<LikelyCause> likely_cause(const FailedCall& call) {
  return Tracer(call).run();
}

}  // namespace appset::doctor
