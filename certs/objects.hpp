#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "certs/rotation.hpp"
#include "certs/trust.hpp"
#include "document/value.hpp"

// Reads and writes the CAs in the Secret and in the webhook configurations. docs/reference/certificates.md
// gives the Secret's format.
namespace appset::certs {

/// A user puts this annotation on the Secret, with any value, to ask for a new CA.
inline constexpr std::string_view rotate_annotation = "appset-guard.io/rotate";

Stored read_secret(const document::Value& secret);

/// `secret` with the CAs of `write` stored in it. Other keys stay, and so does the `resourceVersion`.
document::Value write_secret(document::Value secret, const Write& write);

/// The caBundle of each entry of a webhook configuration.
std::vector<Bundle> read_bundles(const document::Value& configuration);

/// A JSON patch that sets the caBundle of the webhooks at the indexes `entries`. It fails with a conflict if
/// the configuration has changed since it was read.
document::Value bundle_patch(const document::Value& configuration, std::span<const std::size_t> entries,
                             const Bundle& bundle);

}  // namespace appset::certs
