#include <cstdlib>
#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "files/io.hpp"
#include "repository/build/build_cache.hpp"
#include "repository/build/builder.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/scratch.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using manifests::Problem;
using testing::ElementsAre;
using testing::HasSubstr;

/// A script stands for helm, to count its runs and to make it misbehave.
class ABuild : public testing::Test {
 protected:
  ABuild() {
    folder.write("repository/chart/Chart.yaml", "name: chart");
    setenv("PATH", fmt::format("{}/bin:{}", folder.path(), path_before).c_str(), 1);
  }
  void TearDown() override { setenv("PATH", path_before.c_str(), 1); }

  void install_helm(const std::string& template_command, const std::string& version = "v4.2.0") const {
    const auto script = fmt::format("#!/bin/sh\n[ $1 = version ] && exec echo {}\nprintf x >> {}/runs\n{}\n",
                                    version, folder.path(), template_command);
    fs::permissions(folder.write("bin/helm", script), fs::perms::owner_all);
  }

  std::size_t runs() const { return files::read_bytes(folder.path() + "/runs").size(); }

  template <typename Use>
  auto with_builder(const Use& use) {
    Repositories repositories(
        {.locations = {{"https://git.example.com/a.git", folder.path() + "/repository"}}});
    Charts charts({});
    Builder builder(repositories, charts, settings);
    return use(builder);
  }

  manifests::Result build() {
    return with_builder([&](Builder& builder) { return builder.build(*application, argo); });
  }

  support::Scratch folder;
  std::string path_before = std::getenv("PATH");
  Builder::Settings settings{.cache = folder.path() + "/cache"};
  model::Installation argo{.ns = "argocd"};
  model::ObjectPtr application = support::object_in(
      "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, "
      "spec: {source: {repoURL: 'https://git.example.com/a.git', path: chart}}}");
};

TEST_F(ABuild, RunsOnceWhenManyThreadsAskForIt) {
  install_helm("sleep 0.1; echo kind: A");
  with_builder([&](Builder& builder) {
    std::vector<std::future<manifests::Result>> results(8);
    for (auto& result : results)
      result = std::async(std::launch::async, [&] { return builder.build(*application, argo); });
    for (auto& result : results) EXPECT_EQ(result.get().resources.size(), 1U);
  });
  EXPECT_EQ(runs(), 1U);
}

TEST_F(ABuild, RunsAgainOnlyForAnotherInputOrTool) {
  install_helm("echo kind: A");
  build();
  folder.write("repository/unrelated.yaml", "");
  EXPECT_EQ(build().resources.at(0).object->kind(), "A");
  EXPECT_EQ(runs(), 1U);
  folder.write("repository/chart/values.yaml", "");
  build();
  EXPECT_EQ(runs(), 2U);
  settings.kube_version = "1.30";
  build();
  EXPECT_EQ(runs(), 3U);
  install_helm("echo kind: B", "v4.2.1");
  EXPECT_EQ(build().resources.at(0).object->kind(), "B");
}

TEST_F(ABuild, RunsAgainIfItsEntryIsDamaged) {
  install_helm("echo kind: A");
  build();
  for (const auto& entry : fs::recursive_directory_iterator(settings.cache)) {
    if (entry.is_regular_file()) fs::resize_file(entry, 30);
  }
  EXPECT_EQ(build().resources.size(), 1U);
  EXPECT_EQ(runs(), 2U);
}

TEST_F(ABuild, CanBypassTheCacheAndLeaveItAsItIs) {
  install_helm("echo kind: A$$");
  const auto first = build().resources.at(0).object->kind();
  const auto again = with_builder([&](Builder& builder) { return builder.rebuild(*application, argo); });
  EXPECT_NE(again.resources.at(0).object->kind(), first);
  EXPECT_EQ(build().resources.at(0).object->kind(), first);
}

TEST_F(ABuild, IsUnknownAndNotCachedIfItTakesTooLong) {
  install_helm("sleep 100");
  settings.timeout = std::chrono::milliseconds(200);
  const auto problem = build().problems.at(0);
  EXPECT_EQ(problem.kind, Problem::Kind::limit);
  EXPECT_EQ(problem.message, "helm did not finish in 0.2 seconds");
  install_helm("echo kind: A");
  settings.timeout = std::chrono::minutes(1);
  EXPECT_EQ(build().outcome(), manifests::Outcome::rendered);
}

TEST_F(ABuild, IsUnknownIfItsToolIsKilledOrNeverStopsPrinting) {
  for (const auto* command : {"kill -9 $$", "cat /dev/zero"}) {
    install_helm(command);
    EXPECT_EQ(build().problems.at(0).kind, Problem::Kind::limit) << command;
  }
}

TEST_F(ABuild, NotesAToolOfAnotherMajorVersionThanArgoCdShips) {
  install_helm("", "v3.19.4+g7cfb6e4");
  std::vector<std::string> notes;
  settings.print_note = [&](std::string_view note) { notes.emplace_back(note); };
  build();
  argo.version = model::parse_version("3.4", "the test").value();
  build();
  EXPECT_THAT(notes, ElementsAre(HasSubstr("Helm 3, but Argo CD ships version 4")));
}

TEST(TheBuildCache, IsPrivateAndDropsWhatWasUsedLongestAgo) {
  const support::Scratch folder;
  const std::string text(10'000, 'x');
  const std::size_t room_for_two = std::size_t{16} * 25'000;
  BuildCache cache(folder.path(), room_for_two);
  const auto age = [&](const char* key, int hours) {
    fs::last_write_time(folder.path() + "/builds-v1/a/" + key,
                        fs::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  cache.store("a1", text);
  cache.store("a2", text);
  age("a1", 2);
  age("a2", 1);
  EXPECT_EQ(cache.find("a1"), text);
  cache.store("a3", text);
  EXPECT_EQ(cache.find("a2"), std::nullopt);
  EXPECT_EQ(cache.find("a1"), text);
  EXPECT_EQ(fs::status(folder.path() + "/builds-v1").permissions(), fs::perms::owner_all);
}

TEST(TheBuildCache, HoldsNothingWhereItCannotBeMade) {
  const support::Scratch folder;
  BuildCache cache(folder.write("file", ""));
  EXPECT_FALSE(cache.store("a1", "text"));
  EXPECT_EQ(cache.find("a1"), std::nullopt);
}

}  // namespace
}  // namespace appset::repository
