#include "repository/comparison/removal.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "diff/resources.hpp"
#include "sync/options.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using manifests::Outcome;
using enum Removal::Kind;

/// Whether it means something that `lacking` does not have an object which `having` has. `having` is null for
/// a live parent.
bool proves_absence(const manifests::Result& lacking, const manifests::Result* having,
                    const Deployed& object) {
  if (lacking.outcome() == Outcome::rendered && object.completeness != model::Completeness::base) return true;
  return having && lack_the_same(lacking, *having);
}

std::string cannot_be_built(std::string_view name) {
  return text::quote(name) + " cannot be built alike before and after the change";
}

}  // namespace

const EntryPoint* same_entry_point(const EntryPoint& entry_point, const Side& side, const Side& other_side) {
  const auto name = side.relative(entry_point.name);
  for (const auto& installation : other_side.expansion.installations) {
    for (const auto& other : installation.entry_points) {
      if (other.tool == entry_point.tool && other_side.relative(other.name) == name) return &other;
    }
  }
  return nullptr;
}

Removal removal_from_entry_point(const Deployed& gone, const Side& before, const Side& after,
                                 const Pairing& pairing) {
  const auto& entry_point = *gone.entry_point;
  if (entry_point.tool == manifests::Tool::directory) return {deleted};
  const auto* later = same_entry_point(entry_point, before, after);
  if (!later && pairing.is_left_behind(gone.object->key()))
    return {undecided, text::quote(entry_point.name) + " is removed, but its base may be applied by itself"};
  if (!later) return {deleted};
  if (later->manifests->outcome() == Outcome::failed) return {kept};
  if (proves_absence(*later->manifests, entry_point.manifests.get(), gone)) return {deleted};
  return {undecided, cannot_be_built(entry_point.name)};
}

Removal removal_by_parent(const Deployed& gone, const model::Object& parent,
                          const manifests::Result& manifests, bool compares_partial_builds,
                          const model::VersionRange& version) {
  const auto& object = *gone.object;
  const auto is_it = [&](const manifests::Resource& resource) {
    const auto& each = *resource.object;
    const auto own = each.metadata()["namespace"].text();
    const auto ns = own.empty() ? parent.spec()["destination"]["namespace"].text() : own;
    return each.role() == object.role() && each.name() == object.name() && (ns.empty() || ns == object.ns());
  };
  if (manifests.outcome() == Outcome::failed || std::ranges::any_of(manifests.resources, is_it) ||
      (manifests.outcome() == Outcome::unknown && !compares_partial_builds))
    return {kept};
  if (!proves_absence(manifests, deployer_of(gone)->manifests.get(), gone))
    return {undecided, "its parent " + cannot_be_built(parent.name())};

  const auto dropped = fmt::format("its parent {} no longer deploys it", text::quote(parent.name()));
  if (sync::option_value(parent, object, "Prune", version) == "false")
    return {orphaned, dropped + ", but Prune=false keeps it"};
  const bool would_be_empty = manifests.outcome() == Outcome::rendered && manifests.resources.empty() &&
                              !parent.spec()["syncPolicy"]["automated"]["allowEmpty"].is_true();
  if (sync::prunes_automatically(parent) && !would_be_empty) return {deleted};
  return {deleted, dropped + ", and deletes it once someone syncs with pruning"};
}

Removal removal_with_parent(const Deployed& gone, const diff::Loss& parent,
                            const model::VersionRange& version) {
  const auto name = text::quote(parent.application->name());
  if (parent.workloads != diff::Workloads::destroyed)
    return {orphaned, fmt::format("its parent {} is deleted, but {}", name, parent.reason)};
  if (const auto why = diff::why_spared(*gone.object, *parent.application, version); !why.empty())
    return {orphaned, fmt::format("its parent {} is deleted, but {}", name, why)};
  return {deleted};
}

std::string why_maybe_not_new(const Deployed& added, const Side& before, const Side& after,
                              const Pairing& pairing) {
  if (!before.expansion.limits_reached.empty()) return before.expansion.limits_reached.front();
  if (!added.parent) {
    const auto& entry_point = *added.entry_point;
    if (entry_point.tool == manifests::Tool::directory) return {};
    const auto* earlier = same_entry_point(entry_point, after, before);
    const bool is_new = !earlier || proves_absence(*earlier->manifests, entry_point.manifests.get(), added);
    return is_new ? "" : cannot_be_built(entry_point.name);
  }
  const auto* earlier = pairing.other(*added.parent);
  if (!earlier) return why_maybe_not_new(*added.parent, before, after, pairing);
  const auto* parent = deployer_of(added);
  const auto* manifests =
      parent ? static_cast<const DeployedApplication*>(earlier)->manifests.get() : nullptr;
  if (!manifests || proves_absence(*manifests, parent->manifests.get(), added)) return {};
  return "its parent " + cannot_be_built(parent->object->name());
}

}  // namespace appset::repository
