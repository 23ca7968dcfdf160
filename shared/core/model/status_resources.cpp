#include "model/status_resources.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "text/strings.hpp"

namespace appset::model {
namespace {

using document::Value;

constexpr auto groups_and_kinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"argoproj.io", "Application"},
    {"argoproj.io", "ApplicationSet"},
    {"argoproj.io", "AppProject"},
    {"", "Secret"},
    {"", "Namespace"},
    {"", claim_kind},
    {"apps", "StatefulSet"},
});

std::vector<Resource> read_list(const Value& list) {
  std::vector<Resource> resources;
  for (const auto& item : list.items()) {
    const std::pair type(item["group"].text(), item["kind"].text());
    if (std::ranges::find(groups_and_kinds, type) == groups_and_kinds.end() || item["hook"].is_true())
      continue;
    resources.push_back({type.second, item["namespace"].text(), item["name"].text(),
                         item["requiresPruning"].is_true(), item["status"].text() == "OutOfSync"});
  }
  return resources;
}

// Each line is KIND/NAMESPACE/NAME/FLAGS.
std::vector<Resource> read_condensed(std::string_view lines) {
  std::vector<Resource> resources;
  for (const auto line : text::split(lines, '\n')) {
    const auto fields = text::split(line, '/');
    if (fields.size() != 4) continue;
    resources.push_back(
        {fields[0], fields[1], fields[2], text::contains(fields[3], "p"), text::contains(fields[3], "o")});
  }
  return resources;
}

}  // namespace

std::vector<Resource> resources_of(const Object& application) {
  const auto& listed = application.status()["resources"];
  return listed.is_string() ? read_condensed(listed.text()) : read_list(listed);
}

void condense_resources(Value& application) {
  auto* status = application.find("status");
  if (!status || !(*status)["resources"].is_list()) return;
  const auto home = (*status)["controllerNamespace"].text();
  std::string lines;
  for (const auto& each : read_list((*status)["resources"])) {
    // A Secret outside Argo CD's namespace is no cluster's.
    if (each.kind == "Secret" && !home.empty() && each.ns != home) continue;
    lines += fmt::format("{}/{}/{}/{}{}\n", each.kind, each.ns, each.name, each.requires_pruning ? "p" : "",
                         each.out_of_sync ? "o" : "");
  }
  if (lines.empty()) {
    status->erase("resources");
  } else {
    lines.shrink_to_fit();
    status->set("resources", std::move(lines));
  }
}

}  // namespace appset::model
