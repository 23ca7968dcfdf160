#pragma once

#include <functional>

#include "document/value.hpp"
#include "model/differences.hpp"
#include "model/object.hpp"

// An older API server prunes the fields that its CRDs lack. These do the same.
namespace appset::model {

/// Whether the version has something. It is asked only about the fields that are there.
using Has = std::function<bool(const Since&)>;

/// Whether any field that we act on may be pruned. If not, the functions below need not be called.
bool may_prune(const VersionRange& version);

/// Its generators and all its templates too.
void prune_set_spec(document::Value& spec, const Has& has);

/// For an Application that a set generates, which also passes through the controller's Go types.
void prune_generated_spec(document::Value& spec, const Has& has);

/// A written Application, without the fields that the version may lack. If it has none, the same pointer.
ObjectPtr as_stored(const ObjectPtr& application, const VersionRange& version);

}  // namespace appset::model
