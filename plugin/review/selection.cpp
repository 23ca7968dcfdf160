#include "plugin/review/selection.hpp"

#include <system_error>

#include "files/io.hpp"
#include "plugin/review/file_names.hpp"

namespace appset::plugin {
namespace {

namespace fs = std::filesystem;

// A link to a file counts where it stands, as it does in a walk of its directory.
fs::path place_of(const fs::path& path) {
  const auto absolute = fs::absolute(path);
  return fs::is_directory(absolute) ? fs::canonical(absolute)
                                    : fs::weakly_canonical(absolute.parent_path()) / absolute.filename();
}

bool is_within(const std::set<fs::path>& places, fs::path place) {
  while (place.has_relative_path() && !places.contains(place)) place = place.parent_path();
  return places.contains(place);
}

}  // namespace

Selection::Selection(std::span<const std::string> paths, std::span<const std::string> input) {
  if (paths.empty()) return;
  std::set<fs::path> read;
  for (const auto& path : input) read.insert(place_of(path));
  for (const auto& path : paths) {
    std::error_code error;
    if (!fs::exists(fs::status(path, error))) throw files::InputError(path, error.message());
    const auto place = *paths_.insert(place_of(path)).first;
    if (!is_within(read, place)) throw files::InputError(path, "not among what -f names");
  }
}

std::vector<model::Manifest> Selection::of(std::span<const model::Manifest> manifests) const {
  std::vector<model::Manifest> chosen;
  for (const auto& manifest : manifests) {
    const auto* source = manifest.object->source().get();
    if (paths_.empty() || (is_on_disk(source) && is_within(paths_, place_of(source->name())))) {
      chosen.push_back(manifest);
    }
  }
  return chosen;
}

}  // namespace appset::plugin
