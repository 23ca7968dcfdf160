#pragma once

#include "model/object.hpp"

namespace appset::sync {

/// Whether every sync after the first fails on the object under Replace=true, because its manifest lacks
/// immutable fields that Kubernetes has added.
bool cannot_be_replaced(const model::Object& object);

}  // namespace appset::sync
