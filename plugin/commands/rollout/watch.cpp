#include "plugin/commands/rollout/watch.hpp"

#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "model/installation.hpp"
#include "model/version_records.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {

using model::Role;

RolloutWatch::RolloutWatch(RolloutTarget& target, Console& console)
    : target_(target),
      console_(console),
      cache_(target.input().client(), world_,
             {.ns = target.set()->ns(),
              .argo_namespaces = {model::installation_for(target.world(), target.set()->ns()).ns},
              .on_change = [this](const kube::Change& change) { note(change); },
              .on_sync = [this](const kube::FeedStatus& status) { note(status); }}) {
  copy_versions(target.world(), world_);
}

void RolloutWatch::note(const kube::Change& change) {
  const auto& [before, after] = change;
  const auto role = (after ? after : before)->role();
  const bool same_spec = role == Role::application_set && before && after && before->spec() == after->spec();
  if (role != Role::application && !same_spec) render_is_stale_ = true;
}

void RolloutWatch::note(const kube::FeedStatus& status) {
  render_is_stale_ = true;
  const auto role = status.feed.roles.front();
  const std::scoped_lock lock(mutex_);
  if (role == Role::application || role == Role::application_set) vital_feeds_[role] = status;
}

bool RolloutWatch::is_current() {
  if (!cache_.settled()) return false;
  const std::scoped_lock lock(mutex_);
  for (const auto& [role, status] : vital_feeds_) {
    const auto& [feed, sync, reason] = status;
    if (sync == kube::Sync::current) continue;
    const auto line = fmt::format("cannot watch {}: {}", feed.query.describe(), reason);
    if (sync == kube::Sync::forbidden || sync == kube::Sync::not_served) throw std::runtime_error(line);
    print_note(line);
    return false;
  }
  return vital_feeds_.size() == 2;
}

std::optional<rollout::Rollout> RolloutWatch::next(rollout::Instant deadline,
                                                   const rollout::Options& options) {
  // Poll instead of waiting for a change, because a rollout becomes stalled by time passing alone.
  constexpr std::chrono::milliseconds tick{200};
  do {
    if (instant() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(tick);
  } while (!is_current());

  const bool render_again = render_is_stale_.exchange(false);
  const auto set = world_.find(target_.set()->key());
  if (!set)
    throw std::runtime_error(fmt::format("the set {} has been deleted", text::quote(target_.set()->name())));
  if (render_again) generated_ = target_.renderer().render(*set, world_);
  return rollout::assess(set, world_, &generated_, options);
}

void RolloutWatch::print_note(const std::string& line) {
  if (line != last_told_) console_.print_note(line);
  last_told_ = line;
}

}  // namespace appset::plugin
