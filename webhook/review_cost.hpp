#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// What can be told of a review before it is parsed. The body may hold anything.
namespace appset::webhook {

/// At least the memory that parsing it takes, with one copy of the tree for judging.
std::size_t memory_to_parse(std::string_view body);
/// The same for the worst body of this size, which spares a small one the scan.
std::size_t most_memory_to_parse(std::size_t body_bytes);

/// Its namespace and its user. Only for taking turns: nothing is decided by it.
std::string tenant_of(std::string_view body);

}  // namespace appset::webhook
