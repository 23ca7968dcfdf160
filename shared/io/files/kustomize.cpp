#include "files/kustomize.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace appset::files {
namespace {

namespace fs = std::filesystem;

fs::path canonical_form(const fs::path& path) {
  return (path / "").lexically_normal();
}

}  // namespace

bool Kustomizations::is_kustomization(const fs::path& file) {
  const std::string_view path = file.native();
  return text::is_one_of(path.substr(path.rfind('/') + 1),
                         {"kustomization.yaml", "kustomization.yml", "Kustomization"});
}

void Kustomizations::add(const fs::path& file, const document::Value& kustomization) {
  const auto folder = canonical_form(file.parent_path());
  folders_.insert(folder);
  for (const auto* list : {"resources", "bases", "components"}) {
    for (const auto& entry : kustomization[list].items()) {
      listed_by_[canonical_form(folder / entry.text())].push_back(folder);
    }
  }
  for (const auto* list :
       {"patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers"}) {
    for (const auto& entry : kustomization[list].items()) {
      changing_.insert(folder);
      patches_.insert(canonical_form(folder / (entry.is_map() ? entry["path"] : entry).text()));
    }
  }
  const bool is_component = kustomization["kind"].text() == "Component";
  const bool named_a_base = text::is_one_of(file.parent_path().filename().native(), {"base", "bases"});
  if (is_component || named_a_base || kustomization.find("components") || kustomization.find("vars")) {
    changing_.insert(folder);
  }
}

bool Kustomizations::has_one_near(const fs::path& file) const {
  const auto folder = file.parent_path();
  return folders_.contains(canonical_form(folder)) || folders_.contains(canonical_form(folder.parent_path()));
}

bool Kustomizations::is_patch(const fs::path& file) const {
  if (patches_.empty()) return false;
  const auto path = canonical_form(file);
  return patches_.contains(path) && !listed_by_.contains(path);
}

model::Completeness Kustomizations::completeness_of(const fs::path& file) const {
  if (folders_.empty()) return model::Completeness::whole;
  std::vector reached{canonical_form(file)};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (changing_.contains(reached[next])) return model::Completeness::base;
    const auto listers = listed_by_.find(reached[next]);
    if (listers == listed_by_.end()) continue;
    for (const auto& folder : listers->second) {
      if (std::ranges::find(reached, folder) == reached.end()) reached.push_back(folder);
    }
  }
  return reached.size() > 1 ? model::Completeness::kustomized : model::Completeness::whole;
}

}  // namespace appset::files
