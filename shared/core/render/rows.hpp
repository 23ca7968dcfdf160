#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"
#include "render/meter.hpp"
#include "render/result.hpp"

// Operations on rows that several generators share. Each charges the Meter for what it allocates.
namespace appset::render {

inline bool is_empty(const Row& row) {
  return row.member_count() == 0 && !row.is_unknown();
}

/// An object as a row that keeps its nested maps and lists, as with goTemplate. Null gives an empty row.
/// Given the object's owner, the row borrows its strings.
Row structured_row(const document::Value& object, Meter& meter,
                   const std::shared_ptr<const void>& owner = nullptr);

/// An object as a flat row: keys are joined by dots, list items are numbered and leaves become text.
Row flattened_row(const document::Value& object, Meter& meter);

/// What a post-selector finds under a dotted key.
std::optional<std::string> flattened_value(const Row& row, std::string_view key, bool sees_string_maps,
                                           Meter& meter);

/// A copy that shares no map with the original. What is unknown stays so.
gotemplate::Value unshared(const gotemplate::Value& value, Meter& meter);

/// A map whose content is unknown.
gotemplate::Value unknown_map();

}  // namespace appset::render
