#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "document/read.hpp"

namespace appset::document {

/// Assembles a document from a parser's events, with no recursion. Both readers use it.
class Builder {
 public:
  explicit Builder(const Limits& limits);

  void open(Value::Type type, Position begin);
  /// The innermost open list or map, which the caller then adds.
  Value close(Position end);
  void key(std::string_view name, Span span);
  void add(Value&& value);
  /// Makes the value in its place, where `add` would move it there. That must not allocate.
  template <typename Content>
  void add_scalar(Content&& content, Span span) {
    std::construct_at(&next_place(), std::forward<Content>(content))->set_span(span);
  }
  /// Adds members as YAML's `<<` does: they replace earlier keys without counting as duplicates.
  void merge(Value map);

  std::size_t depth() const { return open_.size(); }
  bool expects_key() const;
  /// Throws if a value that is `height` deep would not fit here.
  void check_depth(std::size_t height, Position position) const {
    if (depth() + height > depth_limit_) refuse_depth(position);
  }
  Document take();

 private:
  struct Container {
    bool is_map = false;
    bool has_key = false;
    Position begin;
    std::size_t first = 0;            ///< Its first entry in `entries_`.
    std::vector<std::size_t> merged;  ///< Those of its entries that came from a merge, ascending.
  };

  [[noreturn]] void refuse_depth(Position position) const;
  /// Holds null, which needs no destructor.
  Value& next_place();
  Member& new_entry(std::string_view key = {});
  Path path_of_innermost() const;
  void drop_duplicates(const Container& map);

  std::size_t depth_limit_;
  std::vector<Container> open_;
  // The entries of all open containers share one stack, so each container allocates once, when it closes.
  std::vector<Member> entries_;
  std::size_t unchecked_bytes_ = 0;
  Document document_;
};

}  // namespace appset::document
