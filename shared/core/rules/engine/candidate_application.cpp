#include "rules/engine/candidate_application.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <variant>

#include "model/application_view.hpp"
#include "model/name_start.hpp"
#include "model/world.hpp"
#include "render/render.hpp"
#include "rules/engine/generators.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

using document::Path;
using document::Value;

constexpr std::size_t most_unrendered = 100;
constexpr std::size_t most_unrendered_bytes = std::size_t{16} << 20;

const Path patch_path{"spec", "templatePatch"};

bool has_placeholder(std::string_view text) {
  return text::contains(text, "{{");
}

// A failure may go away when other objects change, or in a newer Argo CD that knows the function.
bool may_pass(const render::Failure& failure) {
  return !failure.from_set_alone || failure.kind == render::Failure::Kind::undefined_function;
}

// For each entry of `spec.generators`, whether Applications of it may be missing from the rendering.
std::vector<bool> hiding_generators(const model::Object& set, const render::Result& rendering) {
  const auto count = set.spec()["generators"].items().size();
  std::vector<bool> hides(count, std::ranges::any_of(rendering.failures, may_pass));
  for (const auto& unknown : rendering.unknowns) {
    if (!unknown.hides_applications) continue;
    const auto& steps = unknown.place.path.steps();
    const auto* index = steps.size() > 2 ? std::get_if<std::size_t>(&steps[2]) : nullptr;
    if (unknown.kind != render::Unknown::Kind::generator || !index) return std::vector(count, true);
    hides.at(*index) = true;
  }
  return hides;
}

// Argo CD uses the template unrendered for a row with no keys, so a list of one such row gives the template.
render::Result unrendered(const model::Object& set, Value generators) {
  auto root = Value::map({{"apiVersion", set.root()["apiVersion"]},
                          {"kind", set.kind()},
                          {"metadata", Value::map({{"name", set.name()}})},
                          {"spec", Value::map({{"template", set.spec()["template"]},
                                               {"templatePatch", set.spec()["templatePatch"]}})}});
  root.edit("spec").set("generators", std::move(generators));
  const model::World nothing;
  const render::Options options{.limits = {.application_bytes = most_unrendered_bytes}};
  auto result = render::render(model::Object(root, set.ns()), nothing, {}, options);
  if (result.failures.empty()) return result;
  // A patch with conditions or loops is no YAML until it is rendered.
  root.edit("spec").erase("templatePatch");
  return render::render(model::Object(std::move(root), set.ns()), nothing, {}, options);
}

}  // namespace

const render::Unknown* stopped_at_limit(const render::Result& rendering) {
  const auto found =
      std::ranges::find(rendering.unknowns, render::Unknown::Kind::budget, &render::Unknown::kind);
  return found == rendering.unknowns.end() ? nullptr : &*found;
}

bool may_hide_applications(const render::Result& rendering) {
  return std::ranges::any_of(rendering.failures, may_pass) ||
         std::ranges::any_of(rendering.unknowns, &render::Unknown::hides_applications);
}

bool CandidateApplication::awaits_patch(const Path& path) const {
  return unrendered_ && path != Path{"spec", "project"} &&
         has_placeholder(written_->spec()["templatePatch"].text());
}

bool CandidateApplication::patch_may_write(const Path& path) const {
  const auto* key = std::get_if<std::string>(&path.steps().back());
  return key && awaits_patch(path) && text::contains(written_->spec()["templatePatch"].text(), *key) &&
         origin_of(path) != patch_path;
}

Known CandidateApplication::string_at(const Path& path) const {
  const auto* value = find(root(), path);
  const auto text = value ? value->text() : "";
  if (!generated_) return {text};
  if (!generated_->knows(path) || patch_may_write(path) ||
      (!value && is_open(path.parent()) && path != Path{"spec", "project"}))
    return {"", false};
  if (!unrendered_ || !has_placeholder(text)) return {text};
  return {model::literal_start(text), false};
}

bool CandidateApplication::is_open(const Path& path) const {
  if (!generated_) return false;
  const auto holds_path = [&](const Path& unknown) { return path.starts_with(unknown); };
  if (std::ranges::any_of(generated_->unknown_fields, holds_path) || awaits_patch(path)) return true;
  const auto* value = find(root(), path);
  return unrendered_ && value &&
         std::ranges::any_of(value->members(), has_placeholder, &document::Member::key);
}

Path CandidateApplication::origin_of(const Path& path) const {
  return generated_ ? render::origin_of(*written_, *generated_, path) : path;
}

std::vector<Path> CandidateApplication::sources() const {
  using enum model::ApplicationView::SourceField;
  const model::ApplicationView application(root()["spec"]);
  std::vector<Path> paths;
  for (const auto field : {source, sources, source_hydrator}) {
    for (const auto& each : application.sources_in(field)) {
      if (field == sources || has_content(each.value)) paths.push_back(each.field());
    }
  }
  return paths;
}

std::vector<UnrenderedApplication> unrendered_applications_of(const model::Object& set,
                                                              const render::Result& rendering) {
  struct Wanted {
    std::size_t index;
    std::string_view kind;
  };
  const auto entries = set.spec()["generators"].items();
  const auto hides = hiding_generators(set, rendering);
  std::vector<bool> has_yielded(entries.size());
  for (const auto& application : rendering.applications) has_yielded.at(application.generator_index) = true;

  std::vector<Wanted> wanted;
  auto generators = Value::list();
  // Generators with no template of their own share the set's.
  std::map<bool, bool> has_plain;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (has_yielded[index] && !hides[index]) continue;
    for (const auto* generator : GeneratorEntry{entries[index]}.generators()) {
      const auto& own = generator->value["template"];
      if (!has_content(own) && std::exchange(has_plain[hides[index]], true)) continue;
      const auto list = Value::map({{"elements", Value::list({Value::map()})}, {"template", own}});
      if (wanted.size() < most_unrendered) generators.append(Value::map({{"list", list}}));
      wanted.push_back({index, generator->key});
    }
  }
  std::vector<UnrenderedApplication> unrendered_applications;
  if (wanted.empty()) return unrendered_applications;
  auto templates = unrendered(set, std::move(generators));
  for (auto& application : templates.applications) {
    const auto [index, kind] = wanted.at(application.generator_index);
    application.generator_index = index;
    application.generator_kind = kind;
    unrendered_applications.push_back({std::move(application), hides[index]});
  }
  // Of the templates that were too many, too large or faulty, nothing is known.
  if (unrendered_applications.size() < wanted.size()) {
    unrendered_applications.push_back(
        {{.generator_index = wanted.front().index,
          .generator_kind = wanted.front().kind,
          .unknown_fields = {Path()}},
         may_hide_applications(rendering),
         wanted.size() > most_unrendered || stopped_at_limit(templates) != nullptr});
  }
  return unrendered_applications;
}

}  // namespace appset::rules
