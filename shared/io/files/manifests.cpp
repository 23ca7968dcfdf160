#include "files/manifests.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "files/io.hpp"
#include "files/kustomize.hpp"
#include "files/parallel.hpp"
#include "files/parsed_texts.hpp"
#include "files/walk.hpp"
#include "model/kind_meant.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::files {
namespace {

namespace fs = std::filesystem;
using document::Document;
using document::Value;
using Reason = SkippedFile::Reason;

std::vector<Document> unwrapped(std::vector<Document> documents) {
  std::vector<Document> items;
  for (auto& document : documents) {
    std::ranges::move(model::unwrap_lists(std::move(document)), std::back_inserter(items));
  }
  return items;
}

std::vector<Document> documents_of(const document::Source& source) {
  auto stream = document::read_stream(source.text());
  if (!stream.errors.empty()) throw InputError(source.name(), stream.errors.front());
  return unwrapped(std::move(stream.documents));
}

std::string_view name_of(const fs::path& file) {
  return std::string_view(file.native()).substr(file.native().rfind('/') + 1);
}

bool may_be_manifest(const fs::path& file) {
  const auto extension = text::ascii_lower(file.extension().native());
  return text::is_one_of(extension, {".yaml", ".yml", ".json"}) || Kustomizations::is_kustomization(file);
}

bool has_name(const Value& root) {
  return root["metadata"]["name"].is_string() || root["metadata"]["generateName"].is_string();
}

// Whether it looks like a patch that only adds labels, annotations or finalizers.
bool is_only_metadata(const Value& root) {
  const auto& metadata = root["metadata"];
  return root.members().size() == 3 && has_name(root) && !metadata.find("spec") &&
         (metadata.find("labels") || metadata.find("annotations") || metadata.find("finalizers"));
}

// Whether more is missing from an Argo CD object than anyone leaves out by mistake.
bool is_fragment(const Value& root) {
  const auto& spec = root["spec"];
  const auto kind = root["kind"].text();
  if (!spec.is_map()) return false;
  if (kind == "ApplicationSet") return !spec.find("generators") || !spec.find("template");
  const int parts = (spec.find("project") ? 1 : 0) + (spec.find("destination") ? 1 : 0) +
                    (spec.find("source") || spec.find("sources") ? 1 : 0);
  return kind == "Application" && parts <= 1;
}

// ytt keeps its expressions in comments, and Argo CD has a comment for a file that it is to leave alone.
bool is_marked_as_template(std::string_view content) {
  return text::contains(content, "#@ ") || text::contains(content, "+argocd:skip-file-rendering");
}

// An Argo CD object with no name is loaded all the same, so that the rules say what is wrong with it.
bool is_for_the_rules(const Value& root, bool is_template) {
  if (!model::is_object(root) || has_misspelt_core_kind(root)) return false;
  return has_name(root) || (!is_template && model::kind_meant(root));
}

class TreeParser {
 public:
  /// `parsed` may be null.
  TreeParser(const Tree& tree, std::string_view fallback_namespace, ParsedTexts* parsed)
      : tree_(tree), fallback_namespace_(fallback_namespace), parsed_(parsed) {
    std::vector<const fs::path*> kustomizations;
    for (const auto* files : {&tree.above, &tree.files}) {
      for (const auto& file : *files) {
        if (name_of(file) == "Chart.yaml") {
          chart_templates_.insert(place_of(file).parent_path() / "templates");
        } else if (describes_folder(file)) {
          kustomizations.push_back(&file);
        }
      }
    }
    std::vector<std::vector<Document>> documents(kustomizations.size());
    for_each_in_parallel(documents.size(), [&](std::size_t index) {
      documents[index] = read_kustomization(*kustomizations[index]);
    });
    for (std::size_t index = 0; index < documents.size(); ++index) {
      for (const auto& document : documents[index])
        kustomizations_.add(place_of(*kustomizations[index]), document.root);
    }
  }

  Manifests parse_all() const {
    std::vector<Manifests> by_file(tree_.files.size());
    for_each_in_parallel(by_file.size(), [&](std::size_t index) {
      if (may_be_manifest(tree_.files[index])) by_file[index] = parse(tree_.files[index]);
    });
    Manifests all;
    for (auto& part : by_file) all.append(std::move(part));
    return all;
  }

 private:
  Manifests parse(const fs::path& file) const {
    Manifests found;
    const auto reason = read_into(found, file);
    if (found.manifests.empty())
      found.skipped.push_back({file.string(), found.broken.empty() ? reason : Reason::unreadable});
    return found;
  }

  fs::path place_of(const fs::path& file) const { return (tree_.base / file).lexically_normal(); }

  document::Stream stream_of(const std::shared_ptr<const document::Source>& source) const {
    return parsed_ ? parsed_->of(source) : document::read_stream(source->text());
  }

  /// An unreadable kustomization lists nothing, so the files beside it are judged as they are.
  std::vector<Document> read_kustomization(const fs::path& file) const {
    try {
      auto stream = stream_of(tree_.read(file));
      return stream.errors.empty() ? unwrapped(std::move(stream.documents)) : std::vector<Document>(1);
    } catch (const InputError&) {
      return std::vector<Document>(1);
    }
  }

  bool is_helm_template(const fs::path& place, std::string_view content) const {
    if (!text::contains(content, "{{")) return false;
    for (auto folder = place.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      if (chart_templates_.contains(folder)) return true;
    }
    return false;
  }

  /// Returns the reason to give if the file has no object.
  Reason read_into(Manifests& found, const fs::path& file) const {
    const auto place = kustomizations_.empty() && chart_templates_.empty() ? fs::path() : place_of(file);
    if (Kustomizations::is_kustomization(file) || kustomizations_.is_patch(place))
      return Reason::kustomize_file;
    std::shared_ptr<const document::Source> source;
    try {
      source = tree_.read(file);
    } catch (const InputError& error) {
      found.broken.push_back(
          {.source = std::make_shared<document::Source>(file.string(), ""), .cause = error.what()});
      return Reason::unreadable;
    }
    if (is_helm_template(place, source->text())) return Reason::helm_template;
    auto stream = stream_of(source);
    found.broken = unparsed_documents(source, stream);
    const bool is_template = is_marked_as_template(source->text());
    auto reason = Reason::not_a_manifest;
    const auto completeness = kustomizations_.completeness_of(place);
    for (auto& document : unwrapped(std::move(stream.documents))) {
      if (document.root["sops"].is_map()) {
        reason = Reason::encrypted;
      } else if (is_patch(document.root, completeness)) {
        reason = Reason::kustomize_file;
      } else if (is_for_the_rules(document.root, is_template)) {
        // A patch may also be named where we do not look, as in a transformer's file.
        const bool may_be_patch = completeness == model::Completeness::whole && is_fragment(document.root) &&
                                  kustomizations_.has_one_near(place);
        found.manifests.push_back(
            {std::make_shared<model::Object>(std::move(document), fallback_namespace_, source),
             may_be_patch ? model::Completeness::base : completeness});
      } else if (auto broken = unidentified_document(source, document.root); broken.is_argo_object) {
        found.broken.push_back(std::move(broken));
      }
    }
    if (!found.broken.empty() && !text::contains(source->text(), "apiVersion"))
      std::erase_if(found.broken, [](const BrokenDocument& each) { return !each.is_argo_object; });
    for (auto& broken : found.broken) broken.is_argo_object = broken.is_argo_object && !is_template;
    return reason;
  }

  bool is_patch(const Value& root, model::Completeness completeness) const {
    if (root.find("$patch") || root["spec"].find("$patch")) return true;
    return !kustomizations_.empty() && completeness == model::Completeness::whole &&
           root["apiVersion"].text() == model::argo_api_version && is_only_metadata(root);
  }

  const Tree& tree_;
  std::string_view fallback_namespace_;
  ParsedTexts* parsed_;
  std::set<fs::path> chart_templates_;
  Kustomizations kustomizations_;
};

// Up to the top of the checkout, since the folder may lie inside a chart or an overlay.
std::vector<fs::path> descriptions_above(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code absent;
  auto place = (fs::absolute(folder) / "").lexically_normal().parent_path();
  while (place.has_relative_path() && !fs::exists(place / ".git", absent)) {
    place = place.parent_path();
    for (const auto* name : {"Chart.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization"}) {
      if (fs::is_regular_file(place / name, absent)) found.push_back(place / name);
    }
  }
  return found;
}

Tree tree_on_disk(const fs::path& folder) {
  Tree tree{{}, read_source, descriptions_above(folder), fs::current_path()};
  try {
    // A mounted ConfigMap keeps a second copy of its files under a name that starts with two dots.
    const auto is_skipped = [](std::string_view name) { return name == ".git" || name.starts_with(".."); };
    const auto root = (folder / "").string();
    for (const auto& [path, is_link] : walk(folder, is_skipped)) {
      fs::path file = root + path;
      std::error_code broken_link;
      if (!is_link || fs::is_regular_file(file, broken_link)) tree.files.push_back(std::move(file));
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(text::without_trailing_slashes(error.path1().native()), error.code().message());
  }

  return tree;
}

Manifests load_path(const std::string& path, std::string_view fallback_namespace) {
  std::error_code reported_on_reading;
  if (path != "-" && fs::is_directory(path, reported_on_reading))
    return parse_tree(tree_on_disk(path), fallback_namespace);
  return parse_leniently(read_source(path), fallback_namespace);
}

}  // namespace

std::vector<model::ObjectPtr> Manifests::objects() const {
  std::vector<model::ObjectPtr> objects;
  objects.reserve(manifests.size());
  for (const auto& manifest : manifests) objects.push_back(manifest.object);
  return objects;
}

void Manifests::append(Manifests more) {
  std::ranges::move(more.manifests, std::back_inserter(manifests));
  std::ranges::move(more.skipped, std::back_inserter(skipped));
  std::ranges::move(more.broken, std::back_inserter(broken));
}

void refuse_named_files(std::span<const BrokenDocument> broken) {
  const auto first = std::ranges::find_if(broken, &BrokenDocument::in_named_file);
  if (first != broken.end()) throw InputError(first->source->name(), first->position, first->cause);
}

Manifests parse_leniently(const std::shared_ptr<const document::Source>& source,
                          std::string_view fallback_namespace) {
  auto stream = document::read_stream(source->text());
  Manifests found{.broken = unparsed_documents(source, stream)};
  for (auto& document : unwrapped(std::move(stream.documents))) {
    if (model::is_object(document.root)) {
      found.manifests.push_back(
          {std::make_shared<model::Object>(std::move(document), fallback_namespace, source)});
    } else {
      found.broken.push_back(unidentified_document(source, document.root));
    }
  }
  for (auto& broken : found.broken) broken.in_named_file = true;
  return found;
}

std::vector<model::Manifest> parse_named_file(const std::shared_ptr<const document::Source>& source,
                                              std::string_view fallback_namespace) {
  auto found = parse_leniently(source, fallback_namespace);
  refuse_named_files(found.broken);
  return std::move(found.manifests);
}

void reread(std::span<model::Manifest> manifests,
            const std::function<std::optional<std::string>(const document::Source&)>& new_text) {
  std::map<std::shared_ptr<const document::Source>, std::vector<model::ObjectPtr*>> by_source;
  for (auto& [object, completeness] : manifests) {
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

bool describes_folder(const fs::path& file) {
  return name_of(file) == "Chart.yaml" || Kustomizations::is_kustomization(file);
}

Manifests parse_tree(const Tree& tree, std::string_view fallback_namespace) {
  return TreeParser(tree, fallback_namespace, nullptr).parse_all();
}

Manifests parse_tree(const Tree& tree, std::string_view fallback_namespace, ParsedTexts& parsed) {
  return TreeParser(tree, fallback_namespace, &parsed).parse_all();
}

Manifests merged(std::vector<Manifests> by_path) {
  if (by_path.size() == 1) return std::move(by_path.front());
  Manifests all;
  std::map<fs::path, const Manifests*> first_named_by;
  for (auto& loaded : by_path) {
    const auto is_repeat = [&](const std::string& name) {
      return first_named_by.emplace(fs::absolute(name).lexically_normal(), &loaded).first->second != &loaded;
    };
    std::erase_if(loaded.manifests,
                  [&](const auto& each) { return is_repeat(each.object->source()->name()); });
    std::erase_if(loaded.broken,
                  [&](const auto& each) { return is_repeat(each.source->name()) && !each.in_named_file; });
    std::erase_if(loaded.skipped, [&](const auto& each) {
      // A file that a directory skips is still read if it is named.
      return first_named_by.contains(fs::absolute(each.name).lexically_normal()) && is_repeat(each.name);
    });
    all.append(std::move(loaded));
  }
  return all;
}

Manifests load_leniently(std::span<const std::string> paths, std::string_view fallback_namespace) {
  std::vector<Manifests> by_path;
  for (const auto& path : paths) by_path.push_back(load_path(path, fallback_namespace));
  return merged(std::move(by_path));
}

Manifests load_manifests(std::span<const std::string> paths, std::string_view fallback_namespace) {
  auto all = load_leniently(paths, fallback_namespace);
  refuse_named_files(all.broken);
  return all;
}

}  // namespace appset::files
