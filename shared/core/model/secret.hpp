#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/object.hpp"

namespace appset::model {

/// A Secret's entry as the API server would store it: `stringData` beats `data`.
std::optional<std::string> secret_entry(const document::Value& secret, std::string_view key);

/// Whether a tool, such as envsubst, Helm, vals, SOPS or a plugin of Argo CD, has yet to fill in an entry.
bool is_placeholder(std::string_view entry);

/// A copy of a Secret that is safe to keep and show. Only the entries that say which cluster or repository
/// it is for remain, in `last-applied-configuration` too. A cluster's `config` shrinks to a mark of whether
/// it was JSON. The copy does not hold on to the Secret's source text.
Object without_credentials(const Object& secret);

}  // namespace appset::model
