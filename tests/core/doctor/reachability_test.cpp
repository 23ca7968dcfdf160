#include "doctor/reachability.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "doctor/network_policy.hpp"
#include "document/read.hpp"

namespace appset::doctor {
namespace {

using document::read_json;
using document::Value;
using testing::HasSubstr;
using From = Ingress::From;

Value ready_pod(int port = 10250) {
  return read_json(R"({"metadata": {"name": "one", "labels": {"app": "guard"}},
    "status": {"conditions": [{"type": "Ready", "status": "True"}]},
    "spec": {"containers": [{"args": ["serve"], "ports": [{"name": "https", "containerPort": )" +
                   std::to_string(port) + "}]}]}}");
}

Value policy(const std::string& spec) {
  return read_json(R"({"metadata": {"name": "fence"}, "spec": )" + spec + "}");
}

class Reachability : public testing::Test {
 protected:
  std::string cause() const { return likely_cause(call).value_or(LikelyCause{}).text; }
  void run(const Value& pod) { call.pods = std::vector{pod}; }

  FailedCall call{.configuration = read_json(R"({"webhooks": [{"name": "argocd.validate.appset-guard.io",
        "clientConfig": {"caBundle": "AAAA", "service": {"namespace": "platform", "name": "guard"}}}]})"),
                  .server_version = "v1.34.3",
                  .services = std::vector{read_json(R"({"metadata": {"name": "guard"},
        "spec": {"selector": {"app": "guard"}, "ports": [{"port": 443, "targetPort": "https"}]}})")},
                  .deployments = std::vector<Value>{},
                  .pods = std::vector{ready_pod()},
                  .network_policies = std::vector<Value>{}};
};

TEST_F(Reachability, WhatCouldNotBeReadIsNotMissing) {
  for (const bool timed_out : {false, true}) {
    call.timed_out = timed_out;
    for (auto objects : {&FailedCall::services, &FailedCall::pods}) {
      auto partial = call;
      (partial.*objects).reset();
      EXPECT_FALSE(likely_cause(partial));
    }
  }
  EXPECT_FALSE(likely_cause({}));
}

TEST_F(Reachability, AMissingServiceOrPortIsNamed) {
  call.configuration.edit("webhooks").edit_items()[0].edit("clientConfig").edit("service").set("port", 8443);
  EXPECT_EQ(cause(), "port 8443 of its Service leads to no port of its Pods");
  call.services.emplace();
  EXPECT_EQ(cause(), "its Service platform/guard does not exist");
}

TEST_F(Reachability, WithNoPodTheDeploymentSaysWhy) {
  run(read_json(R"({"metadata": {"labels": {"app": "other"}}})"));
  EXPECT_EQ(cause(), "its Service selects no Pod");

  auto deployment = read_json(R"({"spec": {"template": {"metadata": {"labels": {"app": "guard"}}}},
    "status": {"conditions": [{"type": "ReplicaFailure", "message": "forbidden\u001b"}]}})");
  call.deployments = std::vector{deployment};
  EXPECT_THAT(cause(), testing::StartsWith("its Pods cannot be created: forbidden"));
  EXPECT_THAT(cause(), testing::Not(HasSubstr("\x1b")));

  deployment.edit("spec").set("replicas", 0);
  call.deployments = std::vector{deployment};
  EXPECT_EQ(cause(), "its Deployment is scaled to 0");
}

TEST_F(Reachability, OneReadyPodIsEnough) {
  auto broken = ready_pod();
  broken.set("status",
             read_json(R"({"containerStatuses": [{"state": {"waiting": {"reason": "ErrImagePull"}}}]})"));
  run(broken);
  EXPECT_EQ(cause(), "none of its Pods is ready: ErrImagePull");
  call.pods = std::vector{broken, ready_pod(), broken};
  EXPECT_THAT(cause(), HasSubstr("does not trust"));
}

TEST_F(Reachability, GkeIsBlamedOnlyForATimeoutOnAnotherPort) {
  call.server_version = "v1.33.5-gke.1080000";
  run(ready_pod(8443));
  EXPECT_THAT(cause(), HasSubstr("does not trust"));
  call.timed_out = true;
  EXPECT_THAT(cause(), HasSubstr("private GKE cluster"));
  run(ready_pod());
  EXPECT_THAT(cause(), HasSubstr("a firewall drops its calls to port 10250"));
}

TEST_F(Reachability, EksHasThreeUsualCauses) {
  call.server_version = "v1.33.5-eks-113cf36";
  EXPECT_THAT(cause(), HasSubstr("outside the VPC"));

  auto on_host = ready_pod(8443);
  on_host.edit("spec").set("hostNetwork", true);
  run(on_host);
  EXPECT_THAT(cause(), HasSubstr("does not trust"));
  call.timed_out = true;
  EXPECT_THAT(likely_cause(call).value_or(LikelyCause{}).remedy, HasSubstr("security group"));

  auto on_fargate = ready_pod();
  on_fargate.edit("metadata").edit("labels").set("eks.amazonaws.com/fargate-profile", "all");
  run(on_fargate);
  call.error = "x509: certificate is valid for a node";
  EXPECT_THAT(cause(), HasSubstr("Fargate"));
}

TEST_F(Reachability, TheApiServersErrorNeedsNoOtherEvidence) {
  call = {.error = "failed calling webhook: Address is not allowed"};
  EXPECT_THAT(cause(), HasSubstr("outside the VPC"));
  call = {.error = "x509: certificate signed by unknown authority"};
  EXPECT_THAT(cause(), HasSubstr("does not trust"));
}

TEST_F(Reachability, SettingsExplainOnlyACallThatFailsAtOnce) {
  auto pod = ready_pod();
  auto& arguments = pod.edit("spec").edit("containers").edit_items()[0].edit("args");
  arguments.append("--client-ca=/ca.crt");
  run(pod);
  EXPECT_THAT(cause(), HasSubstr("requires a client certificate"));

  call.configuration.edit("webhooks").append(Value::map({{"name", "private.argocd"}}));
  EXPECT_THAT(cause(), HasSubstr("private entries"));
  arguments.append("--private-entries");
  run(pod);
  EXPECT_THAT(cause(), HasSubstr("requires a client certificate"));

  call.timed_out = true;
  EXPECT_THAT(cause(), HasSubstr("firewall"));
}

TEST_F(Reachability, ANetworkPolicyIsNamed) {
  call.network_policies = std::vector{policy("{}")};
  EXPECT_EQ(cause(), R"(port 10250 of its Pods is closed by the NetworkPolicy "fence")");
  call.network_policies = std::vector{policy(R"({"ingress": [{"from": [{"podSelector": {}}]}]})")};
  EXPECT_EQ(cause(), R"(the API server is not among the peers of the NetworkPolicy "fence")");
}

TEST(Ingress, FollowsTheRulesOfNetworkPolicies) {
  const std::pair<std::string, From> cases[] = {
      {R"({"policyTypes": ["Egress"]})", From::anywhere},
      {R"({"podSelector": {"matchLabels": {"app": "other"}}})", From::anywhere},
      {R"({"podSelector": {}, "policyTypes": ["Ingress"]})", From::nowhere},
      {R"({"ingress": [{}]})", From::anywhere},
      {R"({"ingress": [{"ports": [{"port": 8443}]}]})", From::nowhere},
      {R"({"ingress": [{"ports": [{"port": "https"}]}]})", From::anywhere},
      {R"({"ingress": [{"ports": [{"port": "web"}]}]})", From::nowhere},
      {R"({"ingress": [{"ports": [{"protocol": "TCP"}]}]})", From::anywhere},
      {R"({"ingress": [{"ports": [{"protocol": "UDP", "port": 10250}]}]})", From::nowhere},
      {R"({"ingress": [{"ports": [{"port": 10000, "endPort": 10250}]}]})", From::anywhere},
      {R"({"ingress": [{"from": [{"podSelector": {}}]}]})", From::some_peers},
      {R"({"ingress": [{}, {"from": [{"podSelector": {}}]}]})", From::anywhere},
  };
  for (const auto& [spec, expected] : cases) {
    const std::vector policies{policy(spec)};
    EXPECT_EQ(ingress_to(ready_pod(), 10250, policies).from, expected) << spec;
  }
}

TEST(Ingress, PoliciesAddUpAndSpareTheHostsNetwork) {
  std::vector policies{policy("{}")};
  auto on_host = ready_pod();
  on_host.edit("spec").set("hostNetwork", true);
  EXPECT_EQ(ingress_to(on_host, 10250, policies).from, From::anywhere);
  policies.insert(policies.begin(), policy(R"({"ingress": [{}]})"));
  EXPECT_EQ(ingress_to(ready_pod(), 10250, policies).from, From::anywhere);
}

}  // namespace
}  // namespace appset::doctor
