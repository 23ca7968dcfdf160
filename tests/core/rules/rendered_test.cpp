#include "model/world.hpp"
#include "rules/engine/judge.hpp"
#include "tests/core/rules/cases.hpp"
#include "tests/support/objects.hpp"

namespace appset::rules {
namespace {

using support::cluster_secret;

const std::string two_rows = "{list: {elements: [{env: dev}, {env: prod}]}}";
const std::string git =
    "{git: {repoURL: 'https://git.example.com/a', revision: main, directories: [{path: 'apps/*'}]}}";
const std::string pulls = "{pullRequest: {github: {owner: a, repo: b}}}";

std::string set(bool go_template, const std::string& generator, const std::string& name,
                const std::string& spec = "", const std::string& rest = "") {
  return "---\n{kind: ApplicationSet, spec: {goTemplate: " + std::string(go_template ? "true" : "false") +
         ", generators: [" + generator + "], template: {metadata: {name: '" + name + "'}, spec: {" + spec +
         "}}, " + rest + "}}\n";
}

std::string helm_values(const std::string& values) {
  return "source: {helm: {values: '" + values + "'}}";
}

TEST(Templates, GiveOneFindingForOneCause) {
  expect_findings({
      {set(false, two_rows, "a-{{evn}}"),
       "error[template-parameter] spec.template.metadata.name*2 Applications*did you mean \"env\""},
      {set(false, two_rows, "a-{{.env}}"), "error[template-parameter]*goTemplate: true"},
      {set(true, two_rows, "a-{{env}}"), "error[template-syntax]*{{ .env }}"},
      {set(true, two_rows, "a-{{.env}}", helm_values("{{ .zone }}")),
       "warning[template-parameter]*<no value>"},
      {set(true, two_rows, "a-{{.env}}", helm_values("{{ .zone }}"), "goTemplateOptions: [missingkey=error]"),
       "error[template-parameter]*a row gives no \"zone\", so Argo CD fails"},
      {set(true, two_rows, "a-{{.env}}", "syncPolicy: {syncOptions: [Validate=no]}"),
       R"(sync-option] spec.template.spec.syncPolicy.syncOptions[0]*2 Applications: "a-dev" and "a-prod")"},
      {set(true, two_rows, "a-{{.env}}", "source: {path: '{{ if eq .env \"dev\" }}a{{ end }}'}"),
       "error[source]*1 Application: \"a-prod\""},
  });
}

TEST(Templates, AreToldTheWholeParameterThatLacksItsDot) {
  expect_findings({{set(true, "{clusters: {}}", "a-{{ metadata.labels.k8s_Env | lower }}"),
                    "error[template-syntax]*{{ .metadata.labels.k8s_Env }}"}});
}

TEST(Templates, ThatDoNotParseAreExplainedInPlainWords) {
  for (const auto* generator : {"{list: {elements: [{env: dev}]}}", "{plugin: {configMapRef: {name: a}}}"}) {
    expect_findings({
        {set(true, generator, "a-{{.env}"), "missing a closing brace (Go says: bad character U+007D"},
        {set(true, generator, "a-{{ .env }"), "missing a closing brace*end it with }}"},
        {set(true, generator, "a-{{ .env"), "this {{ is never closed"},
        {set(true, generator, "a-{{ if .env }}"), "add {{ end }}"},
        {set(true, generator, "a-{{ .my-env }}"), "cannot hold a dash*through index"},
        {set(true, generator, "a-{{ .my/env }}"), "cannot hold a slash*through index"},
        {set(true, generator, "a-{{ .env[0] }}"), "no brackets*through index"},
        {set(true, generator, "a-{{ end }}"), "the template does not parse: unexpected {{end}}"},
    });
  }
}

TEST(Templates, AreToldHowToConvertWhatGoWillNot) {
  const std::string numbers = "{list: {elements: [{count: 3}]}}";
  expect_findings({
      {set(true, numbers, "a-{{ eq .count 3 }}"), "convert it with int"},
      {set(true, numbers, R"(a-{{ trunc .count "abcd" }})"), "convert it with int"},
      {cluster_secret("north") + set(true, "{clusters: {}}", R"(a-{{ hasKey .metadata.labels "env" }})"),
       "use index"},
  });
}

TEST(Templates, AreToldOfTheDotWhenAParameterIsCalledLikeAFunction) {
  expect_findings({{set(true, "{list: {elements: [{values: {env: dev}}]}}", "a-{{ values.env }}"),
                    "error[generation-failure]*start it with one"}});
}

TEST(Templates, AreJudgedWhenPartOfARowIsUnknown) {
  const auto north = cluster_secret("north");
  const std::string clusters = "{clusters: {values: {at: '{{ now }}'}}}";
  EXPECT_THAT(summary_of(findings_on(north + set(true, clusters, "a"))),
              testing::HasSubstr("use a parameter in which the rows differ"));
  EXPECT_THAT(summary_of(findings_on(north + set(true, clusters, "a-{{ .nme }}"))),
              testing::HasSubstr("did you mean \"name\""));
  EXPECT_THAT(summary_of(findings_on(set(true, two_rows, R"(a-{{ $_ := set . "self" . }}{{ .zone }})"))),
              testing::HasSubstr("error[template-parameter]"));
}

TEST(Templates, MayHoldBracesForALaterEngine) {
  expect_findings({
      {set(false, two_rows, "a-{{env}}",
           helm_values("{{ .Values.env }} {{ $labels.env }} {{instance}} {{ .env }}")),
       ""},
      {set(false, two_rows, "a-{{env}}", helm_values("{{ values.size }}")), "warning[template-parameter]"},
      {set(true, two_rows, "a-{{.env}}", helm_values("{{`{{ .Release.Name }}`}}")), ""},
  });
}

TEST(Templates, AreCheckedWhenTheGeneratorIsUnknown) {
  expect_findings({
      {set(true, git, "{{ .path.basename }}"), ""},
      {set(true, git, "{{ .path.basenam }}"), "error[template-parameter]*did you mean \"path.basename\""},
      {set(true, git, "{{ .other | default .path.basename }}"), ""},
      {set(true, git, "{{ .path.basename }}", "source: {path: '{{ .path }}'}"),
       "error[printed-map]*.path.path"},
      {set(false, git, "{{path[1]}}"), ""},
      {set(false, "{list: {elements: []}}", "{{later}}"), ""},
      {set(false, pulls, "pr-{{numbr}}"), "did you mean \"number\""},
      {set(true, pulls, "PR-{{ .number }}"), "error[invalid-name]"},
      {set(true, pulls, "pr-{{ if .number }}"), "error[template-syntax]"},
      {set(true, "{clusters: {}}", "a-{{ .metadata.labels.anything }}"), ""},
      {set(true, "{plugin: {configMapRef: {name: a}}}", "a-{{ .anything }}"), ""},
  });
}

TEST(Admission, BlocksOnlyWhatTheObjectAloneProves) {
  const auto blocks = [](const std::string& objects) {
    const auto findings = findings_on(objects);
    EXPECT_EQ(findings.size(), 1U) << summary_of(findings);
    EXPECT_EQ(findings.at(0).severity, Severity::error) << summary_of(findings);
    return findings.at(0).blocks;
  };
  EXPECT_TRUE(blocks(set(true, two_rows, "same")));
  EXPECT_FALSE(blocks(cluster_secret("north") + set(true, "{clusters: {}}", "same")));
  EXPECT_FALSE(
      blocks(cluster_secret("north", "env: A") +
             set(true, "{clusters: {selector: {matchLabels: {env: A}}}}", "{{ .metadata.labels.env }}")));
  EXPECT_TRUE(blocks(cluster_secret("north") +
                     set(true, "{clusters: {}}", "{{ .name }}", "destination: {name: north}")));
  EXPECT_FALSE(blocks(set(true, two_rows, "{{ .env | newerFunction }}")));
  EXPECT_TRUE(blocks(set(true, two_rows, "{{ env }}")));
}

TEST(Projects, AreReadAsArgoCdReadsThem) {
  const auto under = [](const std::string& project, const std::string& application,
                        const std::string& others = "") {
    return others + "---\n{kind: AppProject, spec: {" + project + "}}\n---\n{kind: Application, spec: {" +
           application + "}}";
  };
  const std::string scoped_repository =
      "---\n{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: repository}}, "
      "stringData: {project: default, url: 'https://git.example.com/deploy'}}\n";
  const std::string global =
      "---\n{kind: AppProject, metadata: {name: all}}\n---\n"
      "{kind: ConfigMap, metadata: {name: argocd-cm}, data: {globalProjects: '[{projectName: all, "
      "labelSelector: {}}]'}}\n";
  expect_findings({
      {under("sourceRepos: ['HTTPS://git.example.com/*']", ""), ""},
      {under("sourceRepos: ['https://git.example.com/*']",
             "source: {repoURL: 'https://git.example.com/a/b'}"),
       "error[project-forbids] spec.source.repoURL"},
      {under("sourceRepos: ['ssh://git@example.com/a']", "source: {repoURL: 'git@example.com:a.git'}"), ""},
      {under("sourceRepos: ['!https://other.example.com/**']", ""), ""},
      {under("sourceRepos: []", "", scoped_repository), ""},
      {under("sourceRepos: []", "", global), ""},
      {under("destinations: [{server: '*', namespace: '*'}, {server: '*', namespace: '!shop'}]", ""),
       "spec.destination.namespace"},
      {under("destinations: [{server: 'https://north.example.com', namespace: '*'}]",
             "destination: {server: null, name: north}"),
       ""},
      {under("destinations: [{server: 'https://south.example.com', namespace: '*'}]",
             "destination: {server: null, name: north}", cluster_secret("north")),
       "spec.destination.name"},
      {under("permitOnlyProjectScopedClusters: true", "", cluster_secret("north")), "not scoped"},
  });
}

TEST(Names, ClashWithWhatTheSetDoesNotOwn) {
  const auto existing = [](const std::string& owners) {
    return "{kind: Application, metadata: {name: a-dev, ownerReferences: [" + owners + "]}}\n";
  };
  const auto ours = set(true, two_rows, "a-{{ .env }}");
  expect_findings({
      {existing("") + ours, "warning[name-clash]*adopts"},
      {existing("{kind: ApplicationSet, name: other, controller: true}") + ours,
       "error[name-clash]*\"other\""},
      {existing("{kind: ApplicationSet, name: shop, controller: true}") + ours, ""},
  });
}

TEST(Names, OnlyWarnWhenTheyClashBetweenFiles) {
  const auto in_file = [](const std::string& name) {
    auto root = completed(set(true, two_rows, "a-{{ .env }}")).back()->root();
    root.edit("metadata").set("name", name);
    return std::make_shared<const model::Object>(document::Document{root}, "argocd",
                                                 std::make_shared<document::Source>(name + ".yaml", ""));
  };
  const std::vector<model::ObjectPtr> sets = {in_file("a"), in_file("b")};
  const auto world = model::World::from_files(sets);
  EXPECT_EQ(summary_of(judge(*sets[0], {world, policy::Policy()}).findings), "");
  EXPECT_THAT(summary_of(judge(*sets[1], {world, policy::Policy()}).findings),
              testing::StartsWith("warning[name-clash]"));
}

TEST(Unknown, IsSaidAndIsNeverTakenForEmpty) {
  const auto objects =
      completed(set(true, "{clusters: {selector: {matchLabels: {env: prod}}}}", "{{ .name }}"));
  const auto verdict = judge(*objects[0], {model::World(), policy::Policy()});
  EXPECT_EQ(summary_of(verdict.findings), "");
  EXPECT_THAT(verdict.unchecked, testing::ElementsAre(testing::HasSubstr("spec.generators[0].clusters")));
  expect_findings({{cluster_secret("north") +
                        set(true, "{clusters: {selector: {matchLabels: {env: prod}}}}", "{{ .name }}"),
                    "warning[no-match]"}});
}

TEST(Merges, ReportUnmatchedOverridesOnce) {
  const auto overriding = [](const std::string& elements) {
    return cluster_secret("north") +
           set(true,
               "{merge: {mergeKeys: [name], generators: [{clusters: {}}, {list: {elements: [" + elements +
                   "]}}]}}",
               "{{ .name }}");
  };
  expect_findings({
      {overriding("{name: north}"), ""},
      {overriding("{name: north}, {name: east}, {name: west}"), "note[merge-key]*like 1 row after it"},
      {overriding("{name: nroth}"), "warning[merge-key]"},
  });
}

TEST(Steps, MustSelectEachApplicationOnce) {
  const auto stepped = [](const std::string& steps) {
    return "{kind: ApplicationSet, spec: {template: {metadata: {labels: {env: '{{ .env }}'}}}, strategy: "
           "{type: RollingSync, rollingSync: {steps: [" +
           steps + "]}}}}";
  };
  const auto step = [](const std::string& values, const std::string& key = "env") {
    return "{matchExpressions: [{key: " + key + ", operator: In, values: [" + values + "]}]},";
  };
  expect_findings({
      {stepped(step("dev") + "{}"), ""},
      {stepped(step("dev")), "no step selects*\"shop-prod\""},
      {stepped(step("dev") + step("dev, prod")), "steps[1].matchExpressions[0]*earlier step"},
      {stepped(step("dev") + step("qa") + step("prod")), "step 2 selects no Application"},
      {stepped(step("dev", "stage")), "sets no label \"stage\""},
  });
}

}  // namespace
}  // namespace appset::rules
