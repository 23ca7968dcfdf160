#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/object.hpp"

namespace appset::plugin {

/// The files and directories to report on. The rest of the input is only their surroundings.
class Selection {
 public:
  /// No paths select everything. Throws files::InputError for one that is absent or outside the input.
  Selection(std::span<const std::string> paths, std::span<const std::string> input);

  std::vector<model::Manifest> of(std::span<const model::Manifest> manifests) const;

 private:
  std::set<std::filesystem::path> paths_;
};

}  // namespace appset::plugin
