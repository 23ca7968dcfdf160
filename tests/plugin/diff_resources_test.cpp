#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/changed_checkout.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

struct DiffResources : ChangedCheckout {
  DiffResources() {
    write("argocd/shop.yaml", application("shop", "path: shop"));
    write("shop/settings.yaml", settings(1));
  }

  static std::string settings(int level) {
    return object("ConfigMap", "settings", fmt::format("data: {{level: '{}'}}", level));
  }

  void write_chart(const std::string& templates) const {
    remove("shop");
    write("shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}");
    write("shop/values.yaml", "level: 1");
    write("shop/templates/all.yaml", templates);
  }
};

TEST_F(DiffResources, LossesComeFirstAndDataIsMarked) {
  write("shop/old.yaml",
        object("PersistentVolumeClaim", "data") +
            object("ServiceAccount", "kept", "", "argocd.argoproj.io/sync-options: Prune=false"));
  commit();
  remove("shop/old.yaml");
  write("shop/settings.yaml", settings(2) + object("ServiceAccount", "new"));
  EXPECT_THAT(diff().out, StartsWith(R"(Losses
  - shop prunes PersistentVolumeClaim shop/data (data)
  = shop leaves ServiceAccount shop/kept running: Prune=false keeps it

Applications
  ~ shop
      - PersistentVolumeClaim shop/data (data) is pruned
      = ServiceAccount shop/kept is left: Prune=false keeps it
      + ServiceAccount shop/new
      ~ ConfigMap shop/settings
          data.level: "1" -> "2"
)"));
}

TEST_F(DiffResources, CommentsLayoutAndOtherFilesChangeNothing) {
  commit();
  write("shop/settings.yaml",
        "# Hello.\n{kind: ConfigMap, apiVersion: v1, data: {level: '1'},\n"
        " metadata: {name: settings, namespace: shop, creationTimestamp: null}}\n");
  write("README.md", "Hello.");
  const auto outcome = diff();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "no Application changes\n");
}

TEST_F(DiffResources, ABuildThatFailedBeforeIsNoNewFault) {
  write_chart(settings(1) + "{{ fail \"not yet\" }}");
  commit();
  write("shop/templates/all.yaml", "# Moved down.\n" + settings(2) + "{{ fail \"not yet\" }}");
  const auto report = diff("json").json();
  EXPECT_EQ(report["verdict"], "differs");
  EXPECT_EQ(report["summary"], "1 Application changed");
  EXPECT_THAT(std::string(report["applications"].item(0)["notes"].item(0).text()),
              StartsWith("it fails to build, as it did before"));
}

TEST_F(DiffResources, TheSameChangeIsShownOnce) {
  write("argocd/shop.yaml",
        set("shops", "{list: {elements: [{name: east}, {name: north}, {name: west}]}}", "shop"));
  commit();
  write("shop/settings.yaml", settings(2));
  EXPECT_EQ(diff().out, R"(ApplicationSet argocd/shops
  ~ east
      the same in 2 more: north and west
      ~ ConfigMap east/settings
          data.level: "1" -> "2"

3 Applications changed
)");
}

TEST_F(DiffResources, ANewNamespaceOrClusterIsALoss) {
  commit();
  write("argocd/shop.yaml", application("shop", "path: shop", "other"));
  EXPECT_THAT(changes(), ElementsAre("shop changed", "shop: ConfigMap/settings pruned",
                                     "shop: ConfigMap/settings created"));

  const auto on = [](const std::string& cluster) {
    return text::replace_all(application("shop", "path: shop"), "in-cluster", cluster);
  };
  write("argocd/shop.yaml", on("east"));
  commit();
  write("argocd/shop.yaml", on("west"));
  EXPECT_THAT(diff().out, HasSubstr("! shop moves to another destination, and its workloads are stranded"));
}

TEST_F(DiffResources, HonoursIgnoreDifferences) {
  write("argocd/shop.yaml",
        application("shop", "path: shop", "shop",
                    "ignoreDifferences: [{kind: ConfigMap, jqPathExpressions: [.data.level]}]"));
  commit();
  write("shop/settings.yaml", settings(2));
  const auto outcome = diff();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("ignoreDifferences hides the change of ConfigMap shop/settings"));
}

TEST_F(DiffResources, ABuildThatStartsToFailPrunesNothing) {
  commit();
  remove("shop");
  EXPECT_THAT(changes(), ElementsAre("shop changed"));
  EXPECT_EQ(diff("json").json()["verdict"], "fails");
}

TEST_F(DiffResources, RandomValuesAreNoChange) {
  const auto random = object("Secret", "login", "stringData: {password: '{{ randAlphaNum 16 }}'}") +
                      object("ConfigMap", "'run-{{ randAlpha 8 | lower }}'") +
                      object("ConfigMap", "settings", "data: {level: '{{ .Values.level }}'}");
  write_chart(random);
  commit();
  write("shop/values.yaml", "level: 1\nunused: true");
  EXPECT_EQ(diff().status, 0);
  write("shop/values.yaml", "level: 2");
  EXPECT_THAT(changes(), ElementsAre("shop changed", "shop: ConfigMap/settings changed"));
}

TEST_F(DiffResources, ASecretsValueIsMaskedWhereverItIsRepeated) {
  write_chart(object("Secret", "login", "stringData: {link: '{{ .Values.link }}'}") +
              object("ConfigMap", "copy", "data: {text: 'see {{ .Values.link }}'}"));
  write("argocd/shop.yaml", application("shop", "path: shop, helm: {valuesObject: {link: HUSH-0001}}"));
  commit();
  write("argocd/shop.yaml", application("shop", "path: shop, helm: {valuesObject: {link: HUSH-0002}}"));
  for (const auto* format : {"text", "json", "markdown", "html"})
    EXPECT_THAT(diff(format).out, AllOf(HasSubstr("login"), Not(HasSubstr("HUSH")))) << format;
}

TEST_F(DiffResources, WhatCannotBeBuiltIsChangedIfAFileInItsReachIs) {
  write_chart(settings(1));
  write("shop/Chart.yaml",
        "{apiVersion: v2, name: shop, version: 1.0.0,"
        " dependencies: [{name: db, version: 1.0.0, repository: 'https://charts.example.com'}]}");
  commit();
  write("shop/values.yaml", "# Hello.\nlevel: 1");
  EXPECT_THAT(changes(), IsEmpty());
  write("shop/values.yaml", "level: 1\ndb: {size: 2}");
  EXPECT_THAT(diff().out,
              AllOf(HasSubstr("~ shop"), HasSubstr("shop/values.yaml"), HasSubstr("Not checked")));
}

TEST_F(DiffResources, ACheckoutThatNoSourceNamesIsNoAllClear) {
  scratch.git({"remote", "set-url", "origin", "https://git.example.com/fork.git"});
  commit();
  write("README.md", "Hello.");
  EXPECT_EQ(diff().status, 0);
  write("shop/settings.yaml", settings(2));
  EXPECT_THAT(changes(), ElementsAre("shop unknown"));
}

TEST_F(DiffResources, FindsAResourceThatAnUntouchedApplicationHas) {
  write("argocd/till.yaml", application("till", "path: till"));
  write("till/account.yaml", object("ServiceAccount", "till"));
  commit();
  write("till/settings.yaml", settings(2));
  const auto findings = diff("json").json()["findings"];
  ASSERT_EQ(findings.items().size(), 1U);
  EXPECT_THAT(std::string(findings.item(0)["message"].text()), HasSubstr("shop"));
}

TEST_F(DiffResources, ALiveApplicationSaysWhatExistsAndAtWhichCommit) {
  commit();
  scratch.git({"tag", "synced"});
  write("shop/settings.yaml", settings(2));
  commit();
  const support::Scratch elsewhere;
  const auto dump = elsewhere.write(
      "dump.yaml",
      text::replace_all(application("shop", "path: shop"), "metadata: {", "metadata: {uid: a, ") + R"(
status:
  sync: {revision: synced}
  resources:
    - {kind: ConfigMap, namespace: shop, name: settings}
    - {kind: Service, namespace: shop, name: gone}
    - {kind: Service, namespace: shop, name: long-gone, requiresPruning: true}
)");
  EXPECT_THAT(
      changes_in(appset({"diff", "--from", dump, "-f", scratch.path() + "/argocd/shop.yaml", "-o", "json"})),
      ElementsAre("shop changed", "shop: Service/gone pruned", "shop: ConfigMap/settings changed"));
}

}  // namespace
}  // namespace appset::plugin
