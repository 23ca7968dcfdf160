#pragma once

#include <span>
#include <string_view>

#include "model/object.hpp"

namespace appset::model {

/// Whether a generator of this kind stands anywhere in the list, nested ones included.
bool has_generator(std::span<const document::Value> generators, std::string_view kind);
bool uses_generator(const Object& set, std::string_view kind);
/// Whether the set's rows rest on cluster Secrets.
bool reads_clusters(const Object& set);

}  // namespace appset::model
