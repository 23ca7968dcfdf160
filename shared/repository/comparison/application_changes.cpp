#include "repository/comparison/application_changes.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "diff/resources.hpp"
#include "diff/shown.hpp"
#include "diff/update.hpp"
#include "document/write.hpp"
#include "model/as_stored.hpp"
#include "repository/comparison/builds.hpp"
#include "repository/comparison/changed_files.hpp"
#include "repository/comparison/live.hpp"
#include "sync/options.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using diff::ApplicationChange;
using diff::Workloads;
using manifests::Outcome;
using Change = ApplicationChange::Kind;
using Kind = Transition::Kind;

const manifests::Result& manifests_of(const Version& version) {
  static const manifests::Result none;
  return version.deployed && version.deployed->manifests ? *version.deployed->manifests : none;
}

bool has_live_resources(const Version& version) {
  return version.object && !version.object->status()["resources"].items().empty();
}

std::string fate_of(const diff::Loss& loss) {
  return fmt::format("workloads {}: {}", name_of(loss.workloads), loss.reason);
}

std::string event_of(const Transition& transition) {
  if (transition.kind == Kind::undecided) return transition.before.object ? "may be deleted" : "may be new";
  if (transition.kind != Kind::deleted)
    return transition.loss ? "stays; " + fate_of(*transition.loss) : transition.event;
  const auto& successor = transition.successor;
  if (!successor) return "is deleted; " + fate_of(*transition.loss);
  const auto how = successor->owning_set() == transition.before.object->owning_set()
                       ? "is renamed to " + successor->name()
                       : fmt::format("moves to the set {} as {}", successor->owning_set(), successor->name());
  return fmt::format("{}, which deletes it and creates another; {}", text::printable(how),
                     fate_of(*transition.loss));
}

Formatting formatting_for(const model::Object& application) {
  const auto spec = to_json(application.spec());
  const bool reads_text =
      text::contains(spec, R"("plugin":)") || text::contains(spec, R"("fileParameters":)");
  return reads_text ? Formatting::counts : Formatting::is_ignored;
}

}  // namespace

/// For one Application.
class ApplicationChanges::Comparer {
 public:
  Comparer(ApplicationChanges& shared, const Transition& transition, std::vector<model::ObjectKey>& ignored)
      : shared_(shared),
        transition_(transition),
        before_(transition.before),
        after_(transition.after),
        ignored_(ignored) {
    if (transition.set) redactor_ = transition.set->redactor;
    for (const auto* version : {&before_, &after_}) {
      if (version->object) redactor_.learn(diff::comparable_application(*version->object));
      diff::learn_secrets(redactor_, manifests_of(*version));
    }
    // What a partial build lacks would look pruned.
    if (has_live_resources(before_) && manifests_of(after_).outcome() == Outcome::rendered)
      live_ = live_manifests(*before_.object, manifests_of(before_), manifests_of(after_));
  }

  std::optional<ApplicationChange> run() {
    if (transition_.kind == Kind::created) add_created();
    if (transition_.kind == Kind::deleted) add_deleted();
    if (transition_.kind == Kind::undecided) change_.kind = Change::unknown;
    if (transition_.kind == Kind::stays && !compare_versions()) return std::nullopt;
    const auto shown = [](const Version& version) {
      return version.object ? diff::comparable_application(*version.object) : document::Value();
    };
    change_.object = diff::show(shown(before_), shown(after_), transition_.fields, redactor_);
    for (auto& note : change_.notes) note = redactor_.text(note);
    return std::move(change_);
  }

 private:
  sync::TargetState state_of(const Version& version, const manifests::Result& manifests) const {
    return shared_.controller_of(version).target_state(*version.object, manifests);
  }

  const manifests::Result& earlier_manifests() const {
    return live_ ? live_->manifests : manifests_of(before_);
  }

  static bool has_resources(const manifests::Result& manifests) {
    return manifests.outcome() == Outcome::rendered || !manifests.resources.empty();
  }

  void note_problems(const manifests::Result& manifests, std::string_view when = "") {
    const bool fails = manifests.outcome() == Outcome::failed;
    for (const auto& problem : manifests.problems) {
      if (problem.is_failure() != fails) continue;
      const std::string_view what = fails                         ? "it fails to build"
                                    : manifests.resources.empty() ? "not built"
                                                                  : "built only in part";
      auto note = fmt::format("{}{}: {}", what, when, problem.message);
      if (!text::is_one_of(note, change_.notes)) change_.notes.push_back(std::move(note));
    }
  }

  void add_created() {
    const auto& manifests = manifests_of(after_);
    change_.kind = Change::created;
    change_.fails = manifests.outcome() == Outcome::failed;
    if (has_resources(manifests))
      change_.resources = diff::created_resources(state_of(after_, manifests), redactor_);
    note_problems(manifests);
  }

  void add_deleted() {
    const auto& manifests = earlier_manifests();
    change_.kind = Change::deleted;
    if (has_resources(manifests))
      change_.resources = diff::deleted_resources(state_of(before_, manifests), *transition_.loss,
                                                  shared_.controller_of(before_).argo.version, redactor_);
    note_problems(manifests);
  }

  /// Whether anything differs.
  bool compare_versions() {
    const auto& earlier = manifests_of(before_);
    const auto& later = manifests_of(after_);
    const bool is_whole = earlier.outcome() == Outcome::rendered && later.outcome() == Outcome::rendered;
    const bool is_comparable =
        live_ || (lack_the_same(earlier, later) && (has_resources(earlier) || has_resources(later)));
    if (is_comparable) compare_resources();
    note_move();
    change_.fails = later.outcome() == Outcome::failed && earlier.outcome() != Outcome::failed;
    const bool differs = !transition_.fields.empty() || transition_.loss || !transition_.event.empty() ||
                         change_.moves || (change_.resources && !change_.resources->empty()) || change_.fails;
    if (is_whole) return differs;

    note_problems(later, later.outcome() == Outcome::failed && !change_.fails ? ", as it did before" : "");
    if (later.outcome() == Outcome::rendered) note_problems(earlier, " before the change");
    if (!build_alike(*before_.object, *after_.object)) return differs;
    if (live_ && earlier.outcome() == Outcome::unknown) {
      if (!differs) change_.kind = Change::unknown;
      return true;
    }
    const auto files =
        changed_files(before_.deployed->reach, after_.deployed->reach, formatting_for(*after_.object));
    if (!files.empty()) change_.notes.push_back("the change touches " + listed_files(files));
    return differs || !files.empty();
  }

  void compare_resources() {
    const auto before = state_of(before_, earlier_manifests());
    auto after = state_of(after_, manifests_of(after_));
    // What both sides lack cannot hold a resource that only one of them has.
    after.outcome = Outcome::rendered;
    diff::ComparedStates states{before, after};
    for (const auto& target : before.resources) {
      if (live_ && live_->only_named.contains(&target.object())) states.only_named.insert(target.key);
    }
    const auto compare = [&] {
      auto found =
          diff::compare_resources(states, shared_.controller_of(after_), shared_.ignored_, redactor_);
      change_.resources = std::move(found.changes);
      ignored_ = std::move(found.ignored);
    };
    compare();
    if (change_.resources->empty() || !may_build_at_random(*before_.deployed)) return;

    const auto earlier = rebuild(shared_.before_, before_);
    const auto root_of = [](const manifests::Resource& each) -> auto& { return each.object->root(); };
    if (std::ranges::equal(earlier.resources, manifests_of(before_).resources, {}, root_of, root_of)) return;
    const auto later = rebuild(shared_.after_, after_);
    if (!lack_the_same(earlier, manifests_of(before_)) || !lack_the_same(later, manifests_of(after_))) return;
    const auto before_again = state_of(before_, earlier);
    const auto after_again = state_of(after_, later);
    states.before_again = &before_again;
    states.after_again = &after_again;
    compare();
  }

  static manifests::Result rebuild(const Side& side, const Version& version) {
    const auto argo = model::installation_for(version.installation->world, version.object->ns());
    return side.expander.builder.rebuild(*as_stored(version.deployed->object, argo.version), argo);
  }

  void note_move() {
    const manifests::Result none;
    const auto same_cluster = sync::on_same_cluster(state_of(before_, none), state_of(after_, none));
    const auto& from = before_.object->spec()["destination"];
    const auto& to = after_.object->spec()["destination"];
    if (same_cluster == false) {
      change_.moves = true;
      change_.workloads = Workloads::stranded;
      change_.headline +=
          " moves to another cluster; workloads stranded: nothing removes them from the old one";
    } else if (!change_.resources && from["namespace"].text() != to["namespace"].text()) {
      change_.moves = true;
      change_.workloads =
          sync::prunes_automatically(*after_.object) ? Workloads::destroyed : Workloads::left_running;
      change_.headline +=
          fmt::format(" moves to another namespace; workloads {} in the old one, unless they name it",
                      name_of(*change_.workloads));
    }
    if (!same_cluster && from != to)
      change_.notes.emplace_back(
          "cannot tell whether both destinations are one cluster; if not, its workloads are stranded");
  }

  ApplicationChanges& shared_;
  const Transition& transition_;
  const Version& before_;
  const Version& after_;
  std::vector<model::ObjectKey>& ignored_;
  redact::Redactor redactor_;
  std::optional<LiveManifests> live_;
  ApplicationChange change_ = entry_for(transition_, Change::changed);
};

ApplicationChanges::ApplicationChanges(std::span<const Transition* const> affected, const Side& before,
                                       const Side& after)
    : before_(before), after_(after) {
  sync::Kinds kinds;
  for (const auto* each : affected) {
    kinds.learn(manifests_of(each->before));
    kinds.learn(manifests_of(each->after));
  }
  for (const auto* each : affected) {
    for (const auto& [installation, object, deployed] : {each->before, each->after}) {
      if (object)
        controllers_.try_emplace({installation, object->ns()}, installation->world, object->ns(), kinds);
    }
  }
}

std::optional<ApplicationChange> ApplicationChanges::of(const Transition& transition,
                                                        std::vector<model::ObjectKey>& ignored) {
  return Comparer(*this, transition, ignored).run();
}

std::vector<model::ObjectKey> ApplicationChanges::resources_of(const Version& version) const {
  std::vector<model::ObjectKey> keys;
  if (has_live_resources(version) || manifests_of(version).resources.empty()) return keys;
  const auto known = controllers_.find({version.installation, version.object->ns()});
  const auto state = known != controllers_.end()
                         ? known->second.target_state(*version.object, manifests_of(version))
                         : sync::Controller(version.installation->world, version.object->ns())
                               .target_state(*version.object, manifests_of(version));
  std::ranges::transform(state.resources, std::back_inserter(keys), &sync::Target::key);
  return keys;
}

const sync::Controller& ApplicationChanges::controller_of(const Version& version) const {
  return controllers_.at({version.installation, version.object->ns()});
}

ApplicationChange entry_for(const Transition& transition, Change kind) {
  const auto& [installation, object, deployed] = transition.latest();
  ApplicationChange change{object->ns(), object->name(), installation->name, kind};
  for (const auto* link : deployed->chain()) {
    if (link != deployed) change.chain.push_back(link->object->key());
  }
  const auto event = event_of(transition);
  change.headline = text::printable(redact::text(object->name())) + (event.empty() ? "" : " " + event);
  if (transition.loss) change.workloads = transition.loss->workloads;
  if (!transition.note.empty()) change.notes.push_back(transition.note);
  change.is_successor = transition.is_successor;
  return change;
}

}  // namespace appset::repository
