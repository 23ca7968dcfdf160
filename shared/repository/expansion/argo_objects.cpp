#include "repository/expansion/argo_objects.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <variant>

#include <re2/re2.h>

#include "document/write.hpp"
#include "files/manifests.hpp"
#include "manifests/kustomization.hpp"
#include "model/application_view.hpp"
#include "model/keys.hpp"
#include "model/secret.hpp"
#include "model/secret_source.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

using model::Role;

bool is_jsonnet(std::string_view path) {
  return path.ends_with(".jsonnet") || path.ends_with(".libsonnet");
}

/// Values from which a chart that may be out of reach makes Applications.
bool are_values_with_source(std::string_view text) {
  static const RE2 manifest(R"((?m)^apiVersion:)");
  return has_source_url(text) && (!RE2::PartialMatch(text, manifest) || text::contains(text, "helmCharts:"));
}

/// A patch has only the fields that it changes.
bool is_whole(const model::Object& object) {
  const auto& spec = object.spec();
  if (object.name().empty() || text::contains(object.name(), "{{") || object.root()["sops"].is_map())
    return false;
  if (object.role() == Role::application_set) return spec.find("generators") && spec.find("template");
  return object.role() != Role::application || (spec.find("project") && spec.find("destination"));
}

}  // namespace

bool is_set_or_application(const model::Object& object) {
  return object.role() == Role::application_set || object.role() == Role::application;
}

bool is_argo_object(const model::Object& object) {
  switch (object.role()) {
    case Role::other_secret: return object.labels().find(model::keys::secret_type) != nullptr;
    case Role::other_config_map: return object.labels()["app.kubernetes.io/part-of"].text() == "argocd";
    case Role::other: return !model::secret_types_made_by(object).empty();
    default: return true;
  }
}

bool has_placeholders(const model::Object& object) {
  if (object.role() != Role::cluster_secret) return false;
  return std::ranges::any_of(std::array{"name", "server"}, [&](const char* key) {
    const auto written = std::string(object.root()["data"][key].text());
    return model::is_placeholder(model::secret_entry(object.root(), key).value_or(written));
  });
}

bool may_be_rendered(std::string_view path) {
  const auto name = manifests::base_name(path);
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json") ||
         name.ends_with(".tpl") || is_jsonnet(name) || text::is_one_of(name, manifests::kustomization_names);
}

bool has_source_url(std::string_view text) {
  static const RE2 key(R"(repo(URL|Url)["']?\s*:)");
  return text::contains(text, "repoU") && RE2::PartialMatch(text, key);
}

std::string options_of(const model::Object& application) {
  std::string options;
  for (const auto& source : model::ApplicationView(application.spec()).sources()) {
    for (const auto* tool : {"helm", "directory", "plugin"}) {
      if (const auto* block = source.value.find(tool)) options += document::to_yaml(*block);
    }
  }
  return options;
}

Mention mention_in(std::string_view text) {
  static const RE2 set_or_application(R"(\bkind["']?\s*:\s*["']?Application(Set)?\b)");
  static const RE2 community_chart(R"(\bname:\s*["']?(argo-cd|argocd-apps)["']?[\s,}])");
  static const RE2 other(R"(\bkind["']?\s*:\s*["']?AppProject\b|argocd\.argoproj\.io/secret-type)"
                         R"(|\bname["']?\s*:\s*["']?argocd-(cm|cmd-params-cm)\b)");
  if (are_values_with_source(text)) return Mention::sets_or_applications;
  if (!text::contains(text, "argo")) return Mention::nothing;
  if (RE2::PartialMatch(text, set_or_application) || RE2::PartialMatch(text, community_chart))
    return Mention::sets_or_applications;
  return RE2::PartialMatch(text, other) ? Mention::argo_objects : Mention::nothing;
}

Mention ArgoFiles::in(const FileViewPtr& repository, const std::string& path) {
  if (!may_be_rendered(path)) return Mention::nothing;
  const std::pair key(repository.get(), path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = mentions_.find(key); known != mentions_.end()) return known->second;
  }
  const auto mention = mention_in(text_of(*repository, path));
  const std::scoped_lock lock(mutex_);
  return mentions_[key] = mention;
}

Mention ArgoFiles::in(const Reach& reach) {
  auto most = Mention::nothing;
  for (const auto& file : reach.files) most = std::max(most, in(file.repository, file.path));
  return most;
}

std::vector<model::ObjectPtr> ArgoFiles::written_in(const Reach& reach, std::string_view fallback_namespace) {
  std::vector<model::ObjectPtr> written;
  for (const auto& [repository, path] : reach.files) {
    if (in(repository, path) == Mention::nothing || is_jsonnet(path)) continue;
    const auto source =
        std::make_shared<document::Source>(repository->name_of(path), text_of(*repository, path));
    if (text::contains(path, "templates/") && text::contains(source->text(), "{{")) continue;
    for (auto& object : files::parse_leniently(source, fallback_namespace).objects()) {
      if (is_argo_object(*object) && is_whole(*object)) written.push_back(std::move(object));
    }
  }
  return written;
}

std::string text_of(const FileView& repository, const std::string& path) {
  const auto answer = repository.read(path);
  const auto* bytes = std::get_if<std::string>(&answer);
  return bytes ? text::decode(*bytes) : "";
}

document::Value yaml_of(const FileView& repository, const std::string& path) {
  try {
    return document::read_yaml(text_of(repository, path));
  } catch (const document::ReadError&) {
    return nullptr;
  }
}

}  // namespace appset::repository
