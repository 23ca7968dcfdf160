#include "tests/core/rules/cases.hpp"

namespace appset::rules {
namespace {

std::string config_map(const std::string& name, const std::string& data,
                       const std::string& version = "none") {
  return "---\n{kind: ConfigMap, metadata: {name: " + name +
         ", labels: {app.kubernetes.io/version: " + version + "}}, data: {" + data + "}}\n";
}

std::string rbac(const std::string& line) {
  return config_map("argocd-rbac-cm", "policy.csv: '" + line + "'");
}

std::string role(const std::string& fields) {
  return "{kind: AppProject, metadata: {name: shop}, spec: {roles: [{name: dev, " + fields + "}]}}";
}

std::string repository(const std::string& entries) {
  return "{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: repository}}, stringData: {" +
         entries + "}}";
}

TEST(Access, EachLineOfThePolicyMustLoadAndGrant) {
  expect_findings({
      {rbac("p, role:dev, applications, get, allow"), "error[rbac-policy]*whole policy"},
      {rbac("g, CN=dev,OU=teams, role:admin"), "error[rbac-policy]"},
      {rbac("g, \"CN=dev,OU=teams\", role:admin"), ""},
      {rbac("g, dev, role:Admin"), "warning[rbac-policy]*\"role:admin\""},
      {rbac("p, dev, application, get, */*, allow"), "\"applications\""},
      {rbac("p, dev, applications, list, */*, allow"), "\"list\" is not an action"},
      {rbac("p, dev, applications, get, */*, allow # why"), "is neither allow nor deny"},
      {rbac("p, dev, *, action/apps/*, *, deny"), ""},
      {config_map("argocd-rbac-cm", "policy.default: 'role:none'"), ""},
      {config_map("argocd-rbac-cm", "policy.default: 'role:read-only'"), "\"role:readonly\""},
  });
}

TEST(Access, AProjectIsCheckedAsItsApiWould) {
  expect_findings({
      {role("policies: ['p, proj:bank:dev, applications, get, shop/*, allow']"), "\"proj:shop:dev\""},
      {role("policies: ['p, proj:shop:dev, applications, get, bank/*, allow']"), "not in this project"},
      {role("policies: ['p, proj:shop:dev, projects, get, shop/*, allow']"), "not a resource of a project"},
      {role("policies: ['g, team, proj:shop:dev']"), "not a rule"},
      {role("policies: ['p, proj:shop:dev, applications, get, shop/web-?, allow']"), "not a plain name"},
      {role("policies: ['p, proj:shop:dev, applications, get, shop/team/web-*, allow']"), ""},
      {role("groups: ['a,b']"), "[project-role]*double quotes"},
      {role("groups: ['\"a,b\"', 'Shop Team']"), ""},
      {role("groups: [a, a]"), "note[project-entry]*twice"},
      {"{kind: AppProject, spec: {destinationServiceAccounts: [{server: '*', defaultServiceAccount: "
       "'a/b'}]}}",
       "cannot name a service account"},
  });
}

TEST(Access, AWindowsScheduleIsReadAsItsCronLibraryWould) {
  const auto window = [](const std::string& schedule) {
    return "{kind: AppProject, spec: {syncWindows: [{kind: deny, duration: 1h, applications: ['*'], "
           "schedule: '" +
           schedule + "'}]}}";
  };
  expect_findings({
      {window("*/15 0,22-23 ? JAN-mar Mon-FRI"), ""},
      {window("CRON_TZ=Europe/Berlin 0 8/2 1 12 0"), ""},
      {window("0 0 * * 6-7"), "the weekday*from 0 to 6"},
      {window("0 22-6 * * *"), "the hour*rising ranges"},
      {window("*/0 0 * * *"), "the minute"},
      {window("0 0 L * *"), "the day"},
  });
}

TEST(Settings, AControllersPolicyOverrulesEveryValueOfASets) {
  const auto under = [](const std::string& controllers, const std::string& own) {
    return config_map("argocd-cmd-params-cm", "applicationsetcontroller.policy: " + controllers) +
           "---\n{kind: ApplicationSet, spec: {syncPolicy: {applicationsSync: " + own + "}}}";
  };
  expect_findings({
      {under("create-only", "sync"), "[applications-sync]*sync is ignored"},
      {under("sync", "create-delete"), "[applications-sync]*create-delete is ignored"},
      {under("sync", "sync"), ""},
  });
}

TEST(Access, ARepositorySecretMustBeReadable) {
  expect_findings({
      {repository("url: a, sshPrivatekey: b"), "[repository-secret]*\"sshPrivateKey\""},
      {repository("url: a, insecure: 'yes'"), "not true or false"},
      {repository("url: a, githubAppID: '<id>'"), ""},
      {repository("name: a"), "has no url"},
      {repository("url: a, tlsClientCertData: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0t"),
       "[tls-data]*once too often"},
  });
}

TEST(Settings, AKeyMustBeOneThatIsRead) {
  expect_findings({
      {config_map("argocd-cm", "timeout.reconcilation: 1m"), "\"timeout.reconciliation\""},
      {config_map("argocd-cmd-params-cm", "exec.enabled: 'true'"), "move it to argocd-cm"},
      {config_map("argocd-cm", "repositories: '[{url: a}]'"), "no longer reads"},
      {config_map("argocd-cm", "repositories: '[{url: a}]'", "v2.14.3"), ""},
      {config_map("argocd-cm", "accounts.ci: apiKey, our.own.key: a"), ""},
  });
}

TEST(NeedsNewerVersion, WhatIsNewerThanTheInstallationSaysWhatHappensInstead) {
  const auto on = [](const std::string& version, const std::string& object) {
    return config_map("argocd-cm", "", version) + "---\n" + object;
  };
  const std::string option = "{kind: Application, spec: {syncPolicy: {syncOptions: [Delete=false]}}}";
  const std::string hook = "{kind: Job, metadata: {annotations: {argocd.argoproj.io/hook: PreDelete}}}";
  const std::string project =
      "{kind: AppProject, spec: {clusterResourceWhitelist: [{group: '', kind: Namespace, name: a}]}}";
  const auto annotated = [](const std::string& annotation) {
    return "{kind: Job, metadata: {annotations: {" + annotation + "}}}";
  };
  expect_findings({
      {on("v3.0.1", "{kind: Application, spec: {syncPolicy: {automated: {enabled: false}}}}"),
       "[needs-newer-version]*3.0.1 ignores enabled, so automated syncing*upgrade to Argo CD 3.1"},
      {on("v3.0.1", "{kind: Application, spec: {syncPolicy: {automated: {enabled: true}}}}"), ""},
      {on("v3.3.14", option), "deleted with it all the same"},
      {on("v3.4.0", option), ""},
      {on("v3.2.0", hook), "the hook never runs"},
      {on("v3.2.0", project), "permits the whole kind"},
      {on("v3.3.0", project), ""},
      {on("v2.13.9", annotated("argocd.argoproj.io/sync-options: Prune=confirm")), "pruned without asking"},
      {on("v2.14.0", annotated("argocd.argoproj.io/sync-options: Prune=confirm")), ""},
      {on("v3.2.0", annotated("helm.sh/hook: pre-delete")), "the hook never runs"},
      {on("v3.3.2", annotated("argocd.argoproj.io/hook: 'PostSync,PostDelete'")),
       "ignores PostDelete in a list"},
      {on("'3.3'", annotated("argocd.argoproj.io/hook: 'PostSync,PostDelete'")),
       "note[needs-newer-version]*before 3.3.3"},
      {on("v3.2.0", "{kind: Application, metadata: {finalizers: [pre-delete-finalizer.argocd.argoproj.io]}}"),
       "deletion never ends"},
      {config_map("argocd-cm", "commit.author.name: a", "v3.3.0"), "does not read commit.author.name yet"},
  });
}

TEST(NeedsNewerVersion, TheKeysOfTheNextVersionAndOfTheAgentAreKnown) {
  expect_findings({
      {"{kind: Application, spec: {source: {repoURL: 'https://git.example.com/a.git', path: a, directory: "
       "{disableExtensionFilter: true}}}}",
       ""},
      {config_map("argocd-cm", "ui.loginButtonText: a, dex.auth.connectorId: b"), ""},
  });
  for (const std::string key : {"refresh-timestamp", "hydrate-timestamp", "source-uid", "principal-uid",
                                "source-uid-mismatch-policy", "adoption-policy", "namespace-remapped"})
    expect_findings(
        {{"{kind: Application, metadata: {annotations: {argocd.argoproj.io/" + key + ": a}}}", ""}});
}

}  // namespace
}  // namespace appset::rules
