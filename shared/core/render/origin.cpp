#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "render/application_maker.hpp"
#include "render/render.hpp"

namespace appset::render {
namespace {

using document::Member;
using document::Path;
using document::Value;

const Value& child_at(const Value& parent, const Path::Step& step) {
  const auto* key = std::get_if<std::string>(&step);
  return key ? parent[*key] : parent.item(std::get<std::size_t>(step));
}

// Matches by span, because a templated key is spelt differently in the Application, and a patch moves
// finalizers.
Path::Step step_in_template(const Value& rendered, const Value& written, const Path::Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) {
    const auto* member = rendered.member(*key);
    if (!member || member->key_span.begin.line == 0 || written.find(*key)) return step;
    const auto found = std::ranges::find(written.members(), member->key_span, &Member::key_span);
    return found == written.members().end() ? step : found->key;
  }
  const auto span = child_at(rendered, step).span();
  if (span.begin.line == 0 || child_at(written, step).span() == span) return step;
  const auto items = written.items();
  const auto found = std::ranges::find(items, span, &Value::span);
  return found == items.end() ? step : static_cast<std::size_t>(found - items.begin());
}

Path path_in_template(const Value& application, const Value& template_value, const Path& path) {
  const Value* rendered = &application;
  const Value* written = &template_value;
  std::vector<Path::Step> steps;
  for (const auto& step : path.steps()) {
    steps.push_back(step_in_template(*rendered, *written, step));
    rendered = &child_at(*rendered, step);
    written = &child_at(*written, steps.back());
  }
  return Path(std::move(steps));
}

/// Whether the patch wrote the path. A map that both the template and the patch add to counts as the
/// template's.
bool is_patched(const Application& application, const Path& path, bool is_in_template) {
  if (!application.patch || path == Path{"spec", "project"} || path == Path{"metadata", "namespace"})
    return false;
  const Value* patch = application.patch.get();
  if (path.parent() == Path{"metadata", "finalizers"}) {
    const auto* finalizer = document::find(application.built, path);
    const auto added = (*patch)["metadata"]["finalizers"].items();
    return finalizer && std::ranges::find(added, *finalizer) != added.end();
  }
  for (const auto& step : path.steps()) {
    if (!patch->is_map()) break;
    const auto* key = std::get_if<std::string>(&step);
    patch = key ? patch->find(*key) : nullptr;
    if (!patch) return false;
  }
  return !patch->is_map() || !is_in_template;
}

}  // namespace

Path origin_of(const model::Object& set, const Application& application, const Path& path) {
  const auto& own = own_template(set.spec(), application);
  // A row has its template's keys and spans.
  const auto& object =
      application.filled_template ? application.filled_template->unfilled() : application.built;
  const auto in_own = path_in_template(object, own, path);
  auto origin = overrides(own, in_own)
                    ? application.generator() / "template" / in_own
                    : Path{"spec", "template"} / path_in_template(object, set.spec()["template"], path);
  const bool is_in_template = document::find(set.root(), origin) != nullptr;
  return is_patched(application, path, is_in_template) ? Path{"spec", "templatePatch"} : origin;
}

document::Span span_of(const model::Object& set, const Place& place) {
  if (place.in_key) return document::key_span_of(set.root(), place.path);
  const auto* value = document::find(set.root(), place.path);
  if (value && value->is_string() && place.extent.size > 0 && set.source()) {
    return set.source()->locate(*value, place.extent.offset, place.extent.size);
  }
  return document::span_of(set.root(), place.path);
}

}  // namespace appset::render
