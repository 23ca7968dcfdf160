#include <fmt/format.h>

#include "model/url.hpp"
#include "rules/engine/rule.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

void check(const Subject& subject, Problems& problems) {
  using Outcome = model::Destination::Outcome;
  const auto& written = subject.spec()["destination"];
  const auto& instance_view = subject.instance_view();
  if (!subject.is_complete() || !instance_view.knows_clusters()) return;
  const auto& destination = instance_view.resolve(written);
  if (destination.resolved() || !subject.is_final(destination.name) || !subject.is_final(destination.server))
    return;
  const auto& field = written[destination.name.empty() ? "server" : "name"];
  if (destination.outcome == Outcome::ambiguous) {
    const auto twins = instance_view.clusters().named(destination.name);
    if (twins.size() < 2) return;  // A watch has just removed one.
    problems.push_back({.at = field,
                        .message = fmt::format("{} clusters are called {}, so Argo CD cannot choose",
                                               twins.size(), text::quote(destination.name)),
                        .remedy = "give each cluster a name of its own, or use destination.server",
                        .at_most = clash_severity(*twins.front()->secret, *twins.back()->secret),
                        .proof = Proof::other_objects});
  } else if (destination.outcome == Outcome::not_found &&
             (!destination.name.empty() || model::is_web_url(destination.server))) {
    problems.push_back(
        {.at = field,
         .message = fmt::format("Argo CD knows no cluster {}", text::quote(field.text())),
         .remedy = model::is_web_url(destination.name) ? "a URL belongs in destination.server" : "",
         .at_most = subject.context.clusters_are_complete ? Severity::warning : Severity::note,
         .proof = Proof::other_objects});
  }
}

}  // namespace

extern const Rule missing_cluster{
    .name = "missing-cluster",
    .severity = Severity::error,
    .scope = Scope::applications,
    .summary = "An Application's destination names no cluster, or several.",
    .explanation =
        "A set creates no Application whose destination does not resolve. A missing cluster is a warning, "
        "since its Secret may come next; in files it is reported only if the input holds some cluster "
        "Secret of that instance, and no ExternalSecret or the like for another. In a directory it is a "
        "note, unless the configuration says that the clusters are complete. A name that several "
        "clusters share is an error.",
    .remedy = "register the cluster, or name one that exists",
    .bad = R"(kind: Secret
metadata:
  name: north
  labels: {argocd.argoproj.io/secret-type: cluster}
stringData: {name: north, server: "https://north.example.com"}
---
kind: Application
spec:
  destination: {server: "https://south.example.com"}
)",
    .good = R"(kind: Secret
metadata:
  name: north
  labels: {argocd.argoproj.io/secret-type: cluster}
stringData: {name: north, server: "https://north.example.com"}
---
kind: Application
spec:
  destination: {server: "https://north.example.com"}
)",
    .check = check,
    .depends_on = {"keys of spec.destination", "spec.destination.server", "spec.destination.name"},
};

}  // namespace appset::rules::checks
