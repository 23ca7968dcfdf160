#pragma once

#include <string_view>
#include <vector>

#include "document/value.hpp"

namespace appset::model {

/// The members at a dotted path, in which `[]` after a key stands for each item of its list.
std::vector<const document::Member*> fields_at(const document::Value& value, std::string_view path);

/// Takes those members out.
void erase_fields_at(document::Value& value, std::string_view path);

}  // namespace appset::model
