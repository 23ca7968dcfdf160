#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "model/object.hpp"

namespace appset::model {

/// Whether a generator of this kind stands anywhere in the list, nested ones included.
bool has_generator(std::span<const document::Value> generators, std::string_view kind);
bool uses_generator(const Object& set, std::string_view kind);
/// Whether the set's rows rest on cluster Secrets.
bool reads_clusters(const Object& set);

/// The selector that a `clusters` generator applies to the cluster Secrets.
document::Value cluster_selector(const document::Value& generator);

/// A cluster can matter to the set only if its labels have one of these tags. The empty tag stands for all.
std::set<std::string> cluster_tags_read(const Object& set);

}  // namespace appset::model
