#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "certs/rotation.hpp"
#include "certs/trust.hpp"
#include "document/value.hpp"

// How trust is written in Kubernetes objects. docs/certificates.md gives the Secret's format.
namespace appset::certs {

/// On the Secret, with any value, it asks for a new CA.
inline constexpr std::string_view rotate_annotation = "appset-guard.io/rotate";

Stored read_secret(const document::Value& secret);

/// `secret` with the write made. What is not ours stays, and so does the `resourceVersion`.
document::Value write_secret(document::Value secret, const Write& write);

/// The caBundle of each entry of a webhook configuration.
std::vector<Bundle> read_bundles(const document::Value& configuration);

/// A JSON patch of those entries' caBundle alone. It meets a conflict if the configuration has changed since.
document::Value bundle_patch(const document::Value& configuration, std::span<const std::size_t> entries,
                             const Bundle& bundle);

}  // namespace appset::certs
