#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/object.hpp"
#include "repository/build/reach.hpp"

namespace appset::repository {

bool is_set_or_application(const model::Object& object);

/// Whether Argo CD itself reads it, or a Secret that will be made from it.
bool is_argo_object(const model::Object& object);

/// Whether it is a cluster Secret whose name or server a plugin has yet to fill in.
bool has_placeholders(const model::Object& object);

/// Whether a file of this name may be a manifest, a template, values or Jsonnet.
bool may_be_rendered(std::string_view path);

/// Whether a text has a key that gives the URL of a source.
bool has_source_url(std::string_view text);

/// What an Application's sources pass to helm, to Jsonnet or to a plugin, as YAML.
std::string options_of(const model::Object& application);

/// What a manifest, a template or a value file may give, going by its text. Each includes the one before.
enum class Mention { nothing, argo_objects, sets_or_applications };

Mention mention_in(std::string_view text);

/// Finds the files that may give Argo CD objects, so that no other needs a build. Threads may share it.
class ArgoFiles {
 public:
  Mention in(const FileViewPtr& repository, const std::string& path);
  Mention in(const Reach& reach);

  /// The Argo CD objects that the files spell out in full, for where they cannot be built.
  std::vector<model::ObjectPtr> written_in(const Reach& reach, std::string_view fallback_namespace);

 private:
  std::mutex mutex_;
  std::map<std::pair<const FileView*, std::string>, Mention> mentions_;
};

/// A file's text, or nothing if it cannot be read.
std::string text_of(const FileView& repository, const std::string& path);

/// A file's first YAML document, or null if it cannot be read.
document::Value yaml_of(const FileView& repository, const std::string& path);

}  // namespace appset::repository
