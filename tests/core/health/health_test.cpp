#include "health/health.hpp"

#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "health/checks.hpp"
#include "tests/support/objects.hpp"
#include "text/strings.hpp"

namespace appset::health {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

model::ObjectPtr object(std::string_view type, std::string_view fields) {
  const auto space = type.find(' ');
  const auto version =
      type.substr(0, space) == "ocm" ? "policy.open-cluster-management.io/v1" : type.substr(0, space);
  return support::object_in("{apiVersion: " + std::string(version) + ", kind: " +
                            std::string(type.substr(space + 1)) + ", " + std::string(fields) + "}");
}

std::string verdict(const HealthChecks& checks, std::string_view type, std::string_view fields = "") {
  const auto health = checks.assess(*object(type, fields));
  return health ? std::string(name_of(health->status)) + ": " + health->message : "none";
}

struct Case {
  const char* type;
  const char* fields;
  const char* wanted;
};

constexpr Case native_cases[] = {
    {"v1 ConfigMap", "", "none"},
    {"argoproj.io/v1alpha1 Application", "status: {health: {status: Degraded}}", "none"},
    {"v1 ConfigMap", "metadata: {deletionTimestamp: t}", "Progressing: Pending deletion"},
    {"v1 Service", "metadata: {deletionTimestamp: t, finalizers: [argocd.argoproj.io/hook-finalizer]}",
     "Healthy"},
    {"apps/v1beta2 Deployment", "", "Unknown"},
    {"apps/v1 Deployment", "spec: {replicas: '2'}", "Unknown: replicas is not a count"},
    {"apps/v1 Deployment", "metadata: {generation: 2}, spec: {paused: true}", "Suspended"},
    {"apps/v1 Deployment", "metadata: {generation: 2}, status: {observedGeneration: 1}", "Progressing"},
    {"apps/v1 Deployment", "status: {conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}",
     "Degraded"},
    {"apps/v1 Deployment", "spec: {replicas: 2}, status: {updatedReplicas: 1}",
     "Progressing: 1 of 2 replicas are up"},
    {"apps/v1 Deployment", "status: {replicas: 3, updatedReplicas: 2}",
     "Progressing: 1 of 3 replicas are old"},
    {"apps/v1 Deployment", "status: {updatedReplicas: 2, availableReplicas: 1}",
     "Progressing: 1 of 2 updated"},
    {"apps/v1 Deployment", "status: {updatedReplicas: 2, availableReplicas: 2}", "Healthy"},
    {"apps/v1 StatefulSet", "", "Progressing"},
    {"apps/v1 StatefulSet", "status: {observedGeneration: 1, updateRevision: b, currentRevision: a}",
     "Progressing"},
    {"apps/v1 StatefulSet",
     "spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}, "
     "status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 1}",
     "Progressing: 1 of 2"},
    {"apps/v1 StatefulSet",
     "spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {}}}, status: {observedGeneration: 1, "
     "updateRevision: b}",
     "Healthy"},
    {"apps/v1 DaemonSet", "status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2}",
     "Progressing: 0 of 2"},
    {"apps/v1 DaemonSet", "spec: {updateStrategy: {type: OnDelete}}, status: {desiredNumberScheduled: 2}",
     "Healthy"},
    {"apps/v1 ReplicaSet", "status: {conditions: [{type: ReplicaFailure, status: 'True', message: m}]}",
     "Degraded: m"},
    {"apps/v1 ReplicaSet", "spec: {replicas: 1}", "Progressing"},
    {"v1 Pod",
     "spec: {restartPolicy: Always}, "
     "status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull, message: m}}}]}",
     "Degraded: m"},
    {"v1 Pod",
     "spec: {restartPolicy: Never}, "
     "status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}",
     "Progressing"},
    {"v1 Pod", "status: {phase: Failed, containerStatuses: [{name: c, state: {terminated: {exitCode: 3}}}]}",
     "Degraded: Container c exited with code 3"},
    {"v1 Pod",
     "spec: {restartPolicy: Always}, status: {phase: Running, containerStatuses: [{lastState: {terminated: "
     "{}}}]}",
     "Degraded"},
    {"v1 Pod",
     "spec: {restartPolicy: Always}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}",
     "Healthy"},
    {"v1 Pod", "status: {phase: Running}", "Unknown"},
    {"batch/v1 Job", "", "Progressing"},
    {"batch/v1 Job", "status: {conditions: [{type: Failed, status: 'False'}]}", "Degraded"},
    {"batch/v1 Job", "status: {conditions: [{type: Suspended, status: 'True'}]}", "Suspended"},
    {"batch/v1 Job", "status: {conditions: [{type: Suspended, status: 'False'}]}", "Healthy"},
    {"batch/v1 CronJob", "spec: {}, status: {lastScheduleTime: '2', lastSuccessfulTime: '1'}", "Degraded"},
    {"batch/v1 CronJob", "spec: {}, status: {lastScheduleTime: '2', lastSuccessfulTime: '1', active: [{}]}",
     "Healthy"},
    {"autoscaling/v2 HorizontalPodAutoscaler",
     "status: {conditions: [{type: AbleToScale, status: 'True'}, {type: ScalingActive, reason: "
     "InvalidSelector}]}",
     "Degraded"},
    {"autoscaling/v1 HorizontalPodAutoscaler",
     "metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: x}}", "Unknown"},
    {"v1 Service", "spec: {type: LoadBalancer}", "Progressing"},
    {"extensions/v1beta1 Ingress", "status: {loadBalancer: {ingress: [{}]}}", "Healthy"},
    {"v1 PersistentVolumeClaim", "status: {phase: Lost}", "Degraded"},
    {"policy/v1 PodDisruptionBudget", "status: {conditions: [{status: 'False', reason: InsufficientPods}]}",
     "Healthy"},
    {"apiextensions.k8s.io/v1 CustomResourceDefinition", "status: {conditions: [{type: Established}]}",
     "Degraded"},
    {"argoproj.io/v1alpha1 Workflow", "status: {phase: Error, message: m}", "Degraded: m"},
    {"argoproj.io/v1alpha1 ApplicationSet",
     "status: {conditions: [{type: ResourcesUpToDate, status: 'False'}]}", "Degraded"},
    {"ocm Policy", "", "Unknown"},
    {"ocm Policy", "spec: {}, status: {placement: [{}]}", "Healthy: No clusters match this policy"},
    {"ocm Policy", "spec: {}, status: {placement: [{}], status: []}", "Progressing"},
    {"ocm Policy",
     "spec: {}, status: {compliant: Pending, status: [{clustername: a}, {compliant: Compliant}]}",
     "Degraded: These clusters do not comply: a"},
    {"ocm ConfigurationPolicy", "status: {compliant: Compliant}", "Progressing"},
    {"ocm ConfigurationPolicy", "status: {compliant: Compliant, compliancyDetails: []}", "Healthy"},
    {"ocm OperatorPolicy", "status: {conditions: [{type: Compliant, status: Unknown}]}", "Degraded"},
    {"ocm CertificatePolicy", "status: {compliant: NonCompliant}", "Degraded"},
};

TEST(Health, OfEachNativeKind) {
  for (const auto& [type, fields, wanted] : native_cases) {
    EXPECT_THAT(verdict({}, type, fields), StartsWith(wanted)) << type << ' ' << fields;
  }
}

TEST(Health, ExplainsOnlyThePolicyThatIsBoundToNothing) {
  const auto explained = [](std::string_view fields) {
    const auto policy = object("ocm Policy", fields);
    return explain_health(*policy, *native_health(*policy, model::assumed_version()));
  };
  EXPECT_THAT(explained("spec: {}, status: {}"), HasSubstr("bound to no placement"));
  EXPECT_EQ(explained("spec: {}, status: {placement: [{}], status: [{}]}"), "");
  EXPECT_EQ(explained("spec: {disabled: true}"), "");
  EXPECT_EQ(explained("metadata: {labels: {policy.open-cluster-management.io/root-policy: a.b}}, spec: {}"),
            "");
}

model::Installation with_settings(document::Value data) {
  return {"argocd", std::make_shared<model::Object>(document::Value::map({{"data", std::move(data)}})),
          nullptr};
}

std::string says(const std::string& message) {
  return "return {status = 'Healthy', message = '" + message + "'}";
}

TEST(HealthChecks, ChoosesScriptsInArgoCdsOrder) {
  BundledScripts bundled;
  for (const auto* folder : {"a.io/Exact", "b.io/Exact", "_.io/_", "apps/Deployment"}) {
    bundled.emplace(folder, lua::Script(says(folder), lua::Libraries::open));
  }
  const HealthChecks checks(
      with_settings(document::Value::map(
          {{"resource.customizations", "a.*: {health.lua: \"" + says("wildcard") +
                                           "\"}\na.io/Own: {health.lua: \"" + says("legacy") + "\"}"},
           {"resource.customizations.health.a.io_Own", says("own")},
           {"resource.customizations.health.Service", ""}})),
      bundled);
  EXPECT_EQ(verdict(checks, "a.io/v1 Own"), "Healthy: own");
  EXPECT_EQ(verdict(checks, "a.io/v1 Exact"), "Healthy: wildcard");
  EXPECT_EQ(verdict(checks, "b.io/v1 Exact"), "Healthy: b.io/Exact");
  EXPECT_EQ(verdict(checks, "b.io/v1 Other"), "Healthy: _.io/_");
  EXPECT_EQ(verdict(checks, "apps/v1 Deployment"), "Healthy: apps/Deployment");
  EXPECT_EQ(verdict(checks, "v1 Service"), "Healthy: ");
}

TEST(HealthChecks, AllMissesCoreKindsAndLibrariesAreOptIn) {
  const std::string script = "return {status = 'Healthy', message = string.upper('a')}";
  const HealthChecks checks(
      with_settings(document::Value::map({{"resource.customizations.health.all", script},
                                          {"resource.customizations.health.a.io_A", script},
                                          {"resource.customizations.useOpenLibs.a.io_A", "true"},
                                          {"resource.customizations.useOpenLibs.B", "yes"}})));
  EXPECT_EQ(verdict(checks, "v1 ConfigMap"), "none");
  EXPECT_EQ(verdict(checks, "a.io/v1 A"), "Healthy: A");
  EXPECT_THAT(verdict(checks, "a.io/v1 B"),
              StartsWith("Unknown: argocd-cm: resource.customizations.health.all: line 1:"));
  EXPECT_EQ(checks.faults().size(), 1);
}

TEST(HealthChecks, AKeyOfItsOwnReplacesOnlyThatPartOfTheOlderMap) {
  const std::string script = "return {status = 'Healthy', message = string.upper('a')}";
  const auto entry = ": {Health.Lua: \"" + script + "\", health.lua.useOpenLibs: true}\n";
  const HealthChecks checks(with_settings(document::Value::map(
      {{"resource.customizations", "a.io/Old" + entry + "a.io/Own" + entry + "a.io/Closed" + entry},
       {"resource.customizations.health.a.io_Own", text::replace_all(script, "'a'", "'b'")},
       {"resource.customizations.useOpenLibs.a.io_Closed", "false"},
       {"resource.customizations.heatlh.a.io_Other", script}})));
  EXPECT_EQ(verdict(checks, "a.io/v1 Old"), "Healthy: A");
  EXPECT_EQ(verdict(checks, "a.io/v1 Own"), "Healthy: B");
  EXPECT_THAT(verdict(checks, "a.io/v1 Closed"),
              StartsWith("Unknown: argocd-cm: resource.customizations[a.io/Closed]: line 1:"));
  ASSERT_EQ(checks.faults().size(), 1);
  EXPECT_THAT(checks.faults().front(), StartsWith("argocd-cm: resource.customizations.heatlh.a.io_Other: "));
}

TEST(HealthChecks, ReadsAScriptsResultAsArgoCdDoes) {
  for (const auto& [result, wanted] :
       {std::pair{"{Status = 'Missing', MESSAGE = 'm', extra = 1}", "Missing: m"},
        {"{status = 'healthy'}", "Unknown: Lua returned an invalid health status"},
        {"{message = 'm'}", "Unknown: Lua returned an invalid health status"},
        {"nil", ": "},
        {"{}", ": "},
        {"{status = 'Healthy', message = 1}", ": "},
        {"'Healthy'", "Unknown: the script returned a string, not a table"}}) {
    const HealthChecks checks(with_settings(
        document::Value::map({{"resource.customizations.health.Service", std::string("return ") + result}})));
    EXPECT_EQ(verdict(checks, "v1 Service"), wanted) << result;
  }
}

}  // namespace
}  // namespace appset::health
