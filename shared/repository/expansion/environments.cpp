#include "repository/expansion/environments.hpp"

#include <algorithm>
#include <filesystem>

#include "files/manifests.hpp"
#include "model/object.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using document::Value;

/// Helm and its testing tools give these folders a meaning of their own.
bool is_reserved(std::string_view inside) {
  return inside == "values.yaml" || inside.starts_with('.') ||
         text::is_one_of(text::split(inside, '/').front(), {"templates", "charts", "crds", "ci", "tests"});
}

bool is_values_for(const Value& values, const Value& defaults, const Value& chart,
                   std::string_view templates) {
  if (values.members().empty() || model::is_object(values)) return false;
  const auto is_read = [&](const document::Member& member) {
    const auto is_its = [&](const Value& dependency) {
      return dependency["name"].text() == member.key || dependency["alias"].text() == member.key;
    };
    return defaults.find(member.key) || text::contains(templates, ".Values." + member.key) ||
           std::ranges::any_of(chart["dependencies"].items(), is_its);
  };
  return std::ranges::any_of(values.members(), is_read);
}

}  // namespace

std::vector<std::string> environments_of(const FileView& repository, const std::string& chart) {
  std::string templates;
  for (const auto& entry : repository.below(path_in(chart, "templates")))
    templates += text_of(repository, entry.path);
  const auto defaults = yaml_of(repository, path_in(chart, "values.yaml"));
  const auto description = yaml_of(repository, path_in(chart, "Chart.yaml"));

  std::vector<std::string> found;
  for (const auto& entry : repository.below(chart)) {
    const std::filesystem::path inside = entry.path.substr(chart.empty() ? 0 : chart.size() + 1);
    if (!text::is_one_of(inside.extension().native(), {".yaml", ".yml"}) || is_reserved(inside.native()) ||
        files::describes_folder(inside))
      continue;
    const auto folder = inside.parent_path().native();
    const bool is_loaded = text::contains(templates, '"' + (folder.empty() ? inside.native() : folder + '/'));
    const bool is_in_other_chart =
        !folder.empty() && repository.find(path_in(chart, folder + "/Chart.yaml")) != nullptr;
    if (!is_loaded && !is_in_other_chart &&
        is_values_for(yaml_of(repository, entry.path), defaults, description, templates))
      found.push_back(entry.path);
  }
  return found;
}

std::string path_in(std::string_view folder, std::string_view name) {
  return manifests::path_from(folder, name).value_or("..");
}

}  // namespace appset::repository
