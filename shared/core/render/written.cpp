#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "model/schema.hpp"
#include "render/decode.hpp"
#include "render/render.hpp"
#include "text/strings.hpp"

namespace appset::render {
namespace {

using document::Member;
using document::Value;

/// Argo CD's test for an empty block does not look at the `overlooked` fields, so they are dropped with it.
void drop_if_empty(Value& parent, std::string_view key,
                   std::initializer_list<std::string_view> overlooked = {}) {
  const auto counts = [&](const Member& member) { return !text::is_one_of(member.key, overlooked); };
  if (std::ranges::none_of(std::as_const(parent)[key].members(), counts)) parent.erase(key);
}

bool rolls(const Value& strategy) {
  return strategy["type"].text() == "RollingSync" && !strategy["rollingSync"]["steps"].items().empty();
}

}  // namespace

Value normalized_spec(const Value& spec) {
  auto normal = decode(spec, model::shape_named("ApplicationSpec"), Reader::api_server).value;
  if (normal["project"].text().empty()) normal.set("project", "default");
  drop_if_empty(normal, "syncPolicy");
  if (auto* source = normal.find("source"); source && !normal.find("sources")) {
    drop_if_empty(*source, "helm");
    drop_if_empty(*source, "directory");
    drop_if_empty(*source, "kustomize",
                  {"forceCommonLabels", "forceCommonAnnotations", "commonAnnotationsEnvsubst",
                   "labelWithoutSelector", "labelIncludeTemplates"});
  }
  return normal;
}

Value as_written(const model::Object& set, const Application& application, bool progressive_syncs) {
  auto written = application.copy_of_object();
  std::erase_if(written.edit("metadata").edit_members(), [](const Member& member) {
    return !text::is_one_of(member.key, {"name", "namespace", "labels", "annotations", "finalizers"});
  });
  auto& spec = written.edit("spec");
  if (progressive_syncs && rolls(set.spec()["strategy"]) && spec["syncPolicy"].find("automated")) {
    spec.edit("syncPolicy").edit("automated").set("enabled", false);
  }
  spec = normalized_spec(spec);
  return written;
}

}  // namespace appset::render
