#pragma once

#include <optional>

#include "document/value.hpp"

// The API server's side of a review.
namespace appset::generate {

/// A create if `before` is null, a delete if `after` is, and otherwise an update.
document::Value review_of(const document::Value& before, const document::Value& after);

/// `object` with the patch in an AdmissionReview's `response`, if it has one. Nothing if the patch is not
/// RFC 6902, would fail, or does anything but add to maps.
std::optional<document::Value> patched(document::Value object, const document::Value& response);

}  // namespace appset::generate
