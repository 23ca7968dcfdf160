#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"
#include "model/schema.hpp"
#include "render/context.hpp"
#include "render/fill_cache.hpp"
#include "render/filled_template.hpp"

namespace appset::render {

/// A decoded value whose strings and keys are templates, compiled so that filling it in costs at most one
/// execution of each. The results gather in a FilledTemplate.
class CompiledTemplate {
 public:
  /// Given a string's path in the value, says where it is written in the set and how its result is used.
  using UseOf = std::function<Use(const document::Path&)>;

  struct Filled {
    std::size_t row;  ///< In `filled_template`.
    std::vector<document::Path> unknown_fields{};
  };

  CompiledTemplate(document::Value value, const model::Shape& shape, const UseOf& use_of, Context& context);
  CompiledTemplate(const CompiledTemplate&) = delete;
  CompiledTemplate& operator=(const CompiledTemplate&) = delete;

  /// Whether every row gives the same result.
  bool is_fixed() const { return slots_.empty(); }
  bool changes_row() const { return changes_row_; }
  /// About the memory of one result.
  std::size_t bytes() const { return bytes_; }
  std::shared_ptr<const FilledTemplate> filled_template() const { return filled_; }

  Filled fill(const Row& row);
  /// The value that `fill` made of the row. It remarks on keys that became one.
  document::Value build(const Filled& filled, const Row& row) const;

 private:
  /// How one field of the FilledTemplate is filled in.
  struct Slot {
    const Text* text;
    Use use;
    document::Path spoils;  ///< The path that becomes unknown if this template's result is unknown.
    FillCache cache;
  };

  class Compiler;

  std::uint32_t add_text(std::size_t field, const Row& row, Filled& filled);

  Context& context_;
  std::shared_ptr<FilledTemplate> filled_ = std::make_shared<FilledTemplate>();
  std::vector<Slot> slots_;  ///< In the order in which Argo CD renders them.
  std::size_t bytes_;
  bool changes_row_ = false;
};

}  // namespace appset::render
