#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "document/read.hpp"

namespace appset::document {

/// Reads the documents of a YAML text one by one. The text must outlive the reader.
class YamlReader {
 public:
  /// Aliases draw on `limits.alias_bytes`, so that the parts of one file can share it.
  YamlReader(std::string_view text, std::uint32_t first_line, Limits& limits);
  ~YamlReader();

  /// Nothing at the end of the text. Throws ReadError.
  std::optional<Document> next();

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace appset::document
