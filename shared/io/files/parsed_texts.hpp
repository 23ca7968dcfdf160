#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "document/read.hpp"
#include "files/manifests.hpp"

namespace appset::files {

/// Parses each text once, for the two sides of a comparison, which share most files. Threads may share it.
class ParsedTexts {
 public:
  document::Stream of(const std::shared_ptr<const document::Source>& source);

 private:
  struct Parsed {
    std::shared_ptr<const document::Source> source;  ///< Holds the text of the key.
    document::Stream stream;
  };

  std::mutex mutex_;
  std::unordered_map<std::string_view, Parsed> by_text_;
};

Manifests parse_tree(const Tree& tree, std::string_view fallback_namespace, ParsedTexts& parsed);

}  // namespace appset::files
