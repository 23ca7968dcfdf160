#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/manifests.hpp"
#include "git/command.hpp"
#include "repository/base_revision.hpp"
#include "repository/file_view.hpp"

namespace appset::repository {

struct ComparedFiles {
  struct Checkout {
    RepositoryPtr repository;
    FileViewPtr before;
    FileViewPtr after;
  };

  files::Manifests before;
  files::Manifests after;
  std::set<std::string> notes;  ///< What the user must be told of the commit that was chosen.
  std::vector<Checkout> checkouts{};
};

/// What files and directories of git checkouts held at a revision, and what they hold now. Links and ignored
/// files count alike on both sides. Throws std::runtime_error if a side cannot be read whole, and for a path
/// that is on neither.
ComparedFiles load_compared_files(std::span<const std::string> paths, const BaseRevision& revision,
                                  git::Network network, std::string_view fallback_namespace);

}  // namespace appset::repository
