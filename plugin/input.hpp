#pragma once

#include <string>
#include <vector>

#include "files/manifests.hpp"
#include "model/world.hpp"
#include "plugin/command.hpp"
#include "text/time.hpp"

namespace appset::plugin {

struct Loaded {
  /// What the user asked about, in order. Unlike the World's, these Secrets still hold their credentials.
  std::vector<model::Manifest> manifests;
  model::World world;
  std::vector<files::SkippedFile> skipped;
};

/// The flags that say where a command's objects come from.
class Input {
 public:
  void declare(Flags& flags);

  /// Tells the console what was skipped. Throws if the input cannot be read.
  Loaded load(Console& console) const;

  bool from_files() const { return !paths_.empty(); }
  const std::vector<std::string>& paths() const { return paths_; }
  /// The namespace of objects in files that name none.
  std::string fallback_namespace() const;
  /// The clock, or `--now`.
  text::Time now() const;

 private:
  std::vector<std::string> paths_;
  std::string namespace_;
  std::string now_;
};

}  // namespace appset::plugin
