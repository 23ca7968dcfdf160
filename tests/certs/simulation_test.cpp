// Replicas that interleave their calls at random, under faults, before API servers whose view lags.

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "certs/rotation.hpp"

namespace appset::certs {
namespace {

using namespace std::chrono_literals;
using State = Stored::State;

constexpr Schedule schedule{.authority_lifetime = 900s, .serving_lifetime = 360s, .overlap = 60s};
constexpr std::size_t lag_seconds = 20;
constexpr int seconds_a_run = 2900;

template <typename Content>
struct Versioned {
  Content content;
  int version = 0;

  void set(Content next) { *this = {std::move(next), version + 1}; }
  bool set_unless_changed(int version_read, const Content& next) {
    if (version != version_read) return false;
    set(next);
    return true;
  }
};

struct Replica {
  enum class Call { read_first, read_second, read_secret, write_secret, patch_first, patch_second };

  Call call = Call::read_first;
  Memory memory;
  std::array<Versioned<Bundle>, 2> bundles_read;
  int secret_version = 0;
  Plan plan;
  int started = 0;
  int cut_off_until = 0;
  std::optional<int> ready_since;
};

class Simulation {
 public:
  Simulation(unsigned seed, bool with_faults) : chance_(seed), with_faults_(with_faults) {}

  /// What the first call to fail met, or nothing.
  std::string run() {
    for (second_ = 0; second_ < seconds_a_run; ++second_) {
      if (with_faults_ && second_ > 100) meet_faults();
      for (int turn = 0; turn < 3; ++turn) take_turn(replicas_.at(below(replicas_.size())));
      for (const auto& bundle : bundles_) recent_bundles_.push_back(bundle.content);
      while (recent_bundles_.size() > bundles_.size() * lag_seconds) recent_bundles_.pop_front();
      if (const auto fault = check(); !fault.empty()) return fault + " at second " + std::to_string(second_);
    }
    return "";
  }

  std::map<Step, int> writes;
  int calls_checked = 0;

 private:
  std::size_t below(std::size_t limit) { return chance_() % limit; }
  text::Time now() const { return text::Time(std::chrono::seconds(second_)); }

  void meet_faults() {
    auto& replica = replicas_.at(below(replicas_.size()));
    if (below(200) == 0) replica = {.started = second_};
    if (below(300) == 0 && replica.cut_off_until + 100 < second_) replica.cut_off_until = second_ + 50;
    if (below(300) == 0) secret_.set({below(2) == 0 ? State::absent : State::damaged});
    if (below(200) == 0) bundles_[0].set({});
    if (below(1000) == 0 && secret_.content.trust) secret_.set({State::sound, secret_.content.trust, true});
  }

  void take_turn(Replica& replica) {
    using enum Replica::Call;
    if (second_ < replica.cut_off_until) return;
    const auto call = replica.call;
    replica.call = call == patch_second ? read_first : static_cast<Replica::Call>(static_cast<int>(call) + 1);
    switch (call) {
      case read_first: replica.bundles_read[0] = bundles_[0]; break;
      case read_second: replica.bundles_read[1] = bundles_[1]; break;
      case read_secret: make_plan(replica); break;
      case write_secret: store(replica); break;
      case patch_first: patch(replica, 0); break;
      case patch_second:
        patch(replica, 1);
        if (replica.plan.serve) replica.memory.serving = replica.plan.serve;
        if (replica.plan.trusted && !replica.ready_since) replica.ready_since = second_;
    }
  }

  void make_plan(Replica& replica) {
    // Each may talk to another API server, whose clock is a little off.
    const auto time = now() + std::chrono::seconds(below(5));
    const Seen seen{{replica.bundles_read[0].content, replica.bundles_read[1].content},
                    true,
                    secret_.content,
                    time,
                    std::chrono::seconds(second_ - replica.started)};
    replica.secret_version = secret_.version;
    replica.plan = plan(schedule, replica.memory, seen, [&] {
      return Authority{std::to_string(++minted_), "key", {time - 1h, time + schedule.authority_lifetime}};
    });
    replica.memory = replica.plan.memory;
  }

  void store(Replica& replica) {
    const auto& write = replica.plan.write;
    if (!write) return;
    const bool still_asked = secret_.content.rotation_asked && write->step != Step::announce;
    if (secret_.set_unless_changed(replica.secret_version, {State::sound, write->trust, still_asked})) {
      ++writes[write->step];
    }
    replica.call = Replica::Call::read_first;
  }

  void patch(const Replica& replica, std::size_t index) {
    if (std::ranges::count(replica.plan.wrong_entries, index) == 0) return;
    bundles_.at(index).set_unless_changed(replica.bundles_read.at(index).version, replica.plan.bundle);
  }

  std::string check() {
    for (const auto& replica : replicas_) {
      if (!replica.ready_since && second_ > replica.started + 200) return "a replica is never ready";
      // It takes a new replica a while to join the Service.
      if (!replica.ready_since || second_ < *replica.ready_since + static_cast<int>(lag_seconds)) continue;
      const auto& serving = replica.memory.serving.value();
      ++calls_checked;
      if (serving.expiry <= now()) return "an expired certificate";
      const auto distrusts = [&](const Bundle& each) {
        return !each.empty() && !holds(each, serving.issuer);
      };
      if (std::ranges::any_of(recent_bundles_, distrusts)) return "an unknown CA";
    }
    return "";
  }

  std::mt19937 chance_;
  bool with_faults_;
  int second_ = 0;
  int minted_ = 0;
  Versioned<Stored> secret_{{State::absent}};
  std::array<Versioned<Bundle>, 2> bundles_;
  std::deque<Bundle> recent_bundles_;
  std::array<Replica, 3> replicas_;
};

TEST(Simulation, ReplicasMakeEachStepOnce) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    Simulation simulation(seed, false);
    EXPECT_EQ(simulation.run(), "") << "seed " << seed;
    const std::map<Step, int> expected = {
        {Step::create, 1}, {Step::announce, 4}, {Step::promote, 4}, {Step::retire, 4}};
    EXPECT_EQ(simulation.writes, expected) << "seed " << seed;
  }
}

TEST(Simulation, NoCallFailsUnderFaults) {
  std::map<Step, int> writes;
  for (unsigned seed = 0; seed < 12; ++seed) {
    Simulation simulation(seed, true);
    EXPECT_EQ(simulation.run(), "") << "seed " << seed;
    EXPECT_GT(simulation.calls_checked, 2 * seconds_a_run) << "seed " << seed;
    for (const auto& [step, count] : simulation.writes) writes[step] += count;
  }
  for (const auto step : {Step::create, Step::restore, Step::promote, Step::retire})
    EXPECT_GT(writes[step], 11);
}

}  // namespace
}  // namespace appset::certs
