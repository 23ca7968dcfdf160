#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "diff/source_patterns.hpp"
#include "repository/comparison/side.hpp"

namespace appset::repository {

/// Finds what a change touches of the files that Applications may read, where they are known only by the
/// patterns of their sources. From each folder that matches, it follows bases and charts, and the sources
/// that a chart's own Applications name.
class PossibleReach {
 public:
  /// The sides must outlive it.
  PossibleReach(const Side& before, const Side& after);

  /// Some of the changed files, as the user would open them. Empty if there is none.
  std::vector<std::string> changes_in(const diff::SourcePatterns& patterns);

  /// Every changed file, but without the sources that a chart's own Applications name.
  std::set<std::string> all_changes_in(const diff::SourcePatterns& patterns);

  /// As `changes_in`, for sources whose repository is not in the input, but looks like the checkout, as it
  /// does in a fork or after a rename.
  std::vector<std::string> changes_behind_doubted_urls(const model::Object& application);

 private:
  using Views = std::pair<FileViewPtr, FileViewPtr>;
  using Kind = diff::SourcePattern::Kind;

  struct Found {
    std::vector<std::string> changed;
    diff::SourcePatterns nested{};
  };

  Views views_of(const diff::SourcePattern& pattern);
  bool differ(const Views& views);
  const Found& search(const Views& views, Kind kind, const std::string& pattern);
  const Found& compare_folder(const Views& views, Kind kind, const std::string& folder);

  const Side& before_;
  const Side& after_;
  std::set<std::string> doubted_urls_;
  std::map<Views, bool> differences_;
  std::map<std::tuple<Views, Kind, std::string>, Found> by_pattern_;
  std::map<std::tuple<Views, Kind, std::string>, Found> by_folder_;
};

}  // namespace appset::repository
