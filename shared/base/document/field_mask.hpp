#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "document/read.hpp"

namespace appset::document {

/// The fields of a document to read. An empty mask selects everything.
class FieldMask {
 public:
  /// Selects everything at and below a dotted path, which passes through lists, and returns the mask for its
  /// last key. The key `*` matches every key that was not added before it.
  FieldMask& add(std::string_view dotted);
  /// The same for one key, which may hold dots.
  FieldMask& add_key(std::string_view key);
  /// The mask for a member's value, or null if the member is not selected.
  const FieldMask* below(std::string_view key) const;

  /// A map or list here is *packed*: it is read as one string, its text. That takes little memory, and
  /// still shows whether two are the same.
  bool packs = false;
  /// The value here is left out, though a later `*` matches its key.
  bool omits = false;
  // These apply only in the outermost mask.
  std::size_t unpacked_depth = SIZE_MAX;  ///< Whatever nests deeper is packed.
  std::size_t most_values = SIZE_MAX;     ///< The most values to read. More are a ReadError.

 private:
  struct Field;
  std::vector<Field> fields_;
};

struct FieldMask::Field {
  std::string key;
  FieldMask field_mask;
};

/// As read_json, but what the mask does not select is only checked for its syntax, and takes no memory.
Value read_json(std::string_view text, const FieldMask& field_mask, const Limits& limits);

}  // namespace appset::document
