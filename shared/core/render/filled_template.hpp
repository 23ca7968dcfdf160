#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"

namespace appset::render {

/// A template, and the text that each row gave for each of its templated strings. A row's object is built
/// only if it is asked for: judging a set needs just one, whose strings it overwrites from row to row.
///
/// CompiledTemplate adds the rows. After that, threads may share it.
class FilledTemplate {
 public:
  /// A templated string or key.
  class Field {
   public:
    Field(document::Path its_path, bool of_key) : path(std::move(its_path)), is_key(of_key) {}

    /// Rows that agree in the parameters that it reads mostly share one text.
    std::size_t text_count() const { return ends_.size(); }
    std::string_view text(std::size_t index) const {
      const auto begin = index == 0 ? 0 : ends_[index - 1];
      return {texts_.data() + begin, ends_[index] - begin};
    }
    bool has_empty_text() const { return has_empty_text_; }
    /// Gives its index.
    std::uint32_t add(std::string_view filled);

    document::Path path;
    bool is_key;
    bool omitted_if_empty = false;

   private:
    std::string texts_;  ///< One after another.
    std::vector<std::size_t> ends_;
    bool has_empty_text_ = false;
  };

  /// Told of a key that two members with different values came to have. The later value is kept.
  using OnRepeatedKey = std::function<void(std::size_t field, std::string_view key)>;

  /// With its placeholders.
  const document::Value& unfilled() const { return unfilled_; }
  std::span<const Field> fields() const { return fields_; }
  /// Which of the field's texts the row has.
  std::uint32_t text_index(std::size_t row, std::size_t field) const {
    return text_indexes_[row * fields_.size() + field];
  }
  std::string_view text(std::size_t row, std::size_t field) const {
    return fields_[field].text(text_index(row, field));
  }
  bool is_omitted(std::size_t row, std::size_t field) const {
    return fields_[field].omitted_if_empty && text(row, field).empty();
  }
  /// The row's `metadata.name`, if no key is templated.
  std::string_view name(std::size_t row) const;

  /// The objects of all rows share the lists and maps that hold no template.
  document::Value build(std::size_t row, const OnRepeatedKey& on_repeated_key = {}) const;
  /// The same, but built once and kept.
  const document::Value& object(std::size_t row) const;
  /// Where each field's text is, in an object from `build` that omits none and has no templated key.
  std::vector<std::string*> strings_in(document::Value& object) const;

 private:
  friend class CompiledTemplate;

  /// A part of the template that holds fields.
  struct Node {
    std::size_t position = 0;  ///< Among its parent's members or items.
    std::optional<std::size_t> key{};
    std::optional<std::size_t> string{};
    std::vector<Node> children{};

    bool is_fixed() const { return !key && !string && children.empty(); }
  };

  static void find_strings(const Node& node, document::Value& value, std::vector<std::string*>& strings);
  void fill_in(const Node& node, document::Value& value, std::size_t row,
               const OnRepeatedKey& on_repeated_key) const;

  document::Value unfilled_;
  Node root_;
  std::vector<Field> fields_;
  std::optional<std::size_t> name_field_;
  std::size_t rows_ = 0;
  std::vector<std::uint32_t> text_indexes_;  ///< For each row, one for each field.

  mutable std::mutex objects_mutex_;
  mutable std::vector<document::Value> objects_;  ///< Null for a row that has not been asked for.
};

}  // namespace appset::render
