#include "repository/file_view.hpp"

#include <stdexcept>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "files/io.hpp"
#include "manifests/digest.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using Kind = FileView::Entry::Kind;

constexpr std::size_t sha1_size = 40;

bool is_submodule(const FileView::Entry& entry) {
  return entry.kind == Kind::submodule || entry.kind == Kind::absent_submodule;
}

}  // namespace

FileView::FileView(fs::path directory, std::string commit, FileListing listing)
    : directory_(std::move(directory)),
      commit_(std::move(commit)),
      listing_(std::move(listing)),
      ids_on_disk_(listing_.entries.size()) {}

FileViewPtr FileView::of_directory(const fs::path& directory) {
  const auto root = fs::canonical(directory);
  return std::make_shared<FileView>(root, "", list_directory(root));
}

FileViewPtr FileView::of_working_tree(const RepositoryPtr& checkout) {
  return std::make_shared<FileView>(checkout->directory(), checkout->commit_of("HEAD").value_or(""),
                                    list_working_tree(checkout));
}

FileViewPtr FileView::of_commit(const RepositoryPtr& repository, const std::string& commit,
                                std::string name) {
  auto view = std::make_shared<FileView>(repository->directory(), commit, list_commit(repository, commit));
  view->name_ = std::move(name);
  return view;
}

FileViewPtr FileView::of_commit(const RepositoryPtr& checkout, const std::string& commit,
                                FileViewPtr working_tree) {
  auto view = std::make_shared<FileView>(checkout->directory(), commit, list_commit(checkout, commit));
  view->working_tree_ = std::move(working_tree);
  return view;
}

FileViewPtr FileView::with_contents(const Contents& contents) const {
  auto view = std::make_shared<FileView>(directory_, commit_, listing_);
  view->name_ = name_;
  for (const auto& [file, bytes] : contents) {
    if (const auto path = file.lexically_relative(directory_).native(); find(path))
      view->unsaved_.emplace(index_of(path), bytes);
  }
  return view;
}

std::string FileView::name_of(std::string_view path) const {
  if (!name_.empty()) return fmt::format("{}/{}", name_, path);
  auto file = path.empty() ? directory_.string() : std::string(root_).append(path);
  if (file == text::without_trailing_slashes(working_directory_) || file == working_directory_) return ".";
  if (file.starts_with(working_directory_)) file.erase(0, working_directory_.size());
  return file;
}

render::Answer<std::string> FileView::read(const std::string& path) const {
  auto resolved = resolve(path);
  const auto* target = std::get_if<std::string>(&resolved);
  if (!target) return resolved;
  if (target->empty() || find(*target)->kind != Kind::file)
    return render::Refused{fmt::format("the link {} leads to no file", text::quote(path))};
  return content_of(index_of(*target));
}

std::string FileView::absent_commit(const std::string& path) const {
  const auto* entry = find(path);
  return entry && entry->kind == Kind::absent_submodule ? listing_.origins[index_of(path)].id : "";
}

std::size_t FileView::index_of(const std::string& path) const {
  const auto* entry = find(path);
  if (!entry) throw std::out_of_range("there is no " + text::quote(path));
  return static_cast<std::size_t>(entry - listing_.entries.data());
}

render::Answer<std::string> FileView::content_of(std::size_t index) const {
  const auto& entry = listing_.entries[index];
  const auto& [id, repository] = listing_.origins[index];
  if (is_submodule(entry)) return id;
  if (const auto unsaved = unsaved_.find(index); unsaved != unsaved_.end()) return unsaved->second;
  const auto* now = working_tree_ ? working_tree_->find(entry.path) : nullptr;
  if (now && now->kind == entry.kind && working_tree_->blob_id(entry.path) == id)
    return working_tree_->blob(entry.path);
  try {
    if (repository) return repository->blob(id);
    const auto file = root_ + entry.path;
    return entry.kind == Kind::link ? fs::read_symlink(file).string() : files::read_bytes(file);
  } catch (const std::runtime_error& error) {
    return render::Unavailable{fmt::format("{} cannot be read: {}", text::quote(entry.path), error.what())};
  }
}

render::Answer<std::string> FileView::blob(const std::string& path) const {
  return blob(index_of(path));
}

render::Answer<std::string> FileView::blob(std::size_t index) const {
  auto answer = content_of(index);
  const auto& [id, repository] = listing_.origins[index];
  const auto* bytes = std::get_if<std::string>(&answer);
  if (!bytes || repository || id.empty() || !text::contains(*bytes, "\r\n")) return answer;
  auto converted = text::replace_all(*bytes, "\r\n", "\n");
  if (manifests::git_blob_id(converted, id.size() > sha1_size) == id) return converted;
  return answer;
}

std::string FileView::blob_id(const std::string& path) const {
  const auto index = index_of(path);
  const auto& origin = listing_.origins[index];
  if (origin.repository || is_submodule(listing_.entries[index])) return origin.id;
  if (const std::scoped_lock lock(ids_mutex_); !ids_on_disk_[index].empty()) return ids_on_disk_[index];
  const auto answer = blob(index);
  const auto* bytes = std::get_if<std::string>(&answer);
  auto id = bytes ? manifests::git_blob_id(*bytes, commit_.size() > sha1_size) : "";
  const std::scoped_lock lock(ids_mutex_);
  return ids_on_disk_[index] = std::move(id);
}

}  // namespace appset::repository
