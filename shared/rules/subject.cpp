#include "rules/subject.hpp"

#include "text/strings.hpp"

namespace appset::rules {
namespace {

// A custom resource may keep anything under `spec.template`, so only these are looked into.
bool has_pod_template(const model::Object& object) {
  if (object.group() == "apps")
    return text::is_one_of(object.kind(), {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"});
  return object.is("batch", "Job") || object.is("argoproj.io", "Rollout") ||
         object.is("", "ReplicationController");
}

// Argo CD's plugins and Flux-style tools fill these in before a manifest is applied.
bool has_substitution(std::string_view text) {
  return text::contains(text, "${") || text.starts_with('$') || text::contains(text, "<path:");
}

}  // namespace

Subject::Subject(const model::Object& judged, const Context& surroundings, model::Standing how_final)
    : object(judged), context(surroundings), standing(how_final), sites{{judged.metadata(), judged.kind()}} {
  if (has_pod_template(object)) sites.push_back({spec()["template"]["metadata"], "Pod", true});
  if (object.is("batch", "CronJob")) {
    sites.push_back({spec()["jobTemplate"]["metadata"], "Job", true});
    sites.push_back({spec()["jobTemplate"]["spec"]["template"]["metadata"], "Pod", true});
  }
}

bool Subject::is_final(std::string_view text) const {
  if (unrendered && text::contains(text, "{{")) return false;
  return !(set ? set : &object)->source() || !has_substitution(text);
}

const document::Value* Subject::annotation(std::string_view key) const {
  const auto* value = object.annotations().find(key);
  return value && (value->is_string() || value->is_null()) && is_final(value->text()) ? value : nullptr;
}

}  // namespace appset::rules
