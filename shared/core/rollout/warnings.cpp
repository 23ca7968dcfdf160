#include "rollout/warnings.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/conditions.hpp"
#include "rollout/reading.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rollout {
namespace {

/// What the current step has yet to deploy.
class Backlog {
 public:
  explicit Backlog(const Step& step) {
    for (const auto& member : step.members) {
      if (member.finished || !member.application || is_synced(*member.application)) continue;
      const auto& application = *member.application;
      const bool deployed = last_operation(application)["phase"].text() == "Succeeded";
      auto synced = deployed ? synced_revisions(application) : Revisions();
      if (sync_status(application) == "Unknown") {
        blind_since_ = std::min(blind_since_, member.clock);
        blind_at_.insert(std::move(synced));
      } else if (auto compared = compared_revisions(application); compared != synced) {
        awaited_.insert(std::move(compared));
      }
    }
  }

  bool is_overtaken_by(const Member& later) const {
    if (!later.application) return false;
    const auto& application = *later.application;
    if (is_syncing(application) || later.entry_status() == "Pending") return true;
    const auto synced = synced_revisions(application);
    if (synced.empty() || !is_synced(application)) return false;
    return awaited_.contains(synced) ||
           (time_of(last_operation(application)["startedAt"]) > blind_since_ && !blind_at_.contains(synced));
  }

 private:
  std::set<Revisions> awaited_;
  // For Applications whose sync status is Unknown, the awaited revision is unknown too. These hold since when
  // that is so, and what they last synced.
  text::Time blind_since_ = text::Time::max();
  std::set<Revisions> blind_at_;
};

}  // namespace

std::vector<std::string> warnings_about(const Rollout& rollout) {
  std::vector<std::string> warnings;
  if (!rollout.has_steps || !rollout.step) return warnings;
  const auto& current = *rollout.find_step(*rollout.step);

  const bool behind = std::ranges::any_of(current.members, [](const Member& member) {
    return member.cause.has_value() && !member.gated && !member.awaits_revision;
  });
  if (behind && model::condition(*rollout.set, {"RolloutProgressing"})["reason"].text() ==
                    "ApplicationSetRolloutComplete") {
    warnings.emplace_back("the set's own condition says that the rollout has completed; it has not");
  }

  const Backlog backlog(current);
  for (const auto& step : rollout.steps) {
    if (current.number < 1 || step.number <= current.number) continue;
    std::vector<std::string> ahead;
    for (const auto& member : step.members) {
      if (backlog.is_overtaken_by(member)) ahead.push_back(text::printable(member.name));
    }
    if (ahead.empty()) continue;
    warnings.push_back(fmt::format("step {} is ahead of step {}: the set started {} too early", step.number,
                                   current.number, text::listed(ahead, "and", 5)));
  }
  return warnings;
}

}  // namespace appset::rollout
