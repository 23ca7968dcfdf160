#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "render/sources.hpp"
#include "repository/base_revision.hpp"
#include "repository/file_view.hpp"

namespace appset::repository {

using TreePtr = std::shared_ptr<const render::GitTree>;

/// Finds the trees that git generators and sources ask for, each once. Threads may share it.
class Repositories final : public render::GitSource {
 public:
  struct Location {
    std::string url;  ///< `*` stands for every generator's repository that no other Location names.
    /// A clone, which is read at the revision asked for, or a plain directory, which stands for every one.
    std::filesystem::path directory;
  };

  struct Settings {
    std::vector<Location> locations;
    /// The checkouts that hold these paths serve the URLs of their remotes. The working tree is used for
    /// HEAD, the default branch and the branch that is checked out.
    std::vector<std::filesystem::path> near;
    /// For one side of a comparison: the revision to read in place of a checkout's working tree. An empty
    /// name means the working tree itself. It also applies to a Location that names the checkout.
    std::optional<BaseRevision> checkout_revision;
    /// Other spellings of the URL of the checkout, or else the directory, that holds `home`.
    std::vector<std::string> own_urls;
    std::filesystem::path home;
    bool fetches = false;
    std::filesystem::path cache;  ///< Empty for the default.
    /// Receives a line whenever a working tree stands in for a revision, or something is fetched.
    std::function<void(std::string_view)> print_note;
  };

  explicit Repositories(Settings settings) : settings_(std::move(settings)) {}

  /// Stands in for files on disk, as `--fix` has them before it writes. Call it before anything is read.
  void set_unsaved(FileView::Contents contents) { unsaved_ = std::move(contents); }

  /// For a checkout that is listed already: `files` are those of this side of the comparison. Call it before
  /// anything is read.
  void set_checkout(const RepositoryPtr& checkout, FileViewPtr files);

  render::Answer<TreePtr> tree(const std::string& url, const std::string& revision) override;
  /// For an Application's source, which the URL `*` does not serve.
  render::Answer<FileViewPtr> source(const std::string& url, const std::string& revision);

  /// Whether the URL is that of a checkout which holds the input. Nothing is fetched for it.
  bool is_checkout(const std::string& url);

  struct Place {
    FileViewPtr repository;
    std::string path;  ///< Empty for the root.
  };
  /// Where a file or a directory of the input is: in its checkout, on this side of the comparison, or else in
  /// a plain directory. Throws std::runtime_error.
  Place place_of(const std::filesystem::path& path);

 private:
  render::Answer<FileViewPtr> answer(const std::string& url, const std::string& revision, bool for_generator);
  render::Answer<FileViewPtr> find(const std::string& url, const std::string& revision,
                                   const Location* location);
  const Location* location_of(const std::string& url, bool for_generator) const;
  bool is_own_url(const std::string& url) const;
  FileViewPtr from_directory(const std::filesystem::path& directory);
  FileViewPtr from_working_tree(const RepositoryPtr& checkout);
  FileViewPtr from_location(const Location& location, const std::string& revision);
  FileViewPtr from_checkout(const RepositoryPtr& checkout, const std::string& revision);
  FileViewPtr at_revision(const RepositoryPtr& repository, const std::string& revision);
  const FileViewPtr& cached(const std::filesystem::path& directory, const std::string& commit,
                            const std::function<FileViewPtr()>& list);
  const RepositoryPtr& open(const std::filesystem::path& directory);
  const std::vector<RepositoryPtr>& checkouts();
  void print_note(std::string_view line) const;

  Settings settings_;
  FileView::Contents unsaved_;
  std::mutex mutex_;
  std::map<std::filesystem::path, RepositoryPtr> opened_;
  std::optional<std::vector<RepositoryPtr>> checkouts_;
  std::set<std::filesystem::path> noted_;
  /// By directory and commit, which is empty for what is on disk or stands for it.
  std::map<std::pair<std::filesystem::path, std::string>, FileViewPtr> trees_;
  std::map<std::tuple<std::string, std::string, const Location*>, render::Answer<FileViewPtr>> answers_;
};

}  // namespace appset::repository
