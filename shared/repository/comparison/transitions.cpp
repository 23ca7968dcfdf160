#include "repository/comparison/transitions.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "diff/update.hpp"
#include "model/as_stored.hpp"
#include "render/render.hpp"
#include "repository/comparison/removal.hpp"
#include "repository/comparison/root_changes.hpp"

namespace appset::repository {
namespace {

using model::ObjectPtr;
using Kind = Transition::Kind;
using Slot = std::pair<const Installation*, model::ObjectKey>;

model::VersionRange argo_cd_of(const Installation& installation, const model::Object& application) {
  return model::installation_for(installation.world, application.ns()).version;
}

/// Without the fields that its Argo CD does not know.
ObjectPtr stored_in(const Installation& installation, const ObjectPtr& application) {
  return as_stored(application, argo_cd_of(installation, *application));
}

/// One attempt at the transitions, on the assumption that the sets, clusters and projects which only the
/// earlier side has are deleted, but for those of `kept`. It adds to `kept` where that turns out to be wrong.
class Attempt {
 public:
  Attempt(Side& before, Side& after, const Pairing& pairing, std::set<const Deployed*>& kept)
      : before_(before), after_(after), pairing_(pairing), kept_(kept) {
    for (auto* side : {&before, &after}) {
      for (auto& installation : side->expansion.installations) {
        for (auto& each : installation.applications) {
          if (!pairing.is_leftover(each)) expanded_.emplace(Slot(&installation, each.object->key()), &each);
        }
      }
    }
  }

  Transitions run() {
    group_sets();
    for (auto& [installations, group] : result_.groups) compare_sets(group);
    for_each_deployed(before_.expansion, [&](const auto&, const Deployed& each) { follow(each); });
    for_each_deployed(after_.expansion, [&](const auto&, const Deployed& each) { add_if_new(each); });
    for (const auto& [installations, group] : result_.groups) add_stranded(group);
    return std::move(result_);
  }

 private:
  /// That of the object's installations, on whichever side it is.
  SetGroup& group_of(const Deployed* earlier, const Deployed* later) {
    const auto* from = earlier ? &pairing_.installation_of(*earlier) : nullptr;
    const auto* to = later ? &pairing_.installation_of(*later) : &pairing_.counterpart(*from);
    return group_between(from ? *from : pairing_.counterpart(*to), *to);
  }

  SetGroup& group_between(const Installation& from, const Installation& to) {
    if (const auto found = result_.groups.find({&from, &to}); found != result_.groups.end())
      return found->second;
    SetGroup group{AssumedWorlds({before_, from}, {after_, to}, pairing_, kept_)};
    return result_.groups.emplace(std::pair(&from, &to), std::move(group)).first->second;
  }

  void group_sets() {
    for (const auto& installation : before_.expansion.installations) {
      group_between(installation, pairing_.counterpart(installation));
      for (const auto& set : installation.sets) {
        if (pairing_.is_leftover(set)) continue;
        const auto* later = static_cast<const DeployedSet*>(pairing_.other(set));
        group_of(&set, later).sets.emplace_back(&set, kept_.contains(&set) ? &set : later);
      }
      for (const auto& application : installation.applications) {
        // A set that takes over a written Application finds it there.
        const auto* later = pairing_.other(application);
        if (later && is_generated(*later) && !is_generated(application))
          group_of(pairing_.other(*later->parent), later->parent).worlds.after.world.put(application.object);
      }
    }
    for (const auto& installation : after_.expansion.installations) {
      for (const auto& set : installation.sets) {
        if (!pairing_.is_leftover(set) && !pairing_.other(set))
          group_of(nullptr, &set).sets.emplace_back(nullptr, &set);
      }
    }
  }

  void compare_sets(SetGroup& group) {
    std::vector<diff::SetPair> pairs;
    pairs.reserve(group.sets.size());
    for (const auto& [earlier, later] : group.sets)
      pairs.push_back({earlier ? earlier->object : nullptr, later ? later->object : nullptr});
    const auto renderable = [](const AssumedWorld& assumed) {
      return diff::RenderableWorld{assumed.world,
                                   [&](const auto& set, const auto&) { return assumed.render(set); }};
    };
    group.comparison = diff::compare(renderable(group.worlds.before), renderable(group.worlds.after), pairs);
    for (std::size_t index = 0; index < pairs.size(); ++index)
      add_generated(group, group.comparison.sets[index], group.sets[index].first, group.sets[index].second);
  }

  void add_generated(const SetGroup& group, diff::SetChange& change, const Deployed* old_set,
                     const Deployed* new_set) {
    const auto& from = group.worlds.before.installation;
    const auto& to = group.worlds.after.installation;
    std::map<ObjectPtr, Transition*> existing;
    const auto of = [&](const ObjectPtr& application) -> Transition& {
      auto& transition = existing[application];
      if (!transition) transition = &add({Kind::stays, version(from, application, old_set), {&to}});
      transition->set = &change;
      return *transition;
    };
    for (const auto& deletion : change.deleted) {
      auto& transition = of(deletion.application);
      transition.kind = Kind::deleted;
      transition.loss = static_cast<const diff::Loss&>(deletion);
      transition.successor = deletion.successor;
    }
    for (const auto& update : change.changed) {
      auto& transition = of(update.application);
      transition.after = version(to, update.updated, new_set);
      transition.fields = update.fields;
      if (update.adopted) transition.event = "is adopted";
    }
    for (const auto& loss : change.stranded) of(loss.application).loss = loss;
    for (const auto& application : change.existing) {
      auto& transition = of(application);
      if (transition.kind == Kind::stays && !transition.after.object)
        transition.after = version(to, application, new_set);
    }
    const auto doubt = old_set ? "" : why_maybe_not_new(*new_set, before_, after_, pairing_);
    if (!doubt.empty()) {
      change.unknowns.push_back("what exists before the change: " + doubt);
      change.created.clear();
    }
    for (const auto& application : change.created)
      add({Kind::created, {&from}, version(to, application, new_set)}).set = &change;
  }

  /// The expansion's own Application if that builds the same. `model` has the place in the chain otherwise.
  Version version(const Installation& installation, const ObjectPtr& object, const Deployed* model) {
    const auto found = expanded_.find({&installation, object->key()});
    if (found != expanded_.end() && (build_alike(*found->second->object, *object) ||
                                     build_alike(*stored_in(installation, found->second->object), *object)))
      return {&installation, object, found->second};
    auto& made = result_.unexpanded.emplace_back();
    made.object = object;
    if (model) {
      made.entry_point = model->entry_point;
      made.parent = model->object->role() == model::Role::application_set ? model : model->parent;
    }
    return {&installation, object, &made};
  }

  Transition& add(Transition transition) {
    auto& added = result_.applications.emplace_back(std::move(transition));
    if (added.before.object)
      by_earlier_.emplace(Slot(added.before.installation, added.before.object->key()), &added);
    return added;
  }

  /// Decides on an earlier object, once. Null unless it is an Application that exists.
  const Transition* follow(const Deployed& earlier) {
    const auto& from = pairing_.installation_of(earlier);
    if (const auto found = by_earlier_.find({&from, earlier.object->key()}); found != by_earlier_.end())
      return found->second;
    if (pairing_.is_leftover(earlier) || is_generated(earlier)) return nullptr;
    const auto* later = pairing_.other(earlier);
    if (earlier.object->role() != model::Role::application) {
      follow_other(earlier, later);
      return nullptr;
    }
    auto& group = group_of(&earlier, later);
    const auto& to = group.worlds.after.installation;
    const auto stored = stored_in(from, earlier.object);
    Transition transition{Kind::stays, version(from, stored, &earlier), {&to}};
    if (later && !is_generated(*later)) {
      auto update = diff::applied(stored, stored_in(to, later->object));
      transition.after = version(to, update.updated, later);
      transition.fields = std::move(update.fields);
      return &add(std::move(transition));
    }
    const auto removal = later ? Removal{Removal::Kind::kept} : removal_of(earlier);
    transition.note = removal.reason;
    if (removal.kind == Removal::Kind::deleted) {
      transition.kind = Kind::deleted;
      transition.loss = diff::Destinations(group.worlds.after.world).deletion_of(earlier.object);
    } else {
      if (removal.kind == Removal::Kind::undecided) transition.kind = Kind::undecided;
      if (removal.kind == Removal::Kind::orphaned)
        transition.event = "stays, but nothing deploys it any more";
      transition.after = version(to, stored, &earlier);
    }
    return &add(std::move(transition));
  }

  void follow_other(const Deployed& earlier, const Deployed* later) {
    const auto removal = later ? Removal{Removal::Kind::kept} : removal_of(earlier);
    if (!later && removal.kind != Removal::Kind::deleted) kept_.insert(&earlier);
    if (removal.kind == Removal::Kind::undecided && earlier.object->role() == model::Role::application_set) {
      result_.undecided_sets.emplace(&earlier, removal.reason);
    } else if (auto remark = remark_on(&earlier, later, removal)) {
      add_remark(*std::move(remark), earlier);
    }
  }

  Removal removal_of(const Deployed& gone) {
    if (!after_.expansion.limits_reached.empty())
      return {Removal::Kind::undecided, after_.expansion.limits_reached.front()};
    if (!gone.parent) return removal_from_entry_point(gone, before_, after_, pairing_);
    const auto* parent = follow(*gone.parent);
    if (!parent) return {Removal::Kind::kept};
    if (parent->kind == Kind::undecided) return {Removal::Kind::undecided, "its parent may be deleted"};
    if (parent->kind == Kind::deleted)
      return removal_with_parent(gone, *parent->loss,
                                 argo_cd_of(*parent->before.installation, *parent->before.object));
    const auto& [installation, object, deployed] = parent->after;
    after_.expander.build(*installation, {&deployed, 1});
    const bool is_live_as_it_was =
        !deployer_of(gone)->manifests && build_alike(*parent->before.object, *object);
    return removal_by_parent(gone, *object, *deployed->manifests,
                             !deployed->reach.digest.empty() && !is_live_as_it_was,
                             argo_cd_of(*installation, *object));
  }

  void add_if_new(const Deployed& later) {
    if (pairing_.is_leftover(later) || is_generated(later)) return;
    const auto* earlier = pairing_.other(later);
    const bool is_application = later.object->role() == model::Role::application;
    // A set deletes what it no longer generates, and whoever has written it creates it anew.
    if (earlier && !(is_application && is_generated(*earlier))) return;
    if (!is_application) {
      if (auto remark = remark_on(nullptr, &later, {})) add_remark(*std::move(remark), later);
      return;
    }
    const auto& to = pairing_.installation_of(later);
    const auto doubt = why_maybe_not_new(later, before_, after_, pairing_);
    add({doubt.empty() ? Kind::created : Kind::undecided,
         {&pairing_.counterpart(to)},
         version(to, stored_in(to, later.object), &later)})
        .note = doubt;
  }

  /// A file that serves several installations is mentioned once.
  void add_remark(diff::Remark remark, const Deployed& subject) {
    remark.installation = pairing_.installation_of(subject).name;
    if (remarked_.emplace(subject.root, remark.subject).second) result_.remarks.push_back(std::move(remark));
  }

  void add_stranded(const SetGroup& group) {
    const auto& from = group.worlds.before.installation;
    for (const auto& loss : group.comparison.stranded) {
      const auto found = by_earlier_.find({&from, loss.application->key()});
      if (found != by_earlier_.end()) {
        if (found->second->kind == Kind::stays) found->second->loss = loss;
      } else if (diff::is_live(*loss.application)) {
        add({Kind::stays,
             version(from, loss.application, nullptr),
             version(group.worlds.after.installation, loss.application, nullptr),
             {},
             loss});
      }
    }
  }

  Side& before_;
  Side& after_;
  const Pairing& pairing_;
  std::set<const Deployed*>& kept_;
  Transitions result_;
  std::map<Slot, DeployedApplication*> expanded_;
  std::map<Slot, Transition*> by_earlier_;
  std::set<std::pair<std::string, model::ObjectKey>> remarked_;
};

void mark_successors(Transitions& transitions) {
  std::set<ObjectPtr> successors;
  for (const auto& each : transitions.applications) successors.insert(each.successor);
  for (auto& each : transitions.applications)
    each.is_successor = each.kind == Kind::created && successors.contains(each.after.object);
}

}  // namespace

Transitions find_transitions(Side& before, Side& after, const Pairing& pairing) {
  for (std::set<const Deployed*> kept;;) {
    const auto count = kept.size();
    auto transitions = Attempt(before, after, pairing, kept).run();
    if (kept.size() > count) continue;
    mark_successors(transitions);
    return transitions;
  }
}

bool build_alike(const model::Object& application, const model::Object& other) {
  const auto are_alike = [](const document::Value& spec, const document::Value& other_spec) {
    return std::ranges::all_of(std::array{"source", "sources", "sourceHydrator", "destination", "project"},
                               [&](const char* field) { return spec[field] == other_spec[field]; });
  };
  return are_alike(application.spec(), other.spec()) ||
         are_alike(render::normalized_spec(application.spec()), render::normalized_spec(other.spec()));
}

}  // namespace appset::repository
