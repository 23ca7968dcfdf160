#include "repository/expansion/candidates.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <set>

#include "files/io.hpp"
#include "files/kustomize.hpp"
#include "manifests/file_tree.hpp"
#include "model/version_signs.hpp"
#include "repository/expansion/environments.hpp"
#include "repository/expansion/kustomization_graph.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using manifests::parent_of;
using manifests::Tool;
using Place = Repositories::Place;

bool is_in(const std::string& path, const std::string& folder) {
  return folder.empty() || path == folder || path.starts_with(folder + '/');
}

/// A directory of the input.
struct Directory {
  fs::path given;
  Place place;
  std::string prefix = given / "";

  /// Where a file that was loaded is in the repository, if it came from here.
  std::optional<std::string> path_of(const std::string& name) const {
    if (name.starts_with(prefix)) {
      if (auto path = manifests::joined(place.path, name.substr(prefix.size())); place.repository->find(path))
        return path;
    }
    // The earlier side of a comparison names its files REVISION:PATH.
    if (const auto colon = name.find(':'); colon != std::string::npos) {
      if (auto path = name.substr(colon + 1); is_in(path, place.path) && place.repository->find(path))
        return path;
    }
    const auto inside = fs::path(name).lexically_normal().lexically_relative(given.lexically_normal());
    if (inside.empty() || *inside.begin() == "..") return std::nullopt;
    return path_in(place.path, inside.native());
  }
};

std::vector<Directory> directories_of(const ExpansionInput& input, Repositories& repositories) {
  std::vector<Directory> directories;
  for (const auto& path : input.paths) {
    if (path == "-" || fs::is_regular_file(path) || fs::is_other(path)) continue;
    // It may exist only on the other side of a comparison.
    if (!fs::exists(path) && !git::checkout_holding(path)) continue;
    auto place = repositories.place_of(path);
    const auto* entry = place.repository->find(place.path);
    if (!entry || entry->kind != FileView::Entry::Kind::file) directories.push_back({path, std::move(place)});
  }
  return directories;
}

bool is_excluded(const Configuration& configuration, const FileView& repository, const std::string& path) {
  if (configuration.excluded.empty()) return false;
  const auto inside = (repository.directory() / path).lexically_relative(fs::canonical(configuration.folder));
  return configuration.excludes(inside.native());
}

Candidate plain_file(const FileViewPtr& repository, const std::string& path,
                     std::vector<model::Manifest> objects) {
  const auto folder = parent_of(path);
  return {.entry_point = {.name = repository->name_of(folder), .path = folder},
          .objects = std::move(objects),
          .file = {repository, path}};
}

Candidate built_from(LocalSource source, const std::string& file) {
  const auto& repository = source.repository;
  auto name = repository->name_of(source.value_files.empty() ? source.path : source.value_files.back());
  return {.entry_point = {std::move(name), source.path, source.value_files, source.tool},
          .source = source,
          .file = {repository, file}};
}

class Search {
 public:
  Search(const Place& place, std::string_view ns, const Configuration& configuration, ArgoFiles& argo_files)
      : repository_(place.repository),
        ns_(ns),
        argo_files_(argo_files),
        kustomizations_(repository_, argo_files) {
    for (const auto& entry : repository_->below(place.path)) {
      const auto name = manifests::base_name(entry.path);
      if (!files::describes_folder(name) || is_excluded(configuration, *repository_, entry.path)) continue;
      (name == "Chart.yaml" ? charts_ : kustomized_).insert(parent_of(entry.path));
    }
    for (const auto& folder : kustomized_) kustomizations_.add(folder);
  }

  void add_file(std::vector<Candidate>& found, const std::string& path,
                std::vector<model::Manifest> objects) {
    const auto is_argo = [](const model::Manifest& each) { return is_argo_object(*each.object); };
    if (std::ranges::none_of(objects, is_argo) || kustomizations_.includes(path) || is_in_template(path))
      return;
    found.push_back(plain_file(repository_, path, std::move(objects)));
    found.back().is_left_out = kustomizations_.surrounds(parent_of(path));
  }

  void add_kustomizations(std::vector<Candidate>& found) {
    for (const auto& folder : kustomized_) {
      if (kustomizations_.includes(folder) || kustomizations_.add(folder) == Mention::nothing) continue;
      found.push_back(
          built_from({repository_, folder, Tool::kustomize, {}, ns_}, kustomizations_.file_in(folder)));
      found.back().is_left_out = !folder.empty() && kustomizations_.surrounds(parent_of(folder));
    }
  }

  void add_charts(std::vector<Candidate>& found) {
    const auto dependencies = local_dependencies();
    for (const auto& chart : charts_) {
      if (dependencies.contains(chart) || kustomizations_.includes(chart) ||
          !may_give_applications(chart, dependencies))
        continue;
      const auto environments = environments_of(*repository_, chart);
      for (const auto& values : environments)
        found.push_back(built_from({repository_, chart, Tool::helm, {values}, ns_}, values));
      if (environments.empty())
        found.push_back(built_from({repository_, chart, Tool::helm, {}, ns_}, path_in(chart, "Chart.yaml")));
    }
  }

 private:
  using Dependencies = std::multimap<std::string, std::string>;  ///< From a chart to those that use it.

  bool is_in_template(const std::string& path) const {
    if (!text::contains(path, "templates/")) return false;
    for (auto folder = fs::path(path).parent_path(); !folder.empty(); folder = folder.parent_path()) {
      if (folder.filename() == "templates" && charts_.contains(parent_of(folder.native()))) return true;
    }
    return false;
  }

  Dependencies local_dependencies() const {
    constexpr std::string_view local = "file://";
    Dependencies users;
    for (const auto& chart : charts_) {
      const fs::path above = parent_of(chart);
      if (above.filename() == "charts" && charts_.contains(parent_of(above.native())))
        users.emplace(chart, parent_of(above.native()));
      const auto description = yaml_of(*repository_, path_in(chart, "Chart.yaml"));
      for (const auto& dependency : description["dependencies"].items()) {
        if (const auto url = dependency["repository"].text(); url.starts_with(local))
          users.emplace(path_in(chart, url.substr(local.size())), chart);
      }
    }
    return users;
  }

  bool may_give_applications(const std::string& chart, const Dependencies& dependencies) {
    const auto mentions = [&](const std::string& path) {
      return argo_files_.in(repository_, path) == Mention::sets_or_applications;
    };
    const auto has_template = [&](const std::string& folder) {
      return std::ranges::any_of(repository_->below(path_in(folder, "templates")), mentions,
                                 &FileView::Entry::path);
    };
    const auto has_values_for_dependency = [&] {
      return std::ranges::any_of(repository_->files_in(chart, false),
                                 [&](const auto* entry) {
                                   return mentions(entry->path) &&
                                          !model::is_object(yaml_of(*repository_, entry->path));
                                 }) &&
             yaml_of(*repository_, path_in(chart, "Chart.yaml")).find("dependencies") != nullptr;
    };
    return mentions(path_in(chart, "Chart.yaml")) || has_template(chart) || has_values_for_dependency() ||
           std::ranges::any_of(
               dependencies, [&](const auto& use) { return use.second == chart && has_template(use.first); });
  }

  FileViewPtr repository_;
  std::string ns_;
  ArgoFiles& argo_files_;
  KustomizationGraph kustomizations_;
  std::set<std::string> kustomized_;
  std::set<std::string> charts_;
};

std::vector<model::Manifest> objects_in(const FileView& repository, const std::string& path,
                                        std::string_view ns) {
  const auto source = std::make_shared<document::Source>(repository.name_of(path), text_of(repository, path));
  return files::parse_leniently(source, ns).manifests;
}

}  // namespace

std::vector<Candidate> find_candidates(const ExpansionInput& input, const Expander& expander,
                                       ArgoFiles& argo_files) {
  const auto directories = directories_of(input, expander.repositories);
  std::vector<std::map<std::string, std::vector<model::Manifest>>> by_file(directories.size());
  Candidate named{.entry_point = {.name = input.paths.empty() ? "the cluster" : input.paths.front()}};
  std::vector<model::Manifest>* list = nullptr;
  const document::Source* last = nullptr;
  for (const auto& manifest : input.files.manifests) {
    const auto* source = manifest.object->source().get();
    if (!list || source != last) {
      list = &named.objects;
      const bool may_be_inside = source && !text::is_one_of(source->name(), input.paths);
      for (auto index = may_be_inside ? directories.size() : 0; index-- > 0;) {
        auto& files = by_file[index];
        if (auto path = directories[index].path_of(source->name()))
          list = &files.try_emplace(files.end(), *std::move(path))->second;
      }
    }
    last = source;
    list->push_back(manifest);
  }

  std::vector<Candidate> found;
  found.reserve(input.files.manifests.size());
  const auto& configured = expander.configuration.common.ns;
  const auto& ns = configured.empty() ? input.fallback_namespace : configured;
  std::vector<Candidate> sources;
  if (!named.objects.empty()) found.push_back(std::move(named));
  for (std::size_t index = 0; index < directories.size(); ++index) {
    Search search(directories[index].place, ns, expander.configuration, argo_files);
    for (auto& [path, objects] : by_file[index]) search.add_file(found, path, std::move(objects));
    search.add_kustomizations(sources);
    search.add_charts(sources);
  }
  // The directories may overlap.
  std::set<std::string> seen;
  for (auto& source : sources) {
    if (seen.insert(source.entry_point.name).second) found.push_back(std::move(source));
  }
  return found;
}

std::vector<Candidate> configured_candidates(const Configuration::Installation& installation,
                                             const ExpansionInput& input, const Expander& expander) {
  const auto& ns = installation.ns.empty() ? input.fallback_namespace : installation.ns;
  const auto [repository, home] = expander.repositories.place_of(expander.configuration.folder);
  ArgoFiles argo_files;
  const KustomizationGraph kustomizations(repository, argo_files);
  std::vector<Candidate> found;
  for (const auto& configured : installation.entry_points) {
    const auto path = path_in(home, configured.path);
    const auto* entry = repository->find(path);
    if (const auto chart = path_in(path, "Chart.yaml"); repository->find(chart)) {
      LocalSource source{repository, path, Tool::helm, {}, ns};
      for (const auto& file : configured.value_files) source.value_files.push_back(path_in(home, file));
      found.push_back(built_from(std::move(source), chart));
    } else if (const auto file = kustomizations.file_in(path); !file.empty()) {
      found.push_back(built_from({repository, path, Tool::kustomize, {}, ns}, file));
    } else if (entry && entry->kind != FileView::Entry::Kind::directory) {
      found.push_back(plain_file(repository, path, objects_in(*repository, path, ns)));
    } else {
      for (const auto& each : repository->below(path)) {
        if (parent_of(each.path) == path && argo_files.in(repository, each.path) != Mention::nothing)
          found.push_back(plain_file(repository, each.path, objects_in(*repository, each.path, ns)));
      }
    }
  }
  for (auto& candidate : found) candidate.entry_point.is_configured = true;
  return found;
}

std::vector<VersionSign> find_version_signs(const ExpansionInput& input, const Expander& expander) {
  const auto directories = directories_of(input, expander.repositories);
  std::vector<VersionSign> signs;
  for (const auto& [record, object] : model::version_signs_in(input.files.objects())) {
    // A cluster's objects have no file, and its World has what they show.
    if (!object->source()) continue;
    auto& sign = signs.emplace_back(VersionSign{record, {}});
    for (const auto& directory : directories) {
      if (const auto path = directory.path_of(object->source()->name()))
        sign.file = {directory.place.repository, *path};
    }
  }
  for (const auto& directory : directories) {
    const auto& place = directory.place;
    for (const auto& entry : place.repository->below(place.path)) {
      if (files::describes_folder(manifests::base_name(entry.path)) &&
          !is_excluded(expander.configuration, *place.repository, entry.path))
        std::ranges::move(version_signs_in(Reach::File{place.repository, entry.path}),
                          std::back_inserter(signs));
    }
  }
  return signs;
}

void drop_excluded(ExpansionInput& input, const Expander& expander) {
  if (expander.configuration.excluded.empty()) return;
  const auto directories = directories_of(input, expander.repositories);
  const auto excludes = [&](const std::string& name) {
    return !text::is_one_of(name, input.paths) &&
           std::ranges::any_of(directories, [&](const auto& directory) {
             const auto path = directory.path_of(name);
             return path && is_excluded(expander.configuration, *directory.place.repository, *path);
           });
  };
  auto& [manifests, skipped, broken] = input.files;
  std::erase_if(manifests, [&](const auto& each) {
    return each.object->source() && excludes(each.object->source()->name());
  });
  std::erase_if(skipped, [&](const auto& each) { return excludes(each.name); });
  std::erase_if(broken, [&](const auto& each) { return excludes(each.source->name()); });
}

}  // namespace appset::repository
