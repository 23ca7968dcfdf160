#include "tests/core/rules/cases.hpp"

namespace appset::rules {
namespace {

const std::string dev = "{list: {elements: [{env: dev}]}}";

std::string with_generator(const std::string& generator) {
  return "{kind: ApplicationSet, spec: {generators: [" + generator + "]}}";
}

std::string nested(const std::string& generator) {
  return with_generator("{matrix: {generators: [" + dev +
                        ", {matrix: {generators: [{list: {elements: [{a: b}]}}, " + generator + "]}}]}}");
}

TEST(Fields, AreNamedWithThePlaceTheyBelong) {
  expect_findings({
      {"{kind: ApplicationSet, spec: {syncPolicy: {automated: {}}}}",
       "move it to spec.template.spec.syncPolicy.automated"},
      {"{kind: ApplicationSet, spec: {template: {spec: {syncPolicy: {preserveResourcesOnDeletion: true}}}}}",
       "move it to spec.syncPolicy.preserveResourcesOnDeletion"},
      {"{kind: Application, spec: {syncPolicy: {prune: true}}}",
       "move it to spec.syncPolicy.automated.prune"},
      {"{kind: Application, spec: {source: {valueFiles: [a]}}}", "move it to spec.source.helm.valueFiles"},
      {"{kind: Application, finalizers: []}", "move it to metadata.finalizers"},
      {"{kind: AppProject, spec: {sourceNamespace: [a]}}",
       "warning[unknown-field]*did you mean \"sourceNamespaces\""},
      {"{kind: Application, spec: {source: {repoURL: null, repoUrl: a}}}",
       "error[missing-field] spec.source.repoUrl*did you mean \"repoURL\""},
  });
}

TEST(Objects, NeedTheirKindAndAName) {
  expect_findings({
      {"{kind: AppProject, metadata: {name: null}}", "error[missing-field] metadata.name"},
      {"{kind: Application, apiVersion: argoproj.io/v1}", "error[unknown-kind] apiVersion"},
      {"{kind: Rollout, apiVersion: argoproj.io/v1alpha1}", ""},
      {"{kind: Application, apiVersion: app.k8s.io/v1beta1}", ""},
  });
}

TEST(Fields, MustHaveTheirType) {
  expect_findings({
      {"{kind: Application, spec: {source: {targetRevision: 1.10}}}", "error[field-type]*in quotes"},
      {"{kind: Application, spec: {source: {helm: {valuesObject: text}}}}", "must be a map"},
      {"{kind: Application, spec: {revisionHistoryLimit: 3.0, info: []}}", ""},
      {"{kind: ApplicationSet, spec: {template: {spec: {syncPolicy: {automated: {prune: '{{ .env }}'}}}}}}",
       "templatePatch"},
  });
  EXPECT_EQ(findings_on("{kind: Application, spec: {source: {targetRevision: 1.10}}}")
                .at(0)
                .fix.value()
                .replacement,
            "1.10");
}

TEST(Generators, AreCheckedWhereTheCrdDoesNotLook) {
  expect_findings({
      {nested("{list: {elements: [{c: d}], element: []}}"),
       "warning[unknown-field]*generators[1].list.element"},
      {nested("{list: {Elements: [{c: d}]}}"), ""},
      {nested("{clusters: {flatList: 'yes'}}"), "error[field-type]*write a boolean here"},
      {nested("{merge: {generators: []}}"), "error[generator]*two levels"},
      {nested("{}"), "error[generator]*no generator"},
      {nested("{list: {elements: [{c: d}]}, clusters: {}}"), "both list and clusters"},
      {with_generator(dev + ", {clusters: null}"), "warning[generator]*clusters: {}"},
      {with_generator("{git: {repoURL: a, revision: b}}"), "neither directories nor files"},
  });
}

TEST(Selectors, MayHoldPlaceholdersOnlyWhereTheyAreFilledIn) {
  const std::string by_env = "{clusters: {selector: {matchLabels: {env: '{{ .env }}'}}}}";
  expect_findings({
      {with_generator("{matrix: {generators: [" + dev + ", " + by_env + "]}}"), ""},
      {with_generator("{matrix: {generators: [" + by_env + ", " + dev + "]}}"),
       "error[selector]*second generator"},
      {with_generator("{list: {elements: [{env: a}]}, selector: {matchExpressions: [{key: env, operator: in, "
                      "values: [a]}]}}"),
       "did you mean \"In\""},
  });
}

TEST(ClusterSecrets, AreJudgedWithoutShowingThem) {
  const auto secret = [](const std::string& entries) {
    return "{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: cluster}}, stringData: {name: "
           "a, server: 'https://a', " +
           entries + "}}";
  };
  const std::vector<Case> cases = {
      {secret("config: '{\"bearerToken\": hunter2}'"), "error[cluster-secret] stringData.config"},
      {secret(R"(config: '{"tlsClientConfig": {"insecure": "hunter2"}}')"),
       "config.tlsClientConfig.insecure must be a boolean"},
      {secret(R"(config: '{"caData": "hunter2", "hunter2": 1}')"), "move it to tlsClientConfig.caData"},
      {secret("bearerToken: hunter2"), "into the JSON"},
      {secret("region: hunter2"), ""},
  };
  expect_findings(cases);
  for (const auto& each : cases)
    EXPECT_THAT(summary_of(findings_on(each.objects)), Not(testing::HasSubstr("hunter2")));
}

TEST(Bases, AreNotJudgedAsWholeObjects) {
  const std::string base =
      "{kind: Application, metadata: {annotations: {argocd.argoproj.io/sync-wave: 1}}, spec: {project: null, "
      "source: {path: null}}}";
  EXPECT_EQ(findings_on(base).size(), 3U);
  EXPECT_EQ(summary_of(findings_on(base, {}, model::Completeness::base)), "");
}

TEST(Policy, ChangesSeveritiesAndLimitsIgnoring) {
  const std::string option =
      "{kind: Job, metadata: {annotations: {argocd.argoproj.io/sync-options: Newer=true";
  const std::string ignoring = option + ", appset-guard.io/ignore: 'hook, sync-option'}}}";
  EXPECT_FALSE(findings_on(option + "}}}").at(0).blocks);
  EXPECT_TRUE(findings_on(option + "}}}", policy_from("rules: {sync-option: error}")).at(0).blocks);
  EXPECT_TRUE(findings_on(option + "}}}", policy_from("rules: {sync-option: off}")).empty());
  EXPECT_TRUE(findings_on(ignoring).empty());
  EXPECT_THAT(summary_of(findings_on(ignoring, policy_from("unignorable: [sync-option]"))),
              AllOf(testing::HasSubstr("[sync-option]"), testing::HasSubstr("lets no object ignore")));
}

}  // namespace
}  // namespace appset::rules
