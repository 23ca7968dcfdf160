#include "model/as_stored.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "model/fields.hpp"

namespace appset::model {
namespace {

using document::Value;
using Place = Novelty::Place;

template <typename Visit>
void for_each_item(Value* list, const Visit& visit) {
  if (!list || !list->is_list()) return;
  for (auto& item : list->edit_items()) visit(item);
}

void prune(Value& value, Place place, const Has& has) {
  for (const auto& novelty : novelties()) {
    if (novelty.place == place && !fields_at(value, novelty.name).empty() && !has(novelty.since))
      erase_fields_at(value, novelty.name);
  }
}

void prune_application_spec(Value& spec, const Has& has) {
  const auto prune_source = [&](Value& source) { prune(source, Place::source, has); };
  prune(spec, Place::application, has);
  if (auto* source = spec.find("source")) prune_source(*source);
  for_each_item(spec.find("sources"), prune_source);
}

void prune_templates_and_generators(Value& holder, const Has& has) {
  if (auto* own = holder.find("template"); own && own->find("spec"))
    prune_generated_spec(own->edit("spec"), has);
  for_each_item(holder.find("generators"), [&](Value& entry) {
    if (!entry.is_map()) return;
    prune(entry, Place::generator, has);
    for (auto& generator : entry.edit_members()) prune_templates_and_generators(generator.value, has);
  });
}

}  // namespace

bool may_prune(const VersionRange& version) {
  return version.oldest < assumed_version().oldest;
}

void prune_set_spec(Value& spec, const Has& has) {
  prune(spec, Place::set, has);
  prune_templates_and_generators(spec, has);
}

void prune_generated_spec(Value& spec, const Has& has) {
  prune_application_spec(spec, has);
  const auto is_false_switch = [](const document::Member& member) {
    return member.key != "enabled" && member.value == Value(false);
  };
  if (std::ranges::any_of(spec["syncPolicy"]["automated"].members(), is_false_switch) &&
      !has(since::keeps_false_in_automated))
    std::erase_if(spec.edit("syncPolicy").edit("automated").edit_members(), is_false_switch);
}

ObjectPtr as_stored(const ObjectPtr& application, const VersionRange& version) {
  if (!may_prune(version)) return application;
  auto spec = application->spec();
  prune_application_spec(spec, [&](const Since& since) { return surely_has(version, since); });
  if (spec == application->spec()) return application;
  auto root = application->root();
  root.set("spec", std::move(spec));
  return std::make_shared<Object>(document::Document{std::move(root), {}}, application->ns(),
                                  application->source());
}

}  // namespace appset::model
