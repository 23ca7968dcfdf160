#include "repository/validation/git_globbing.hpp"

#include <algorithm>
#include <memory>
#include <string_view>

#include <fmt/format.h>

#include "model/installation.hpp"
#include "model/set_view.hpp"
#include "repository/expansion/installation_world.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using document::Value;

constexpr std::string_view parameter = "applicationsetcontroller.enable.new.git.file.globbing";

bool has_file_pattern(const model::Object& set) {
  const auto is_pattern = [](const Value& file) {
    return file["path"].text().find_first_of("*?[{") != std::string_view::npos;
  };
  return std::ranges::any_of(
      model::SetView(set).generator_entries(), [&](const model::GeneratorEntry& entry) {
        return std::ranges::any_of(entry.generator("git")["files"].items(), is_pattern);
      });
}

model::World with_new_globbing(model::World world, const model::Installation& argo) {
  auto root = argo.parameters ? argo.parameters->root()
                              : Value::map({{"apiVersion", "v1"},
                                            {"kind", "ConfigMap"},
                                            {"metadata", Value::map({{"name", "argocd-cmd-params-cm"}})}});
  root.edit("data").set(parameter, "true");
  world.put(std::make_shared<model::Object>(std::move(root), argo.ns));
  return world;
}

std::string describe(const render::Result& result) {
  return result.failures.empty() ? "gives " + text::counted(result.applications.size(), "Application")
                                 : "fails";
}

}  // namespace

std::optional<std::string> doubt_about_globbing(const DeployedSet& set, const Installation& installation,
                                                const Expander::Render& render) {
  const auto& object = *set.object;
  if (!has_file_pattern(object)) return std::nullopt;
  const auto& world = installation.world;
  const auto argo = installation_for(world, object.ns());
  if (argo.knows_parameter(parameter)) return std::nullopt;
  const auto other = render(
      object, with_new_globbing(
                  installation.projects_are_complete ? world.copy() : with_projects_unknown(world), argo));
  const auto objects_of = &render::Application::object;
  if (other.failures.empty() == set.rendered.failures.empty() &&
      std::ranges::equal(other.applications, set.rendered.applications, {}, objects_of, objects_of))
    return std::nullopt;
  return text::printable(
      fmt::format("ApplicationSet {}/{} with the new git file globbing, where it {}. The input does not say "
                  "which is on, so "
                  "it was judged with the old, where it {}; choose with --git-file-globbing",
                  object.ns(), object.name(), describe(other), describe(set.rendered)));
}

}  // namespace appset::repository
