// Applications that come of something that cannot be built.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/plugin/changed_checkout.hpp"

namespace appset::plugin {
namespace {

using testing::HasSubstr;

struct DiffHidden : ChangedCheckout {
  DiffHidden() { write("shop/settings.yaml", object("ConfigMap", "settings")); }

  void write_root(const std::string& source) const {
    write("root.yaml",
          fmt::format("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: root}}\n"
                      "spec: {{project: default, destination: {{name: in-cluster}}, source: {{{}}}}}\n",
                      source));
  }

  /// The exit status for a change of the manifests, once a change of the README has proved quiet.
  int status_of_change() const {
    commit();
    write("README.md", "Hello.");
    EXPECT_EQ(diff().status, 0);
    write("shop/settings.yaml", object("ConfigMap", "settings", "data: {level: '2'}"));
    return diff().status;
  }

  static std::string values(const std::string& repository = url) {
    return fmt::format("{{defaults: {{repoURL: '{}'}}, applications: [shop]}}", repository);
  }

  const std::string chart = "repoURL: 'https://charts.example.com', chart: apps, targetRevision: 1.0.0";
};

TEST_F(DiffHidden, BehindARemoteChartOfAKustomization) {
  write("root/kustomization.yaml",
        "helmCharts: [{name: apps, version: 1.0.0, repo: 'https://charts.example.com', valuesFile: "
        "values.yaml}]");
  write("root/values.yaml", values());
  EXPECT_EQ(status_of_change(), 1);
  EXPECT_THAT(diff().out, HasSubstr("shop/settings.yaml\n\nno Application changes in what was checked"));
}

TEST_F(DiffHidden, BehindARemoteDependency) {
  write("root/Chart.yaml",
        "{apiVersion: v2, name: root, version: 1.0.0,"
        " dependencies: [{name: apps, version: 1.0.0, repository: 'https://charts.example.com'}]}");
  write("root/values.yaml", "apps: " + values());
  EXPECT_EQ(status_of_change(), 1);
}

TEST_F(DiffHidden, BehindTheRemoteChartOfAParent) {
  write_root(chart + ", helm: {valuesObject: " + values() + "}");
  EXPECT_EQ(status_of_change(), 1);
}

TEST_F(DiffHidden, BehindJsonnet) {
  write_root(fmt::format("repoURL: '{}', path: apps", url));
  write("apps/all.jsonnet", fmt::format("[app(name) {{ repoURL: '{}' }} for name in ['shop']]", url));
  EXPECT_EQ(status_of_change(), 1);
}

TEST_F(DiffHidden, ThoseOfAnotherRepositoryReadNothingHere) {
  write_root(chart + ", helm: {valuesObject: " + values("https://git.example.com/other.git") + "}");
  EXPECT_EQ(status_of_change(), 0);
}

}  // namespace
}  // namespace appset::plugin
