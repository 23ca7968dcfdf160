#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/source.hpp"
#include "model/object.hpp"

namespace appset::files {

struct SkippedFile {
  enum class Reason { helm_template, kustomize_file, not_a_manifest, unreadable };

  std::string name;
  Reason reason;
  std::string fault;  ///< For an unreadable file: its name, the line and the cause.
  std::shared_ptr<const document::Source> source;  ///< For one that was read, but does not parse.
};

struct Manifests {
  std::vector<model::Manifest> manifests;
  std::vector<SkippedFile> skipped;

  std::vector<model::ObjectPtr> objects() const;
};

/// The objects in files, directories and `-`, in order. A file that is named must hold only objects, or
/// this throws InputError. In a directory, a file that is no whole manifest is skipped.
Manifests load_manifests(std::span<const std::string> paths, std::string_view fallback_namespace);

/// The objects of one file that was named. Throws InputError.
std::vector<model::Manifest> parse_named_file(const std::shared_ptr<const document::Source>& source,
                                              std::string_view fallback_namespace);

/// Reads objects again from the text that `new_text` gives for their source, if it gives one. The documents
/// must be as many as before, and in the same order. Throws InputError.
void reread(std::span<model::Manifest> manifests,
            const std::function<std::optional<std::string>(const document::Source&)>& new_text);

/// A directory's files, wherever they are kept. `read` is called from several threads, and may throw
/// InputError.
struct Tree {
  std::vector<std::filesystem::path> files;
  std::function<std::shared_ptr<const document::Source>(const std::filesystem::path&)> read;
};

Manifests parse_tree(const Tree& tree, std::string_view fallback_namespace);

}  // namespace appset::files
