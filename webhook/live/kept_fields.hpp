#pragma once

#include "document/value.hpp"

namespace appset::webhook {

/// Cuts a watched object down to the fields that the webhook reads. Most of an Application is its status.
void keep_needed_fields(document::Value& object);

}  // namespace appset::webhook
