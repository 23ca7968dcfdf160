#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "git/repository.hpp"
#include "render/sources.hpp"

namespace appset::git {

/// Finds the trees that git generators ask for, each once. Threads may share it.
class Repositories final : public render::GitSource {
 public:
  struct Location {
    std::string url;  ///< `*` stands for every repository that no other Location names.
    /// A clone, which is read at the revision asked for, or a plain directory, which stands for every one.
    std::filesystem::path directory;
  };

  struct Settings {
    std::vector<Location> locations;
    /// The checkouts that hold these paths serve the URLs of their remotes, with their working trees for the
    /// revisions that they follow.
    std::vector<std::filesystem::path> near;
    /// For one side of a comparison: the revision that takes the place of a checkout's working tree, or
    /// empty for the working tree itself. It then holds for a Location that names the checkout, too.
    std::optional<std::string> checkout_revision;
    bool fetches = false;
    std::filesystem::path cache;  ///< Empty for the default.
    /// Receives a line whenever a working tree stands in for a revision, or something is fetched.
    std::function<void(std::string_view)> tell;
  };

  explicit Repositories(Settings settings) : settings_(std::move(settings)) {}

  render::Answer<TreePtr> tree(const std::string& url, const std::string& revision) override;

 private:
  render::Answer<TreePtr> find(const std::string& url, const std::string& revision);
  TreePtr from_location(const Location& location, const std::string& revision);
  TreePtr from_checkout(const Repository& checkout, const std::string& revision);
  const TreePtr& on_disk(const std::filesystem::path& root, const std::function<TreePtr()>& list);
  const std::vector<Repository>& checkouts();
  void tell(std::string_view line) const;

  Settings settings_;
  std::mutex mutex_;
  std::optional<std::vector<Repository>> checkouts_;
  std::map<std::filesystem::path, TreePtr> on_disk_;
  std::map<std::pair<std::string, std::string>, render::Answer<TreePtr>> answers_;
};

}  // namespace appset::git
