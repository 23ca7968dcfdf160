#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diff/fate.hpp"
#include "model/object.hpp"
#include "model/world.hpp"
#include "policy/policy.hpp"
#include "text/time.hpp"

// Whether losses are large enough to need an approval.
namespace appset::deletion {

/// A loss, with the places in which it counts. They are noted early, because a set or a parent may go too.
struct CountedLoss {
  model::ObjectPtr application;
  model::ObjectKey set;     ///< Its name is empty if there is none.
  model::ObjectKey parent;  ///< Of the Application, or of its set. The same.
  std::string installation;
  std::string cluster_name;
  std::string cluster_server;
  /// The claims that are pruned from an Application that stays, and how many it has.
  std::size_t claims = 0;
  std::size_t of_claims = 0;
  bool loses_data = false;
  /// False below a pull-request set, which routinely loses a large share at once.
  bool has_share = true;
  /// When it happened, if it has.
  text::Time time = text::Time::max();

  /// The set, or else the parent, or else the Application.
  const model::ObjectKey& owner() const;
  /// Counts the claims that have gone since an earlier loss of the same Application's claims.
  void add_claims_lost_since(const CountedLoss& earlier);
};

using CountedLosses = std::vector<CountedLoss>;

CountedLosses counted(std::span<const diff::Loss> losses, const model::World& world);

/// The time in which a change may have created replacements for what it deletes. Those do not dilute a share.
struct ChangePeriod {
  text::Time began = text::Time::max();
  /// Before that, while no replica ran, the controller went on creating, and only its deletions waited.
  text::Time outage_began{};
  text::Time outage_ended{};

  bool includes(text::Time time) const {
    return time >= began || (time >= outage_began && time < outage_ended);
  }
};

/// Unapproved losses that are judged together.
struct LossesInQuestion {
  /// Those of one request, or of one set's pass, or of one parent's sync; with their descendants.
  CountedLosses own;
  /// Those that have happened lately, or that wait elsewhere.
  CountedLosses others{};
  /// How many of `own` the request takes directly, and out of how many. A total of 0 sets no limit.
  std::size_t taken = 0;
  std::size_t out_of = 0;
  ChangePeriod period{};
};

/// Why the losses need an approval, as in "more than 10 at once"; or empty. The limits are those of the
/// namespace `ns`, but each Application is protected by those of its own.
std::string why_large(const LossesInQuestion& losses, const model::World& world, const policy::Policy& policy,
                      std::string_view ns);

}  // namespace appset::deletion
