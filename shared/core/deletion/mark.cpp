#include "deletion/mark.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "deletion/approvals.hpp"
#include "deletion/lineage.hpp"
#include "document/expect.hpp"
#include "document/read.hpp"
#include "document/write.hpp"
#include "model/installation.hpp"
#include "model/keys.hpp"
#include "model/sync_policy.hpp"
#include "text/strings.hpp"

namespace appset::deletion {
namespace {

using document::Value;
using namespace std::chrono_literals;

constexpr std::array<std::string_view, 3> state_names = {"waking", "checking", "held"};
constexpr std::array<std::string_view, 2> change_names = {"deletion", "destination"};

// For a mark that nothing else will end. It is longer than the controller's longest pause between retries.
constexpr auto lifetime = 30min;
// How long a parent's status may take to show that a child is out of sync.
constexpr auto status_lag = 30s;

template <typename Enum, std::size_t Size>
std::optional<Enum> named(const std::array<std::string_view, Size>& names, const Value& name) {
  const auto found = std::ranges::find(names, name.text());
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

bool wipes_annotations(const model::Object& set, const model::World& world) {
  for (const auto& ignored : set.spec()["ignoreApplicationDifferences"].items()) {
    for (const auto* paths : {"jsonPointers", "jqPathExpressions"}) {
      const auto spares_them = [](const Value& path) {
        return text::is_one_of(path.text(),
                               {"/metadata", "/metadata/annotations", ".metadata", ".metadata.annotations"});
      };
      if (std::ranges::any_of(ignored[paths].items(), spares_them)) return false;
    }
  }
  return sync_policy(set, model::installation_for(world, set.ns())).updates;
}

}  // namespace

std::optional<Mark> mark_on(const model::Object& application) {
  const auto* annotation = application.annotations().find(model::keys::pending_loss);
  if (!annotation) return std::nullopt;
  try {
    const auto stored = document::read_json(annotation->text());
    const auto state = named<Mark::State>(state_names, stored["state"]);
    const auto change = named<Mark::Change>(change_names, stored["change"]);
    const auto since = text::parse_time(stored["since"].text());
    const auto written = text::parse_time(stored["written"].text());
    if (stored["apiVersion"].text() != document::format_version || !state || !change || !since || !written)
      return std::nullopt;
    return Mark{*state, *change, *since, *written};
  } catch (const document::ReadError&) {
    return std::nullopt;
  }
}

bool is_current(const Mark& mark, const model::Object& application, const model::World& world,
                text::Time now) {
  const auto owner = owner_of(application, world);
  if (!owner || application.terminating()) return false;
  if (owner->role() == model::Role::application) {
    const auto is_behind = [&](const Resource& each) { return each.out_of_sync && each.is(application); };
    return now - mark.since < status_lag ||
           (mark.change == Mark::Change::destination && std::ranges::any_of(resources_of(*owner), is_behind));
  }
  if (now - mark.since < lifetime || mark.state == Mark::State::waking) return true;
  return mark.state == Mark::State::held && wipes_annotations(*owner, world);
}

Value mark_patch(const model::Object& application, const std::optional<Mark>& mark) {
  Value annotation;
  if (mark) {
    annotation = to_json(Value::map({{"apiVersion", document::format_version},
                                     {"kind", "PendingLoss"},
                                     {"state", state_names.at(static_cast<std::size_t>(mark->state))},
                                     {"change", change_names.at(static_cast<std::size_t>(mark->change))},
                                     {"since", text::format_time(mark->since)},
                                     {"written", text::format_time(mark->written)}}));
  }
  const auto annotations = Value::map({{std::string(model::keys::pending_loss), annotation}});
  return Value::map(
      {{"metadata", Value::map({{"uid", application.metadata()["uid"]}, {"annotations", annotations}})}});
}

std::vector<model::ObjectPtr> held_in(const model::Object& set, const model::World& world, text::Time now) {
  const KeptApprovals none;
  Approvals approvals(world, none, now);
  auto held = world.owned_by(set.ns(), set.name());
  bool is_held = false;
  std::erase_if(held, [&](const auto& application) {
    const auto mark = mark_on(*application);
    const bool waits = mark && mark->state != Mark::State::waking &&
                       is_current(*mark, *application, world, now) && !approvals.covers(*application);
    is_held = is_held || (waits && mark->state == Mark::State::held);
    return !waits;
  });
  return is_held ? held : std::vector<model::ObjectPtr>{};
}

}  // namespace appset::deletion
