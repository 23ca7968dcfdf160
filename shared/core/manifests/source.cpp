#include "manifests/source.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "document/patch.hpp"
#include "document/read.hpp"
#include "manifests/error.hpp"
#include "manifests/kustomization.hpp"
#include "model/application_view.hpp"
#include "model/schema.hpp"
#include "render/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::manifests {
namespace {

using document::Value;
using Form = model::Shape::Form;
using SourceField = model::ApplicationView::SourceField;

const model::Shape& source_shape() {
  static const auto& shape = model::shape_named("Source");
  return shape;
}

[[noreturn]] void refuse(std::string message, document::Path field) {
  throw Error(Problem::Kind::invalid_source, std::move(message), std::move(field));
}

void drop_empty_blocks(Value& source) {
  const auto is_switch = [](const document::Member& member) {
    return member.value.is_bool() && member.key != "ignoreMissingComponents";
  };
  if (std::ranges::all_of(source["kustomize"].members(), is_switch)) source.erase("kustomize");
  for (const auto* block : {"helm", "directory"}) {
    if (source[block].members().empty()) source.erase(block);
  }
}

void check_location(const Source& source) {
  if (source.text("repoURL").empty()) refuse("the source has no repoURL", source.field / "repoURL");
  if (source.text("chart").empty()) {
    if (source.text("path").empty() && !(source.is_one_of_several() && source.is_only_a_ref()))
      refuse("the source has neither a path nor a chart", source.field);
  } else if (source.text("targetRevision").empty()) {
    refuse("the chart has no targetRevision", source.field / "targetRevision");
  }
}

void check_hydrator(const Value& hydrator) {
  const document::Path field{"spec", "sourceHydrator"};
  if (hydrator["drySource"]["repoURL"].text().empty())
    refuse("the dry source has no repoURL", field / "drySource" / "repoURL");
  for (const std::string_view target : {"syncSource", "hydrateTo"}) {
    if ((target == "syncSource" || hydrator[target].is_map()) &&
        hydrator[target]["targetBranch"].text().empty())
      refuse(fmt::format("{} has no targetBranch", target), field / target / "targetBranch");
  }
}

void check_refs(const std::vector<Source>& sources) {
  std::set<std::string> seen;
  for (const auto& source : sources) {
    const auto ref = source.text("ref");
    if (ref.empty()) continue;
    const auto is_allowed = [](unsigned char each) {
      return std::isalnum(each) || each == '_' || each == '-';
    };
    if (!std::ranges::all_of(ref, is_allowed)) {
      refuse(fmt::format("the ref {} may hold only letters, digits, _ and -", text::quote(ref)),
             source.field / "ref");
    }
    if (!seen.insert(ref).second)
      refuse(fmt::format("two sources have the ref {}", text::quote(ref)), source.field / "ref");
  }
}

/// Argo CD merges the patch, and decodes the result over the old source. So null removes nothing, and a
/// list's item keeps the fields of the one that stood in its place.
void overlay(Value& target, const Value& patch, const model::Shape& shape) {
  if (patch.is_null()) return;
  if (shape.form == Form::any) {
    document::apply_merge_patch(target, patch);
  } else if (patch.is_list() && shape.form == Form::list) {
    auto& items = target.edit_items();
    items.resize(patch.items().size());
    for (std::size_t index = 0; index < items.size(); ++index)
      overlay(items[index], patch.item(index), *shape.element);
  } else if (patch.is_map() && (shape.form == Form::map || shape.form == Form::record)) {
    target.edit_members();
    for (const auto& member : patch.members()) {
      if (member.value.is_null()) continue;
      if (shape.form == Form::map) {
        overlay(target.edit(member.key), member.value, *shape.element);
      } else if (const auto* field = shape.field_ignoring_case(member.key)) {
        overlay(target.edit(field->name), member.value, *field->shape);
      }
    }
  } else {
    target = patch;
  }
}

std::string normalized_url(const Source& source) {
  auto url = text::ascii_lower(text::trim(source.text("repoURL")));
  if (url.ends_with(".git")) url.resize(url.size() - 4);
  return url;
}

}  // namespace

std::vector<Source> sources_of(const model::Object& application) {
  const model::ApplicationView view(application.spec());
  const bool is_hydrated = view.source_field() == SourceField::source_hydrator;
  if (is_hydrated) check_hydrator(application.spec()["sourceHydrator"]);
  std::vector<Source> sources;
  for (const auto& written : view.sources()) {
    const auto& shape = is_hydrated ? model::shape_named("DrySource") : source_shape();
    auto [value, fault] = render::decode(written.value, shape, render::Reader::api_server);
    if (fault) {
      const auto field = written.field() / fault->path;
      refuse(fmt::format("{} {}", text::printable(field.dotted()), fault->message), field);
    }
    if (view.source_field() == SourceField::source) drop_empty_blocks(value);
    sources.push_back({std::move(value), written.field()});
    if (!is_hydrated) check_location(sources.back());
  }
  check_refs(sources);
  return sources;
}

std::string instance_name(const model::Object& application, std::string_view argo_namespace) {
  const bool is_at_home = application.ns().empty() || application.ns() == argo_namespace;
  return is_at_home ? application.name() : fmt::format("{}_{}", application.ns(), application.name());
}

std::vector<std::string> override_files(std::string_view instance) {
  return {".argocd-source.yaml", fmt::format(".argocd-source-{}.yaml", instance)};
}

void apply_override(Value& source, std::string_view file_text) {
  const auto error = [](std::string_view cause, std::uint32_t line) {
    return Error({.message = fmt::format("the override of the source {}", cause), .line = line});
  };
  Value patch;
  try {
    patch = document::read_yaml(text::decode(file_text));
  } catch (const document::ReadError& cause) {
    throw error(fmt::format("is {}", cause.what()), cause.position().line);
  }
  if (!patch.is_map()) throw error(patch.is_null() ? "is empty" : "is not a map", 1);
  auto merged = source;
  overlay(merged, patch, source_shape());
  auto [value, fault] = render::decode(merged, source_shape(), render::Reader::go);
  if (fault) {
    throw error(fmt::format("is wrong: {} {}", text::printable(fault->path.dotted()), fault->message),
                document::span_of(patch, fault->path).begin.line);
  }
  for (const auto* fixed : {"repoURL", "path", "chart", "targetRevision"}) value.set(fixed, source[fixed]);
  source = std::move(value);
}

Tool tool_of(const Value& source, const FileTree& tree, const std::string& path, const Settings& settings) {
  auto tool = Tool::directory;
  std::vector<std::string> blocks;
  for (const auto& [block, named] : {std::pair{"helm", Tool::helm},
                                     {"kustomize", Tool::kustomize},
                                     {"directory", Tool::directory},
                                     {"plugin", Tool::plugin}}) {
    if (!source.find(block)) continue;
    blocks.emplace_back(block);
    tool = named;
  }
  if (blocks.size() > 1)
    refuse(fmt::format("the source has {}, but may have only one", text::listed(blocks)), {blocks.back()});
  if (!blocks.empty()) return settings.enables(tool) ? tool : Tool::directory;
  for (const auto* file : tree.files_in(path, false)) {
    const auto name = base_name(file->path);
    if (name.ends_with("Chart.yaml") && settings.enables(Tool::helm)) tool = Tool::helm;
    if (text::is_one_of(name, kustomization_names) && settings.enables(Tool::kustomize))
      tool = Tool::kustomize;
  }
  return tool;
}

const Source* referenced_source(std::string_view entry, const Source& source,
                                const std::vector<Source>& sources) {
  if (!source.is_one_of_several() || !entry.starts_with('$')) return nullptr;
  const auto ref = entry.substr(1, entry.find('/') - 1);
  const auto found =
      std::ranges::find(sources, ref, [](const Source& each) { return each.value["ref"].text(); });
  if (ref.empty() || found == sources.end())
    refuse(fmt::format("no source has the ref {}", text::quote(ref)), {});
  if (!found->text("chart").empty())
    refuse(fmt::format("the ref {} is on a chart, but only a git repository can have one", text::quote(ref)),
           {});
  return &*found;
}

bool share_a_repository(const Source& left, const Source& right) {
  return normalized_url(left) == normalized_url(right);
}

}  // namespace appset::manifests
