#include "tests/core/rollout/rollout_fixture.hpp"

#include <fmt/format.h>

#include "document/patch.hpp"
#include "document/read.hpp"
#include "tests/support/objects.hpp"

namespace appset::rollout {
namespace {

using document::read_yaml;
using document::Value;

Value application_named(const std::string& name) {
  auto application = read_yaml(R"(
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  namespace: argocd
  uid: u1
  generation: 1
  creationTimestamp: "2026-01-01T10:00:00Z"
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: shop, controller: true}]
spec:
  project: default
  destination: {name: in-cluster}
  source: {repoURL: "https://example.com/shop.git"}
status:
  sync: {status: Synced, revision: r1}
  health: {status: Healthy}
)");
  application.edit("metadata").set("name", name);
  application.edit("metadata").edit("labels").set("env", name.substr(0, name.find('-')));
  return application;
}

}  // namespace

text::Time noon() {
  return *text::parse_time("2026-01-01T12:00:00Z");
}

Shop::Shop()
    : set_(read_yaml(R"(
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shop, namespace: argocd, uid: u0, creationTimestamp: "2026-01-01T10:00:00Z"}
spec:
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - {matchExpressions: [{key: env, operator: In, values: [dev]}], maxUpdate: 1}
        - {matchExpressions: [{key: env, operator: In, values: [prod]}]}
        - {matchExpressions: [{key: env, operator: In, values: [vault]}], maxUpdate: 0}
status:
  conditions: [{type: RolloutProgressing, status: "False", reason: ApplicationSetRolloutComplete}]
)")) {}

Shop& Shop::set(std::string_view change) {
  apply_merge_patch(set_, read_yaml(change));
  return *this;
}

Shop& Shop::app(const std::string& name, std::string_view change, std::string_view entry) {
  auto application = application_named(name);
  apply_merge_patch(application, read_yaml(change));
  objects_.push_back(std::make_shared<model::Object>(std::move(application)));
  if (entry == "null") return *this;
  const auto* step = name.starts_with("dev")     ? "1"
                     : name.starts_with("prod")  ? "2"
                     : name.starts_with("vault") ? "3"
                                                 : "-1";
  auto written = Value::map({{"application", name},
                             {"status", "Healthy"},
                             {"step", step},
                             {"lastTransitionTime", long_ago},
                             {"targetRevisions", Value::list({"r1"})}});
  apply_merge_patch(written, read_yaml(entry));
  set_.edit("status").edit("applicationStatus").append(std::move(written));
  return *this;
}

Shop& Shop::missing(const std::string& name) {
  generated_.applications.push_back({.built = application_named(name)});
  return *this;
}

Shop& Shop::other(std::string_view yaml) {
  objects_.push_back(support::object_in(yaml));
  return *this;
}

model::World Shop::world() const {
  auto objects = objects_;
  objects.push_back(std::make_shared<model::Object>(set_));
  return model::World::from_files(objects);
}

Rollout Shop::assess(Options options) const {
  const auto all = world();
  options.now = noon();
  return rollout::assess(all.all(model::Role::application_set).front(), all, &generated_, options);
}

std::string blockers_of(const Rollout& rollout) {
  std::string list;
  for (const auto& blocker : rollout.blockers) {
    list += fmt::format("{}{}:{}", list.empty() ? "" : " ", blocker.application, name_of(blocker.cause));
  }
  return list;
}

}  // namespace appset::rollout
