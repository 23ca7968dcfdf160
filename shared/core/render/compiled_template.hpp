#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"
#include "model/schema.hpp"
#include "render/context.hpp"
#include "render/fill_cache.hpp"

namespace appset::render {

/// A decoded value whose strings and keys are templates, compiled so that filling it in costs one execution
/// of each template. The results share the lists and maps that hold none, or whose parameters are the same.
class CompiledTemplate {
 public:
  /// Given a string's path in the value, says where it is written in the set and how its result is used.
  using UseOf = std::function<Use(const document::Path&)>;

  struct Filled {
    document::Value value;
    std::vector<document::Path> unknown_fields;
  };

  CompiledTemplate(document::Value value, const model::Shape& shape, const UseOf& use_of, Context& context);
  CompiledTemplate(const CompiledTemplate&) = delete;
  CompiledTemplate& operator=(const CompiledTemplate&) = delete;

  /// Whether every row gives the same result.
  bool is_fixed() const { return root_.is_fixed(); }
  bool changes_row() const { return changes_row_; }
  /// About the memory of one result.
  std::size_t bytes() const { return bytes_; }

  Filled fill(const Row& row) const;

 private:
  struct Slot {
    const Text* text;
    Use use;
    document::Path spoils;  ///< The path that becomes unknown if this template's result is unknown.
  };

  struct Node {
    const document::Value* value = nullptr;
    std::optional<Slot> key;
    std::optional<Slot> string;
    std::vector<Node> children;  ///< One for each member or item, or none if all are fixed.
    bool omitted_if_empty = false;
    std::unique_ptr<FillCache> cache;

    bool is_fixed() const { return !key && !string && children.empty(); }
  };

  class Compiler;

  document::Value fill(const Node& node, const Row& row, Filled& filled) const;
  document::Value fill_afresh(const Node& node, const Row& row, Filled& filled) const;
  document::Value::List fill_items(const Node& node, const Row& row, Filled& filled) const;
  document::Value::Map fill_members(const Node& node, const Row& row, Filled& filled) const;
  std::string fill(const Slot& slot, const Row& row, Filled& filled) const;
  void drop_repeated_keys(document::Value::Map& members, const Slot& key, const Row& row) const;

  Context& context_;
  document::Value value_;
  Node root_;
  std::size_t bytes_ = 0;
  bool changes_row_ = false;
};

}  // namespace appset::render
