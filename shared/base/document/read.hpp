#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"

namespace appset::document {

/// Bounds on one text. docs/reference/limits.md states them for users.
struct Limits {
  std::size_t bytes = std::size_t{512} << 20;
  std::size_t depth = 500;
  /// The memory that anchors and aliases may add.
  std::size_t alias_bytes = std::size_t{64} << 20;
};

class ReadError : public std::runtime_error {
 public:
  enum class Cause { syntax, limit };

  ReadError(Position position, const std::string& message, Cause cause = Cause::syntax)
      : std::runtime_error(message), position_(position), cause_(cause) {}

  Position position() const { return position_; }
  Cause cause() const { return cause_; }

 private:
  Position position_;
  Cause cause_;
};

/// A key written twice in one map. The later value is the one kept.
struct DuplicateKey {
  Path path;
  Span earlier;
  Span later;
};

struct Document {
  Value root;
  std::vector<DuplicateKey> duplicate_keys;
};

struct Stream {
  std::vector<Document> documents;  ///< Without the empty ones.
  std::vector<ReadError> errors;    ///< One for each document that could not be read.
};

/// Reads UTF-8 as kubectl does: JSON values if it starts like them, else YAML documents. One broken
/// document does not hide the others.
Stream read_stream(std::string_view text, const Limits& limits = {});

/// A file of ours, such as a policy: one JSON or YAML document, with no key twice. Throws ReadError.
Value read_single(std::string_view text);

/// The first YAML document, or null if there is none. Throws ReadError.
Value read_yaml(std::string_view text, const Limits& limits = {});

/// Exactly one JSON value. Throws ReadError.
Value read_json(std::string_view text, const Limits& limits = {});

}  // namespace appset::document
