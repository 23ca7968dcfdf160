#include "repository/validation/plain_files.hpp"

#include <algorithm>
#include <variant>

#include "text/unicode.hpp"

namespace appset::repository {

PlainFiles::PlainFiles(std::span<const model::Manifest> manifests) : manifests_(manifests) {
  for (std::size_t index = 0; index < manifests.size(); ++index) {
    const auto& source = manifests[index].object->source();
    if (!source) {
      from_cluster_.emplace(manifests[index].object.get(), index);
      continue;
    }
    if (files_.empty() || files_.back().source != source) files_.push_back({source, {}});
    files_.back().manifests.push_back(index);
  }
  by_source_.reserve(files_.size());
  for (const auto& file : files_) by_source_.emplace(file.source.get(), &file);
}

const PlainFiles::File* PlainFiles::at_real_path(const std::string& path) {
  if (by_real_path_.empty()) {
    for (const auto& file : files_) by_real_path_.emplace(real_paths_.of(file.source->name()), &file);
  }
  const auto found = by_real_path_.find(path);
  return found == by_real_path_.end() ? nullptr : found->second;
}

const PlainFiles::File* PlainFiles::find(const document::Source& source) {
  const auto [known, is_new] = by_source_.try_emplace(&source);
  if (is_new) {
    const auto* file = at_real_path(real_paths_.of(source.name()));
    if (file && file->source->text() == source.text()) known->second = file;
  }
  return known->second;
}

const PlainFiles::File* PlainFiles::find(const Reach::File& file) {
  const auto* plain = at_real_path(file.repository->directory() / file.path);
  if (!plain) return nullptr;
  const auto [known, is_new] = by_view_.try_emplace({file.repository.get(), file.path});
  if (is_new) {
    const auto answer = file.repository->read(file.path);
    const auto* bytes = std::get_if<std::string>(&answer);
    if (bytes && text::decode(*bytes) == plain->source->text()) known->second = plain;
  }
  return known->second;
}

std::optional<std::size_t> PlainFiles::index_of(const model::Object& object) {
  if (const auto live = from_cluster_.find(&object); live != from_cluster_.end()) return live->second;
  const auto* file = object.source() ? find(*object.source()) : nullptr;
  return file ? index_at(*file, object.root().span().begin) : std::nullopt;
}

std::optional<std::size_t> PlainFiles::index_at(const File& file, document::Position begin) const {
  const auto begin_of = [&](std::size_t index) { return manifests_[index].object->root().span().begin; };
  const auto found = std::ranges::lower_bound(file.manifests, begin, {}, begin_of);
  return found != file.manifests.end() && begin_of(*found) == begin ? std::optional(*found) : std::nullopt;
}

}  // namespace appset::repository
