#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/read.hpp"
#include "model/application_view.hpp"
#include "model/set_view.hpp"

namespace appset::model {
namespace {

using testing::ElementsAre;

std::string sources_of(const std::string& yaml) {
  const auto spec = document::read_yaml(yaml);
  std::string found;
  for (const auto& source : ApplicationView(spec).sources())
    found.append(source.field().dotted()).append("=").append(source.path()).append(";");
  return found;
}

Object set_with(const std::string& generators) {
  return Object(document::read_yaml(
      "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: a}, spec: {generators: " +
      generators + "}}"));
}

TEST(ApplicationView, TakesTheHydratorThenSourcesThenSource) {
  EXPECT_EQ(sources_of("{source: {path: a}, sources: [{path: b}], sourceHydrator: {drySource: {path: c}}}"),
            "spec.sourceHydrator.drySource=c;");
  EXPECT_EQ(sources_of("{source: {path: a}, sources: [{path: b}, {path: c}], sourceHydrator: null}"),
            "spec.sources[0]=b;spec.sources[1]=c;");
  EXPECT_EQ(sources_of("{source: {path: a}, sources: []}"), "spec.source=a;");
  EXPECT_EQ(sources_of("[not, a, spec]"), "spec.source=;");
}

TEST(SetView, ListsTheEntriesThatArgoCdReads) {
  const auto set = set_with(
      "[{matrix: {generators: [{list: {}}, {merge: {Generators: [{Clusters: {}}, "
      "{matrix: {generators: [{git: {}}]}}]}}]}}, {Plugin: {}}]");
  std::vector<std::string> paths;
  for (const auto& entry : SetView(set).generator_entries())
    paths.push_back(entry.path.dotted().substr(std::string_view("spec.").size()) +
                    (entry.interpolated ? "*" : ""));
  EXPECT_THAT(paths, ElementsAre("generators[0]", "generators[0].matrix.generators[0]",
                                 "generators[0].matrix.generators[1]*",
                                 "generators[0].matrix.generators[1].merge.generators[0]*",
                                 "generators[0].matrix.generators[1].merge.generators[1]*", "generators[1]"));
  EXPECT_TRUE(SetView(set).reads_clusters());
  EXPECT_FALSE(SetView(set).uses_generator("git"));
  EXPECT_FALSE(SetView(set).uses_generator("plugin"));
}

}  // namespace
}  // namespace appset::model
