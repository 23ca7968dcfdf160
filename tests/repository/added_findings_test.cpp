#include "repository/validation/added_findings.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/render.hpp"
#include "tests/support/git.hpp"

namespace appset::repository {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string url = "https://git.example.com/deploy.git";

std::string application(const std::string& name, const std::string& path = "shop") {
  return fmt::format(
      "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {0}}}\n"
      "spec:\n  project: default\n  source: {{repoURL: '{1}', path: {2}}}\n"
      "  destination: {{name: in-cluster, namespace: {0}}}\n",
      name, url, path);
}

std::string in_wave(const std::string& name, const std::string& wave) {
  return fmt::format(
      "---\napiVersion: v1\nkind: ConfigMap\n"
      "metadata: {{name: {}, annotations: {{argocd.argoproj.io/sync-wave: '{}'}}}}\n",
      name, wave);
}

/// A directory that stands for the repository.
struct Version {
  Version() {
    folder.write("argocd/shop.yaml", application("shop"));
    folder.write("shop/all.yaml", in_wave("settings", "1"));
  }

  Expansion expand() const {
    const std::vector paths{folder.path()};
    return expander.expand({files::load_leniently(paths, "argocd"), paths, "argocd"}, Builds::all);
  }

  support::Scratch folder;
  Repositories repositories{{.locations = {{url, folder.path()}}}};
  Charts charts{{}};
  Builder builder{repositories, charts, {.runs_tools = false}};
  Configuration configuration;
  Expander expander{repositories, builder, configuration,
                    [](const auto& set, const auto& world) { return render::render(set, world); }};
};

struct AddedFindings : testing::Test {
  /// "RULE NAME" for each, where the change affects every Application.
  std::vector<std::string> added() const {
    const auto earlier = before.expand();
    const auto later = after.expand();
    std::map<std::string, ApplicationPair> by_name;
    for (const auto& each : earlier.installations.at(0).applications)
      by_name[each.object->name()].before = &each;
    for (const auto& each : later.installations.at(0).applications)
      by_name[each.object->name()].after = &each;
    std::vector<ApplicationPair> pairs;
    pairs.reserve(by_name.size());
    for (const auto& [name, pair] : by_name) pairs.push_back(pair);

    std::vector<std::string> lines;
    for (const auto& finding :
         added_findings({earlier, before.expander}, {later, after.expander}, pairs, policy::Policy()))
      lines.push_back(finding.rule + " " + finding.object.name);
    return lines;
  }

  Version before;
  Version after;
};

TEST_F(AddedFindings, ANewFaultIsAdded) {
  after.folder.write("shop/all.yaml", in_wave("settings", "first"));
  EXPECT_THAT(added(), ElementsAre("sync-wave settings"));
}

TEST_F(AddedFindings, AnOldFaultMayMoveAndItsObjectMayBeRenamed) {
  before.folder.write("shop/all.yaml", in_wave("settings", "first"));
  after.folder.write("shop/all.yaml", in_wave("other", "1") + in_wave("renamed", "first"));
  EXPECT_THAT(added(), IsEmpty());
}

TEST_F(AddedFindings, ACopyOfAnOldFaultIsAdded) {
  before.folder.write("shop/all.yaml", in_wave("settings", "first"));
  after.folder.write("shop/all.yaml", in_wave("settings", "first") + in_wave("copy", "first"));
  EXPECT_THAT(added(), ElementsAre("sync-wave copy"));
}

TEST_F(AddedFindings, AnotherWrongValueIsAdded) {
  before.folder.write("shop/all.yaml", in_wave("settings", "first"));
  after.folder.write("shop/all.yaml", in_wave("settings", "last"));
  EXPECT_THAT(added(), ElementsAre("sync-wave settings"));
}

TEST_F(AddedFindings, OneMoreApplicationOnFaultyTextAddsNothing) {
  for (const auto* each : {&before, &after})
    each->folder.write("shop/all.yaml", in_wave("settings", "first"));
  after.folder.write("argocd/till.yaml", application("till"));
  EXPECT_THAT(added(), IsEmpty());
}

TEST_F(AddedFindings, AFailedBuildIsAddedOnlyWhereItIsNew) {
  before.folder.write("argocd/shop.yaml", application("shop", "gone"));
  after.folder.write("argocd/shop.yaml", application("till", "gone") + application("shop", "gone"));
  EXPECT_THAT(added(), ElementsAre("missing-path till"));
}

}  // namespace
}  // namespace appset::repository
