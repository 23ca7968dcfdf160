#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/run.hpp"
#include "tests/support/git.hpp"
#include "tests/support/objects.hpp"

namespace appset::plugin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string set_with(const std::string& generators, const std::string& name = "shop") {
  return "---\napiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: " + name +
         "}\nspec:\n  goTemplate: true\n  generators: [" + generators + R"(]
  template:
    metadata: {name: '{{ .app }}'}
    spec:
      project: default
      source: {repoURL: 'https://git.example.com/deploy', path: 'apps/{{ .app }}'}
      destination: {name: edge, namespace: web}
)";
}

const std::string two_apps = "{list: {elements: [{app: cart}, {app: pay}]}}";

class RenderCommand : public testing::Test {
 protected:
  Outcome render(const std::string& yaml, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {"render", "-f", folder.write("set.yaml", yaml)});
    return appset(std::move(arguments));
  }

  support::GitScratch folder;
};

TEST_F(RenderCommand, DoesNotSpellOutARowThatATemplateMadeHuge) {
  const std::string doubling =
      R"({{ $d := dict }}{{ range until 40 }}{{ $d = dict "a" $d "b" $d }}{{ end }})";
  const auto outcome = render(set_with(two_apps) + "  templatePatch: '" + doubling +
                              R"({{ $_ := set . "d" $d }}{{ fail "no" }}')");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("2 rows fail"));
}

TEST_F(RenderCommand, PrintsEachFormat) {
  const auto set = set_with(two_apps);
  const auto items = render(set, {"-o", "json"}).json()["items"];
  EXPECT_EQ(items.item(1)["spec"]["source"]["path"], "apps/pay");
  EXPECT_EQ(support::objects_in(render(set).out).at(1)->root(), items.item(1));
  EXPECT_EQ(render(set, {"-o", "name"}).out, "cart\npay\n");
  EXPECT_THAT(render(set, {"-o", "table"}).out,
              testing::ContainsRegex("pay +shop +default +edge +web +apps/pay +<none>"));
}

TEST_F(RenderCommand, ShowsParameters) {
  const auto set = set_with(two_apps);
  EXPECT_THAT(render(set, {"--show-params"}).out,
              HasSubstr("# generator: spec.generators[0].list\n# parameters:\n#   app: pay\napiVersion"));
  EXPECT_EQ(
      render(set, {"--show-params", "-o", "json"}).json()["sets"].item(0)["applications"].item(0),
      document::read_yaml("{name: cart, generator: 'spec.generators[0].list', parameters: {app: cart}}"));
}

TEST_F(RenderCommand, TakesOneSetByName) {
  const auto sets = set_with(two_apps) + set_with("{matrix: {}}", "broken");
  EXPECT_EQ(render(sets).status, 1);
  EXPECT_EQ(render(sets, {"shop"}).status, 0);
  const auto misspelt = render(sets, {"shpo"});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean \"shop\"?"));
}

TEST_F(RenderCommand, PointsIntoABlockScalar) {
  const auto outcome =
      render(set_with(two_apps) + "  templatePatch: |\n    spec:\n      project: {{ tpl .app }}\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("set.yaml:16:19"), HasSubstr("2 rows fail")));
}

TEST_F(RenderCommand, PrintsWhatIsKnownAndSaysWhatIsNot) {
  const auto outcome = render(set_with(two_apps + ", {pullRequest: {}}"), {"-o", "json"});
  EXPECT_EQ(outcome.status, 3);
  const auto json = outcome.json();
  EXPECT_EQ(json["items"].items().size(), 2U);
  EXPECT_EQ(json["sets"].item(0)["outcome"], "partlyUnknown");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("spec.generators[1].pullRequest"), HasSubstr("--params")));
}

TEST_F(RenderCommand, TakesBackItsOwnTemplateOfRows) {
  const auto set = set_with(
      "{matrix: {generators: [{list: {elements: [{team: a}, {team: b}]}},"
      " {plugin: {configMapRef: {name: apps}, input: {parameters: {of: '{{ .team }}'}}}}]}}");
  auto rows = render(set, {"--params-template"}).out;
  const auto with_rows = [&] {
    return render(set, {"-o", "name", "--params", folder.write("rows.yaml", rows)});
  };
  EXPECT_EQ(with_rows().status, 3);

  const std::string example = "# - {key: value}";
  rows.replace(rows.find(example), example.size(), "- {app: cart}");
  EXPECT_EQ(with_rows().status, 3);
  rows.replace(rows.find(example), example.size(), "- {app: pay}");
  EXPECT_EQ(with_rows().status, 0);
  EXPECT_EQ(with_rows().out, "cart\npay\n");
}

TEST_F(RenderCommand, ListsGeneratorsBehindAnUnknownOneInTheTemplate) {
  EXPECT_THAT(render(set_with("{matrix: {generators: [{scmProvider: {}}, {pullRequest: {}}]}}"),
                     {"--params-template"})
                  .out,
              AllOf(HasSubstr("generators[0].scmProvider"), HasSubstr("generators[1].pullRequest")));
}

TEST_F(RenderCommand, FindsTheCheckoutOfItsFiles) {
  const auto set = set_with(
      "{git: {repoURL: 'https://git.example.com/deploy', revision: main, files: [{path: '*/*.json'}]}}");
  folder.write("apps/cart.json", "{app: cart}");
  folder.write("apps/old/pay.json", "{app: pay}");
  EXPECT_EQ(render(set).status, 3);
  folder.git({"remote", "add", "origin", "git@git.example.com:deploy.git"});
  EXPECT_EQ(render(set, {"-o", "name"}).out, "cart\npay\n");
  EXPECT_EQ(render(set, {"-o", "name", "--git-file-globbing", "new"}).out, "cart\n");

  std::filesystem::create_symlink("apps/old", folder.path() + "/link");
  EXPECT_EQ(render(set).status, 0);
  EXPECT_EQ(render(set, {"--git-file-globbing", "new"}).status, 3);
}

TEST_F(RenderCommand, RefusesBadFlags) {
  const auto rows = folder.write("rows.yaml", "kind: GeneratorRows\napiVersion: appset-guard.io/v9\n");
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"--repo", folder.path()}, "URL=DIR"},
      {{"--repo", "*=" + folder.path() + "/none"}, "not a directory"},
      {{"--budget", "0"}, "from 1 to"},
      {{"--params", rows}, "rows.yaml:2:13"},
  };
  for (const auto& [arguments, message] : cases) {
    const auto outcome = render(set_with(two_apps), arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(RenderCommand, ShowsNoCredentials) {
  const auto outcome = render(set_with("{clusters: {}}") + R"(---
apiVersion: v1
kind: Secret
metadata:
  name: edge
  labels: {argocd.argoproj.io/secret-type: cluster}
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"config": "hunter2"}}'
stringData: {name: edge, server: 'https://edge', config: '{"bearerToken": "hunter2"}'}
)",
                              {"--show-params"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("last-applied-configuration"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace appset::plugin
