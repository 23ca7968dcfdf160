#include "diff/resources.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "diff/random_values.hpp"
#include "diff/shown.hpp"
#include "model/keys.hpp"
#include "model/secret.hpp"
#include "sync/hooks.hpp"
#include "sync/options.hpp"
#include "sync/pruning.hpp"
#include "text/strings.hpp"

namespace appset::diff {
namespace {

using document::Value;
using model::ObjectKey;
using sync::Target;
using sync::TargetState;
using Kind = ResourceChange::Kind;

void drop_nulls(Value& value) {
  if (value.is_list()) {
    for (auto& item : value.edit_items()) drop_nulls(item);
  } else if (value.is_map()) {
    std::erase_if(value.edit_members(), [](const auto& member) { return member.value.is_null(); });
    for (auto& member : value.edit_members()) drop_nulls(member.value);
  }
}

void drop_empty_parts(Value& object) {
  drop_nulls(object);
  std::erase_if(object.edit("metadata").edit_members(),
                [](const auto& field) { return field.value.is_map() && field.value.members().empty(); });
}

ObjectKey named_key(const Target& target) {
  auto key = target.key;
  if (key.name.empty()) key.name = target.object().metadata()["generateName"].text();
  return key;
}

/// Resources and hooks. Several may share a `generateName`, so each has its number among those.
using Targets = std::map<std::pair<ObjectKey, int>, const Target*>;

Targets targets_of(const TargetState* state) {
  Targets targets;
  if (!state) return targets;
  for (const auto* list : {&state->resources, &state->hooks}) {
    for (const auto& target : *list) {
      for (int number = 0; !targets.emplace(std::pair(named_key(target), number), &target).second;) ++number;
    }
  }
  return targets;
}

Value content_of(const Target& target) {
  return comparable_resource(target.object(), target.key);
}

ResourceChange change_of(const Target& target, Kind kind, ShownObject object, std::string_view reason = {}) {
  return {.key = named_key(target),
          .kind = kind,
          .holds_data = sync::holds_data(target.key),
          .reason = std::string(reason),
          .file = target.resource->file,
          .is_hook = sync::is_hook(target.object()) || sync::phases_of(target.object()).empty(),
          .object = std::move(object)};
}

std::vector<ResourceChange> by_kind(std::vector<ResourceChange> changes) {
  std::ranges::stable_sort(changes, {}, [](const auto& each) {
    return std::pair(each.kind, each.kind > Kind::left || !each.holds_data);
  });
  return changes;
}

class ResourceComparer {
 public:
  ResourceComparer(const ComparedStates& states, const sync::Controller& controller,
                   IgnoredDifferences& ignored, const redact::Redactor& redactor)
      : states_(states), controller_(controller), ignored_(ignored), redactor_(redactor) {}

  ResourceChanges run() {
    std::map<const Target*, sync::Fate> fates;
    for (const auto& [target, fate] : sync::removals(controller_, states_.before, states_.after))
      fates.emplace(target, fate);
    auto unpaired = after_;
    for (const auto& [slot, target] : before_) {
      const auto fate = fates.find(target);
      if (fate == fates.end() && unpaired.erase(slot) > 0) {
        compare(slot);
      } else if (!has_random_name(slot, before_again_)) {
        remove(*target, fate == fates.end() ? sync::Fate::hook : fate->second);
      }
    }
    for (const auto& [slot, target] : unpaired) {
      if (has_random_name(slot, after_again_)) continue;
      result_.changes.push_back(
          change_of(*target, Kind::created, show({}, content_of(*target), {}, redactor_)));
    }
    result_.changes = by_kind(std::move(result_.changes));
    return std::move(result_);
  }

 private:
  using Slot = Targets::key_type;

  /// It counts only if the other side has none of its kind.
  bool has_random_name(const Slot& slot, const Targets& again) const {
    const auto has_one = [&](const Targets& first, const Targets& second) {
      return std::ranges::any_of(first, [&](const auto& each) {
        return each.first.first.kind == slot.first.kind && !second.contains(each.first);
      });
    };
    return states_.after_again && !again.contains(slot) && has_one(before_, before_again_) &&
           has_one(after_, after_again_);
  }

  void remove(const Target& target, sync::Fate fate) {
    const auto content = states_.only_named.contains(target.key) ? Value() : content_of(target);
    result_.changes.push_back(change_of(target, sync::is_pruned(fate) ? Kind::pruned : Kind::left,
                                        show(content, {}, {}, redactor_),
                                        fate == sync::Fate::pruned ? "" : sync::reason_for(fate)));
  }

  void compare(const Slot& slot) {
    const auto& old_target = *before_.at(slot);
    const auto& new_target = *after_.at(slot);
    if (states_.only_named.contains(old_target.key) ||
        old_target.object().root() == new_target.object().root())
      return;
    auto before = content_of(old_target);
    auto after = content_of(new_target);
    if (before_again_.contains(slot) && after_again_.contains(slot)) {
      after = without_random_changes({before, content_of(*before_again_.at(slot))},
                                     {after, content_of(*after_again_.at(slot))});
      drop_empty_parts(after);
    }
    if (before == after) return;
    // A hook is never compared, so it is always applied as it is.
    if (!sync::is_hook(new_target.object())) {
      for (auto* side : {&before, &after}) {
        ignored_.remove_from(*side, new_target.key, *states_.after.application, controller_.argo);
        drop_empty_parts(*side);
      }
    }
    const auto fields = changes_between(before, after, Lists::by_name);
    if (fields.empty()) return result_.ignored.push_back(new_target.key);
    result_.changes.push_back(change_of(new_target, Kind::changed, show(before, after, fields, redactor_)));
  }

  const ComparedStates& states_;
  const sync::Controller& controller_;
  IgnoredDifferences& ignored_;
  const redact::Redactor& redactor_;
  const Targets before_ = targets_of(&states_.before);
  const Targets after_ = targets_of(&states_.after);
  const Targets before_again_ = targets_of(states_.before_again);
  const Targets after_again_ = targets_of(states_.after_again);
  ResourceChanges result_;
};

}  // namespace

Value comparable_resource(const model::Object& object, const ObjectKey& key) {
  auto root = object.root();
  root.erase("status");
  auto& metadata = root.edit("metadata");
  metadata.set("namespace", key.ns.empty() ? Value() : Value(key.ns));
  for (const auto* field : {"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"})
    metadata.erase(field);
  if (auto* annotations = metadata.find("annotations"); annotations && annotations->is_map()) {
    annotations->erase("argocd.argoproj.io/tracking-id");
    annotations->erase(model::keys::last_applied);
  }
  drop_empty_parts(root);
  return root;
}

void learn_secrets(redact::Redactor& redactor, const manifests::Result& manifests) {
  for (const auto& resource : manifests.resources) {
    if (!resource.object->is_secret()) continue;
    const auto& root = resource.object->root();
    for (const auto* section : {"data", "stringData"}) {
      for (const auto& entry : root[section].members()) {
        const auto value = model::secret_entry(root, entry.key).value_or("");
        const auto meaning = redact::meaning_of(entry.key);
        // A user's name, or a line of a configuration file, would mask much that is no secret.
        if (meaning == redact::Meaning::credential ||
            (meaning == redact::Meaning::neutral && !text::contains(text::trim(value), "\n")))
          redactor.remember(value);
      }
    }
  }
}

ResourceChanges compare_resources(const ComparedStates& states, const sync::Controller& controller,
                                  IgnoredDifferences& ignored, const redact::Redactor& redactor) {
  return ResourceComparer(states, controller, ignored, redactor).run();
}

std::vector<ResourceChange> created_resources(const TargetState& state, const redact::Redactor& redactor) {
  std::vector<ResourceChange> changes;
  for (const auto& [slot, target] : targets_of(&state))
    changes.push_back(change_of(*target, Kind::created, show({}, content_of(*target), {}, redactor)));
  return changes;
}

std::vector<ResourceChange> deleted_resources(const TargetState& state, const Loss& loss,
                                              const model::VersionRange& version,
                                              const redact::Redactor& redactor) {
  std::vector<ResourceChange> changes;
  changes.reserve(state.resources.size());
  for (const auto& target : state.resources) {
    const auto reason = loss.workloads == Workloads::destroyed
                            ? why_spared(target.object(), *state.application, version)
                            : "it outlives the Application";
    changes.push_back(change_of(target, reason.empty() ? Kind::pruned : Kind::left,
                                show(content_of(target), {}, {}, redactor), reason));
  }
  return by_kind(std::move(changes));
}

std::string_view why_spared(const model::Object& resource, const model::Object& application,
                            const model::VersionRange& version) {
  if (sync::is_crd(resource)) return "a CustomResourceDefinition is never deleted";
  if (sync::option_value(application, resource, "Delete", version) == "false") return "Delete=false keeps it";
  if (resource.annotations()["helm.sh/resource-policy"] == "keep") return "helm.sh/resource-policy keeps it";
  return {};
}

}  // namespace appset::diff
