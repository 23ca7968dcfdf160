#include "files/manifests.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "files/io.hpp"
#include "files/kustomize.hpp"
#include "files/parallel.hpp"
#include "text/strings.hpp"

namespace appset::files {
namespace {

namespace fs = std::filesystem;
using document::Document;
using Reason = SkippedFile::Reason;

std::vector<Document> documents_of(const document::Source& source) {
  auto stream = document::read_stream(source.text());
  if (!stream.errors.empty()) throw InputError(source.name(), stream.errors.front());
  std::vector<Document> documents;
  for (auto& document : stream.documents) {
    std::ranges::move(model::unwrap_lists(std::move(document)), std::back_inserter(documents));
  }
  return documents;
}

bool may_be_manifest(const fs::path& file) {
  const auto extension = text::ascii_lower(file.extension().native());
  return text::is_one_of(extension, {".yaml", ".yml", ".json"}) || Kustomizations::is_kustomization(file);
}

bool is_whole(const document::Value& root) {
  const auto& metadata = root["metadata"];
  const bool named = metadata["name"].is_string() || metadata["generateName"].is_string();
  const bool only_metadata =
      root["apiVersion"].text().starts_with("argoproj.io/") && root.members().size() == 3;
  const bool is_patch = root.find("$patch") || root["spec"].find("$patch") || only_metadata;
  const bool encrypted = root["sops"].is_map();
  return model::is_object(root) && named && !is_patch && !encrypted;
}

class TreeParser {
 public:
  TreeParser(const Tree& tree, std::string_view fallback_namespace)
      : tree_(tree), fallback_namespace_(fallback_namespace) {
    for (const auto& file : tree.files) {
      if (file.filename() == "Chart.yaml") chart_templates_.insert(file.parent_path() / "templates");
      if (Kustomizations::is_kustomization(file)) add_kustomization(file);
    }
  }

  Manifests parse(const fs::path& file) const {
    const auto skip = [&](Reason reason) { return Manifests{{}, {{file.string(), reason}}}; };
    if (Kustomizations::is_kustomization(file) || kustomizations_.is_patch(file))
      return skip(Reason::kustomize_file);
    std::shared_ptr<const document::Source> source;
    try {
      source = tree_.read(file);
      if (is_helm_template(file, source->text())) return skip(Reason::helm_template);
      auto manifests = whole_objects(file, source);
      return manifests.empty() ? skip(Reason::not_a_manifest) : Manifests{std::move(manifests), {}};
    } catch (const InputError& error) {
      const bool meant_as_manifest = !source || text::contains(source->text(), "apiVersion");
      if (!meant_as_manifest) return skip(Reason::not_a_manifest);
      return {{}, {{file.string(), Reason::unreadable, error.what(), source}}};
    }
  }

 private:
  void add_kustomization(const fs::path& file) {
    try {
      for (const auto& document : documents_of(*tree_.read(file))) kustomizations_.add(file, document.root);
    } catch (const InputError&) {
      // It lists nothing then, and its files are judged as they stand.
      return;
    }
  }

  // The walk may have started inside a chart, below its Chart.yaml.
  bool is_helm_template(const fs::path& file, std::string_view content) const {
    if (!text::contains(content, "{{")) return false;
    for (auto folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      if (chart_templates_.contains(folder)) return true;
      if (folder.filename() == "templates" && text::contains(content, ".Values")) return true;
    }
    return false;
  }

  std::vector<model::Manifest> whole_objects(const fs::path& file,
                                             const std::shared_ptr<const document::Source>& source) const {
    std::vector<model::Manifest> manifests;
    const auto standing = kustomizations_.standing_of(file);
    for (auto& document : documents_of(*source)) {
      if (!is_whole(document.root)) continue;
      manifests.push_back(
          {std::make_shared<model::Object>(std::move(document), fallback_namespace_, source), standing});
    }
    return manifests;
  }

  const Tree& tree_;
  std::string_view fallback_namespace_;
  std::set<fs::path> chart_templates_;
  Kustomizations kustomizations_;
};

Tree tree_on_disk(const fs::path& folder) {
  Tree tree{{}, read_source};
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
      // A mounted ConfigMap keeps a second copy of its files under a name that starts with two dots.
      const auto name = entry->path().filename().string();
      if (name == ".git" || name.starts_with("..")) entry.disable_recursion_pending();
      std::error_code broken_link;
      if (entry->is_regular_file(broken_link)) tree.files.push_back(entry->path());
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError((error.path1().empty() ? folder : error.path1()).native(), error.code().message());
  }
  std::ranges::sort(tree.files, {}, &fs::path::native);
  return tree;
}

void append(Manifests& all, Manifests more) {
  std::ranges::move(more.manifests, std::back_inserter(all.manifests));
  std::ranges::move(more.skipped, std::back_inserter(all.skipped));
}

Manifests load_path(const std::string& path, std::string_view fallback_namespace) {
  std::error_code reported_on_reading;
  if (path != "-" && fs::is_directory(path, reported_on_reading))
    return parse_tree(tree_on_disk(path), fallback_namespace);
  return {parse_named_file(read_source(path), fallback_namespace), {}};
}

}  // namespace

std::vector<model::ObjectPtr> Manifests::objects() const {
  std::vector<model::ObjectPtr> objects;
  objects.reserve(manifests.size());
  for (const auto& manifest : manifests) objects.push_back(manifest.object);
  return objects;
}

std::vector<model::Manifest> parse_named_file(const std::shared_ptr<const document::Source>& source,
                                              std::string_view fallback_namespace) {
  std::vector<model::Manifest> manifests;
  for (auto& document : documents_of(*source)) {
    if (!model::is_object(document.root)) {
      throw InputError(source->name(), document.root.span().begin,
                       "this is not a Kubernetes object: it needs apiVersion and kind");
    }
    manifests.push_back({std::make_shared<model::Object>(std::move(document), fallback_namespace, source)});
  }
  return manifests;
}

void reread(std::span<model::Manifest> manifests,
            const std::function<std::optional<std::string>(const document::Source&)>& new_text) {
  std::map<std::shared_ptr<const document::Source>, std::vector<model::ObjectPtr*>> by_source;
  for (auto& [object, standing] : manifests) {
    if (object->source()) by_source[object->source()].push_back(&object);
  }
  for (const auto& [source, objects] : by_source) {
    auto text = new_text(*source);
    if (!text) continue;
    const auto successor = std::make_shared<document::Source>(source->name(), *std::move(text));
    const auto before = documents_of(*source);
    const auto after = documents_of(*successor);
    // Documents that are no whole manifests may stand between the objects.
    std::size_t at = 0;
    for (auto* object : objects) {
      while (before.at(at).root.span() != (*object)->root().span()) ++at;
      *object = std::make_shared<model::Object>(after.at(at++), (*object)->ns(), successor);
    }
  }
}

Manifests parse_tree(const Tree& tree, std::string_view fallback_namespace) {
  const TreeParser parser(tree, fallback_namespace);
  std::vector<Manifests> by_file(tree.files.size());
  for_each_in_parallel(tree.files.size(), [&](std::size_t index) {
    if (may_be_manifest(tree.files[index])) by_file[index] = parser.parse(tree.files[index]);
  });
  Manifests all;
  for (auto& part : by_file) append(all, std::move(part));
  return all;
}

Manifests load_manifests(std::span<const std::string> paths, std::string_view fallback_namespace) {
  if (paths.size() == 1) return load_path(paths.front(), fallback_namespace);
  Manifests all;
  std::map<fs::path, const std::string*> first_named_by;
  for (const auto& path : paths) {
    auto loaded = load_path(path, fallback_namespace);
    std::erase_if(loaded.manifests, [&](const model::Manifest& manifest) {
      const auto file = fs::absolute(manifest.object->source()->name()).lexically_normal();
      return first_named_by.emplace(file, &path).first->second != &path;
    });
    append(all, std::move(loaded));
  }
  return all;
}

}  // namespace appset::files
