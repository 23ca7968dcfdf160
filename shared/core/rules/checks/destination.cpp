#include <fmt/format.h>
#include <re2/re2.h>

#include "model/url.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

// A server is only a key into the cluster Secrets. Kubernetes clients take a host with no scheme, and the
// Argo CD that EKS manages takes a cluster's ARN.
bool may_be_server(std::string_view written) {
  static const RE2 arn_or_host(
      R"(arn:[\w:/.-]+|(\[[[:xdigit:]:.]+\]|\w[\w.-]*)(:\d+)?(/[^/\s{<][^\s{<]*|/)?)");
  static const RE2 local_cluster(R"(in-cluster|kubernetes\.default\.svc)");
  return RE2::FullMatch(written, arn_or_host) && !RE2::FullMatch(written, local_cluster);
}

void check_server(const Subject& subject, const Value& server, Problems& problems) {
  const auto written = server.text();
  if (written.starts_with("https://") && !text::contains(written, " ") && !text::contains(written, "{"))
    return;
  if (model::is_web_url(written)) return;
  const auto& instance_view = subject.instance_view();
  if (!instance_view.clusters().serving(written).empty()) return;
  Problem problem{.at = server,
                  .message = fmt::format("the server {} is not a URL, so Argo CD finds no such cluster",
                                         text::quote(written)),
                  .remedy = "give the cluster's URL, or put its name in destination.name instead"};
  if (may_be_server(written)) {
    problem.proof = Proof::other_objects;
    const bool is_name = written.find_first_of(".:") == std::string_view::npos ||
                         !instance_view.clusters().named(written).empty();
    if (!is_name && !instance_view.knows_clusters()) return;
    if (!is_name) {
      problem.message = fmt::format("no cluster has the server {}", text::quote(written));
      problem.at_most = Severity::warning;
    }
  }
  problems.push_back(std::move(problem));
}

void check(const Subject& subject, Problems& problems) {
  const auto& destination = subject.spec()["destination"];
  const auto name = destination["name"].text();
  const auto server = destination["server"].text();
  if (!subject.is_final(name) || !subject.is_final(server) || !subject.is_complete()) return;
  if (!name.empty() && !server.empty()) {
    problems.push_back({destination, "the destination has both a name and a server, which Argo CD refuses",
                        "remove one of the two"});
  } else if (!server.empty()) {
    check_server(subject, destination["server"], problems);
  } else if (name.empty() && (destination.is_map() || (subject.set && !subject.unrendered))) {
    problems.push_back({{subject.object.root(), {"spec", "destination"}},
                        "the destination has neither a name nor a server, so Argo CD cannot deploy it"});
  }
}

}  // namespace

extern const Rule destination{
    .name = "destination",
    .severity = Severity::error,
    .scope = Scope::applications,
    .summary = "An Application's destination cannot be resolved.",
    .explanation =
        "A destination takes a cluster's name or its server URL, and exactly one of them. Argo CD refuses "
        "both together even when they agree. A server that is not a URL, such as an EKS ARN, works if a "
        "cluster "
        "Secret has exactly that text.",
    .remedy = "give either destination.name or destination.server",
    .bad = R"(kind: Application
spec:
  destination:
    name: in-cluster
    server: https://kubernetes.default.svc
)",
    .good = R"(kind: Application
spec:
  destination:
    server: https://kubernetes.default.svc
)",
    .check = check,
    .may_deny = true,
    .depends_on = {"keys of spec.destination", "spec.destination.server", "spec.destination.name"},
};

}  // namespace appset::rules::checks
