#include <algorithm>

#include <fmt/format.h>

#include "model/application_view.hpp"
#include "model/fields.hpp"
#include "model/keys.hpp"
#include "rules/engine/versions.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;
using model::Novelty;
using model::Role;

/// A use of something new: where it is, and what to call it.
struct Use {
  Where at;
  std::string_view what;
};

using Uses = std::vector<Use>;

void add_fields(const Value& value, std::string_view path, Uses& found) {
  for (const auto* field : model::fields_at(value, path)) {
    // A value that asks for what happens anyway loses nothing.
    if (field->key == "enabled" ? field->value == Value(false) : has_content(field->value))
      found.push_back({*field, field->key});
  }
}

/// Splits KEY=VALUE at its first equals sign.
std::pair<std::string_view, std::string_view> key_and_value(std::string_view name) {
  const auto equals = name.find('=');
  return {name.substr(0, equals), equals == std::string_view::npos ? "" : name.substr(equals + 1)};
}

bool has_key(const document::Member& annotation, std::string_view key) {
  const std::string_view own = annotation.key;
  return key.ends_with('/') ? own.starts_with(key) : own == key;
}

void add_annotations(const Subject& subject, std::string_view name, Uses& found) {
  const auto [key, value] = key_and_value(name);
  for (const auto& each : subject.object.annotations().members()) {
    if (has_key(each, key) && (value.empty() || each.value.text() == value))
      found.push_back({each, value.empty() ? each.key : name});
  }
}

void add_listed(const Subject& subject, std::string_view name, std::size_t least_items, Uses& found) {
  const auto [key, item] = key_and_value(name);
  const auto* list = subject.object.annotations().find(key);
  if (!list) return;
  const auto items = text::split_items(list->text(), ',');
  if (items.size() >= least_items && text::is_one_of(item, items)) found.push_back({*list, item});
}

void add_items(const Value& list, std::string_view start, Uses& found) {
  for (const auto& item : list.items()) {
    if (item.text().starts_with(start)) found.push_back({item, item.text()});
  }
}

bool applies_to(Novelty::Place place, Role role) {
  using enum Novelty::Place;
  switch (place) {
    case application:
    case source:
    case application_option:
    case finalizer: return role == Role::application;
    case set:
    case generator: return role == Role::application_set;
    case project: return role == Role::project;
    case cluster_annotation: return role == Role::cluster_secret;
    default: return true;
  }
}

Uses uses_of(const Novelty& novelty, const Subject& subject) {
  using enum Novelty::Place;
  const auto& spec = subject.spec();
  const auto name = novelty.name;
  Uses found;
  switch (novelty.place) {
    case application:
    case set:
    case project: add_fields(spec, name, found); break;
    case source:
      for (const auto& each : model::ApplicationView(spec).sources()) add_fields(each.value, name, found);
      break;
    case generator:
      for (const auto& entry : subject.generators) add_fields(entry.value, name, found);
      break;
    case annotation:
    case cluster_annotation: add_annotations(subject, name, found); break;
    case listed: add_listed(subject, name, 1, found); break;
    case listed_with_others: add_listed(subject, name, 2, found); break;
    case application_option: add_items(spec["syncPolicy"]["syncOptions"], name, found); break;
    case finalizer: add_items(subject.object.metadata()["finalizers"], name, found); break;
    case secret_type:
      if (const auto& type = subject.object.labels()[model::keys::secret_type]; type.text() == name)
        found.push_back({type, name});
      break;
  }
  return found;
}

Problem problem_of(const Use& use, const Novelty& novelty, const model::VersionRange& version) {
  const bool is_certain = surely_lacks(version, novelty.since);
  const bool is_in_list = novelty.place == Novelty::Place::listed_with_others;
  const auto who = is_certain
                       ? "Argo CD " + version.text()
                       : fmt::format("before {}, which this one may be, Argo CD", novelty.since.text());
  return {
      .at = use.at,
      .message =
          fmt::format("{} ignores {}{}{}{}", who, text::printable(use.what), is_in_list ? " in a list" : "",
                      novelty.instead.empty() ? "" : ", so ", novelty.instead),
      .remedy = fmt::format("{}, or upgrade to Argo CD {}",
                            is_in_list ? "give it an object of its own" : "remove it", novelty.since.text()),
      .at_most = is_certain ? Severity::error : Severity::note,
      .proof = Proof::other_objects};
}

// Most objects are of other kinds, and have too little that may be new to be worth finding the version.
bool may_use_novelty(const model::Object& other) {
  static const auto keys_and_values = [] {
    std::vector<std::pair<std::string_view, std::string_view>> all;
    for (const auto& novelty : model::novelties()) {
      if (applies_to(novelty.place, Role::other)) all.push_back(key_and_value(novelty.name));
    }
    return all;
  }();
  const auto annotations = other.annotations().members();
  for (const auto& each : annotations) {
    for (const auto& [key, value] : keys_and_values) {
      if (has_key(each, key) && text::contains(each.value.text(), value)) return true;
    }
  }
  return !annotations.empty() && other.labels().find(model::keys::secret_type);
}

void check(const Subject& subject, Problems& problems) {
  if (subject.role() == Role::other && !may_use_novelty(subject.object)) return;
  const auto& version = version_of(subject);
  if (version.is_assumed()) return;
  for (const auto& novelty : model::novelties()) {
    if (surely_has(version, novelty.since) || !applies_to(novelty.place, subject.role())) continue;
    for (const auto& use : uses_of(novelty, subject)) {
      if (problems.size() >= most_problems) return;
      problems.push_back(problem_of(use, novelty, version));
    }
  }
}

}  // namespace

extern const Rule needs_newer_version{
    .name = "needs-newer-version",
    .severity = Severity::warning,
    .scope = Scope::everything,
    .summary = "A field, an option or an annotation is newer than the Argo CD that is to read it.",
    .explanation =
        "An older API server prunes a newer field without a word, and an older controller passes over what "
        "it does not know. That can do the opposite of what was meant: without enabled: false, an "
        "automated block switches syncing on.",
    .remedy = "remove it, or upgrade Argo CD",
    .bad = R"(kind: ConfigMap
metadata:
  name: argocd-cm
  labels: {app.kubernetes.io/version: v3.0.6}
---
kind: Application
spec:
  syncPolicy:
    automated: {enabled: false, prune: true}
)",
    .good = R"(kind: ConfigMap
metadata:
  name: argocd-cm
  labels: {app.kubernetes.io/version: v3.1.0}
---
kind: Application
spec:
  syncPolicy:
    automated: {enabled: false, prune: true}
)",
    .check = check,
};

}  // namespace appset::rules::checks
