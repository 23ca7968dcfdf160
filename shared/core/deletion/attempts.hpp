#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "deletion/approvals.hpp"
#include "deletion/mark.hpp"
#include "model/object.hpp"
#include "model/world.hpp"

namespace appset::deletion {

using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

inline text::Time whole_seconds(Instant instant) {
  return std::chrono::floor<std::chrono::seconds>(instant);
}

/// A controller makes one request for each Application, so examining them all each time would be quadratic.
inline constexpr std::size_t most_attempts_examined = 100;

/// A controller's refused or waiting attempts to delete one Application, or to give it a new destination.
struct Attempt {
  model::ObjectPtr application;
  /// What its mark says, or should.
  Mark mark;
  /// What its mark says. Without the right to write marks, each replica knows only what it has refused.
  std::optional<Mark> stored{};
  Instant first{};
  Instant last{};
  unsigned denials = 0;
  Instant last_write{};

  diff::Loss loss(const model::World& world) const;
};

/// A mass deletion that is being held.
struct Hold {
  model::ObjectPtr set;
  std::vector<std::string> applications;
};

struct MarkWrite {
  model::ObjectPtr application;
  std::optional<Mark> mark;  ///< Nothing takes it off.
};

/// The attempts that wait for a verdict or an approval, by the set or the parent that makes them.
class Attempts {
 public:
  using OfOwner = std::map<model::ObjectKey, Attempt>;

  /// Call on each change to the World. `before` is null for a new object, and `after` for one that is gone.
  void observe(const model::ObjectPtr& before, const model::ObjectPtr& after, const model::World& world,
               Instant now);

  const Attempt* find(const model::ObjectKey& application) const;
  const OfOwner& of(const model::ObjectKey& owner) const;
  const std::map<model::ObjectKey, OfOwner>& all() const { return by_owner_; }

  /// The attempt as it would be with one more try. It is not remembered until it is `put`.
  Attempt tried(const model::ObjectPtr& application, Mark::Change change, const model::World& world,
                Instant now) const;
  void put(const model::ObjectKey& owner, const Attempt& attempt, Instant now);

  /// Whether the controllers have had time to show all that they want, here and in other sets.
  bool has_settled(const Attempt& attempt, Instant now) const;
  /// When the last attempt began, here or on another replica.
  Instant last_new() const { return last_new_; }

  /// The marks to write now: new ones, stale ones, and one in each set that should try again.
  std::vector<MarkWrite> take_writes(const model::World& world, Approvals& approvals, Instant now);
  /// The holds that have denied something since the last call. Also forgets what has been idle for long.
  std::vector<Hold> take_holds(const model::World& world, Approvals& approvals, Instant now);
  std::size_t count_held() const;

 private:
  void erase(const model::ObjectKey& application);
  void observe_set(const model::Object& before, const model::Object* after);

  std::map<model::ObjectKey, OfOwner> by_owner_;
  std::map<model::ObjectKey, model::ObjectKey> owners_;
  std::set<model::ObjectKey> unreported_;
  Instant last_new_{};
};

}  // namespace appset::deletion
