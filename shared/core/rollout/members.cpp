#include "rollout/members.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/application_view.hpp"
#include "model/project.hpp"
#include "rollout/reading.hpp"
#include "text/strings.hpp"

namespace appset::rollout {
namespace {

using document::Value;
using model::Object;
using Members = std::map<std::string_view, Member>;

/// In the order of the Application's revisions.
std::vector<std::string> repositories_of(const Object& application) {
  std::vector<std::string> urls;
  for (const auto& source : model::ApplicationView(application.spec()).sources())
    urls.push_back(model::normalized_repository(text::trim(source.repo_url(), "/ ")));
  return urls;
}

std::optional<std::string> repository_at(const Object& application, std::string_view revision) {
  const auto revisions = compared_revisions(application);
  const auto urls = repositories_of(application);
  for (std::size_t index = 0; index < std::min(revisions.size(), urls.size()); ++index) {
    if (revisions[index].starts_with(revision)) return urls[index];
  }
  // With the source hydrator, the commit that was pushed is not the one that is compared.
  const auto& hydration = application.status()["sourceHydrator"]["lastSuccessfulOperation"];
  if (hydration["drySHA"].text().starts_with(revision) &&
      text::is_one_of(hydration["hydratedSHA"].text(), revisions)) {
    return urls.front();
  }
  return std::nullopt;
}

// A commit belongs to one repository. Once an Application shows which, Applications of other repositories
// stop waiting for it.
void await_revision(Members& members, std::string_view revision) {
  std::set<std::string> holders;
  for (auto& [name, member] : members) {
    if (!member.application) continue;
    const auto repository = repository_at(*member.application, revision);
    member.awaits_revision = !repository;
    if (repository) holders.insert(*repository);
  }
  if (holders.empty()) return;
  for (auto& [name, member] : members) {
    member.awaits_revision =
        member.awaits_revision && std::ranges::any_of(repositories_of(*member.application),
                                                      [&](const auto& url) { return holders.contains(url); });
  }
}

text::Time clock_of(const Member& member, const Object& set) {
  const auto noted =
      time_of(member.entry ? (*member.entry)["lastTransitionTime"] : set.metadata()["creationTimestamp"]);
  if (!member.application) return noted;
  const auto& metadata = member.application->metadata();
  return std::max({noted, time_of(last_operation(*member.application)["startedAt"]),
                   time_of(metadata["creationTimestamp"]), time_of(metadata["deletionTimestamp"])});
}

bool is_finished(const Member& member, bool has_steps) {
  const auto& application = member.application;
  return application && !application->terminating() && !member.awaits_revision && is_synced(*application) &&
         (has_steps ? member.entry_status() == "Healthy" : is_healthy(*application));
}

Members members_of(const Object& set, const model::Steps& strategy, const model::World& world,
                   const render::Result* generated) {
  const auto step_of = [&](const Value& labels) { return strategy.empty() ? 1 : strategy.step_of(labels); };
  Members members;
  for (const auto& application : world.owned_by(set.ns(), set.name())) {
    members[application->name()] = {.application = application, .step = step_of(application->labels())};
  }
  for (const auto& application :
       generated ? std::span(generated->applications) : std::span<const render::Application>()) {
    // The controller goes by the generated labels, which may be ahead of the live ones.
    auto& member = members[application.name()];
    if (!member.application || application.unknown_fields.empty()) {
      member.step = step_of(application.object()["metadata"]["labels"]);
    }
  }
  if (strategy.empty()) return members;
  const bool entries_stand_in = !knows_applications(set, world);
  for (const auto& entry : set.status()["applicationStatus"].items()) {
    const auto name = entry["application"].text();
    if (!entries_stand_in && !members.contains(name)) continue;
    members[name].entry = &entry;
    members[name].step = model::step_of_entry(entry);
  }
  return members;
}

}  // namespace

bool knows_applications(const Object& set, const model::World& world) {
  if (world.knows(model::Role::application, set.ns())) return true;
  return world.origin() == model::World::Origin::files && set.status()["resources"].items().empty() &&
         set.status()["applicationStatus"].items().empty();
}

std::vector<Step> gather_steps(const Object& set, const model::Steps& strategy, const model::World& world,
                               const render::Result* generated, std::string_view revision) {
  auto members = members_of(set, strategy, world, generated);
  if (!revision.empty()) await_revision(members, revision);

  std::map<int, Step> by_number;
  for (int number = 1; number <= std::max(strategy.count(), 1); ++number) by_number[number];
  for (auto& [name, member] : members) {
    member.name = name;
    member.clock = clock_of(member, set);
    member.finished = is_finished(member, !strategy.empty());
    by_number[member.step].members.push_back(std::move(member));
  }

  std::vector<Step> steps;
  for (auto& [number, step] : by_number) {
    step.number = number;
    steps.push_back(std::move(step));
  }
  if (steps.front().number == model::no_step) std::ranges::rotate(steps, steps.begin() + 1);
  return steps;
}

}  // namespace appset::rollout
