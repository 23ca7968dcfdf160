#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "repository/expansion/argo_objects.hpp"

namespace appset::repository {

/// Which of a repository's kustomizations include which files, and whether Argo CD objects may come of it.
class KustomizationGraph {
 public:
  KustomizationGraph(FileViewPtr repository, ArgoFiles& argo_files)
      : repository_(std::move(repository)), argo_files_(argo_files) {}

  /// The path of a folder's kustomization, or empty.
  std::string file_in(const std::string& folder) const;
  /// Reads the folder's kustomization, and those that it includes.
  Mention add(const std::string& folder);

  /// Whether a kustomization that was added names this file or folder.
  bool includes(const std::string& path) const { return included_.contains(path); }
  /// Whether the nearest kustomization in or above the folder deploys sets or Applications.
  bool surrounds(const std::string& folder);

 private:
  Mention include(const std::string& path);
  Mention include_chart(const std::string& folder, const std::string& home, const document::Value& chart);

  FileViewPtr repository_;
  ArgoFiles& argo_files_;
  std::map<std::string, Mention> mentions_;
  std::set<std::string> included_;
  std::unordered_map<std::string, bool> surrounded_;
  int depth_ = 0;
};

}  // namespace appset::repository
