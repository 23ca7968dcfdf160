#include <cctype>

#include <fmt/format.h>

#include "model/names.hpp"
#include "rules/engine/rule.hpp"
#include "rules/engine/template_strings.hpp"
#include "rules/engine/versions.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using Grammar = std::optional<std::string> (*)(std::string_view);

bool is_letter_or_digit(std::string_view character) {
  return !character.empty() && std::isalnum(static_cast<unsigned char>(character.front())) != 0;
}

// Each unknown placeholder is assumed to give the most favourable text: nothing, or a letter where one is
// needed.
std::optional<std::string> fault_in(const Subject& subject, std::string_view written, Grammar grammar) {
  constexpr std::size_t longest_word = 63;
  if (subject.is_final(written)) return grammar(written);
  const auto parts = literal_parts(written);
  if (!parts) return std::nullopt;
  std::string sample(parts->front());
  for (const auto part : std::span(*parts).subspan(1)) {
    const auto last = std::string_view(sample).substr(sample.empty() ? 0 : sample.size() - 1);
    if (!is_letter_or_digit(last) && !is_letter_or_digit(part)) sample += 'x';
    sample += part;
  }
  // A placeholder may bring the slash that makes part of a long key its prefix.
  if (grammar == model::key_fault && sample.size() > longest_word && !text::contains(sample, "/"))
    return std::nullopt;
  return grammar(sample);
}

void check_labels(const Subject& subject, Problems& problems) {
  for (const auto& label : subject.object.labels().members()) {
    if (const auto fault = fault_in(subject, label.key, model::key_fault)) {
      problems.push_back(
          {label,
           fmt::format("the label key {} {}, so Kubernetes refuses it", text::quote(label.key), *fault),
           "write a valid key, such as example.com/tier"});
    }
    if (const auto value_fault = fault_in(subject, label.value.text(), model::label_value_fault)) {
      problems.push_back({label.value, fmt::format("the label value {} {}, so Kubernetes refuses it",
                                                   text::quote(label.value.text()), *value_fault)});
    }
  }
}

void check_annotations_and_finalizers(const Subject& subject, Problems& problems) {
  const auto& metadata = subject.object.metadata();
  for (const auto& annotation : metadata["annotations"].members()) {
    if (const auto fault = fault_in(subject, text::ascii_lower(annotation.key), model::key_fault)) {
      problems.push_back({annotation,
                          fmt::format("the annotation key {} {}, so Kubernetes refuses it",
                                      text::quote(annotation.key), *fault),
                          "write a valid key, such as example.com/owner"});
    }
  }
  for (const auto& finalizer : metadata["finalizers"].items()) {
    if (const auto fault = fault_in(subject, finalizer.text(), model::key_fault)) {
      problems.push_back({finalizer,
                          fmt::format("the finalizer {} {}, so Kubernetes refuses it",
                                      text::quote(finalizer.text()), *fault),
                          "write a valid finalizer name"});
    }
  }
}

Where name_of(const model::Object& object) {
  return {object.root(), {"metadata", "name"}};
}

void check_length_for_tracking(const Subject& subject, Problems& problems) {
  constexpr std::size_t longest_label = 63;
  const auto& object = subject.object;
  if (object.ns().size() + object.name().size() < longest_label || !subject.is_final(object.name())) return;
  const auto& argo = subject.instance_view().argo();
  const auto length = object.name().size() + (argo.ns == object.ns() ? 0 : object.ns().size() + 1);
  const auto method = argo.setting("application.resourceTrackingMethod").value_or("");
  const bool is_by_label = method.empty()
                               ? argo.settings && surely_lacks(subject, model::since::tracks_by_annotation)
                               : method == "label";
  if (length <= longest_label || !is_by_label) return;
  problems.push_back(
      {.at = name_of(object),
       .message = "this Argo CD tracks resources by label, and the name does not fit a label's 63 characters",
       .remedy = "shorten the name",
       .proof = Proof::other_objects});
}

void check_name(const Subject& subject, Problems& problems) {
  const auto& object = subject.object;
  const bool named_later =
      object.name().empty() && (!subject.is_complete() || object.metadata()["generateName"].is_string());
  if (const auto fault = named_later ? std::nullopt : fault_in(subject, object.name(), model::name_fault)) {
    problems.push_back({name_of(object), fmt::format("the name {} {}, so Kubernetes refuses it",
                                                     text::quote(object.name()), *fault)});
  } else {
    check_length_for_tracking(subject, problems);
  }
}

// Only a sync finds this out, and only if some resource takes the namespace.
void check_namespace(const Subject& subject, Problems& problems) {
  const auto& ns = subject.spec()["destination"]["namespace"];
  if (const auto fault =
          ns.text().empty() ? std::nullopt : fault_in(subject, ns.text(), model::namespace_fault)) {
    problems.push_back(
        {ns, fmt::format("the namespace {} {}, so it cannot exist", text::quote(ns.text()), *fault), "",
         Severity::warning});
  }
}

constexpr RulePart parts[] = {
    {check_name},
    {check_labels, {"metadata.labels"}},
    {check_annotations_and_finalizers, {"keys of metadata.annotations", "metadata.finalizers"}},
    {check_namespace, {"spec.destination.namespace"}},
};

}  // namespace

extern const Rule invalid_name{
    .name = "invalid-name",
    .severity = Severity::error,
    .scope = Scope::applications,
    .summary = "Kubernetes refuses an Application's name or labels.",
    .explanation =
        "A name is at most 253 characters of a-z, 0-9, dashes and dots; a label value at most 63, capitals "
        "and underscores allowed. Argo CD learns of it only when its write fails, and then deletes nothing "
        "in that set.",
    .remedy = "use a normalized parameter, or pass it through normalize or slugify",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: EU_West}]}
  template:
    metadata:
      name: 'shop-{{ .env }}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: EU_West}]}
  template:
    metadata:
      name: 'shop-{{ .env | normalize }}'
)",
    .check = check_parts<parts>,
    .may_deny = true,
    .parts = parts,
};

}  // namespace appset::rules::checks
