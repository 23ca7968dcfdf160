
#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "model/names.hpp"
#include "render/render.hpp"
#include "render/shown_row.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

std::string remedy_for(const render::Application& one, const render::Application& other) {
  const auto left = render::shown_row(one.parameters);
  const auto right = render::shown_row(other.parameters);
  if (!left.is_map() || !right.is_map()) return {};
  std::vector<std::string> differing;
  for (const auto& member : left.members()) {
    if (member.value != right[member.key]) differing.push_back(text::quote(member.key));
  }
  return differing.empty()
             ? "remove one of the two equal rows"
             : "use a parameter in which the rows differ, such as " + text::listed(differing, "or", 3);
}

void check(const Subject& subject, Problems& problems) {
  const auto& applications = subject.rendered->applications;
  const auto self_contained = made_of_lists(subject.generators);
  boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> first_with_name(
      applications.size());
  std::optional<Problem> problem;
  for (std::size_t index = 0; index < applications.size(); ++index) {
    const auto& application = applications[index];
    const auto [first, is_new] = first_with_name.try_emplace(application.name(), index);
    // An invalid name is the deeper fault, and is reported as that.
    if (is_new || model::name_fault(application.name())) continue;
    const auto& twin = applications[first->second];
    if (!problem) {
      problem = {.at = {subject.object.root(), origin_of(subject.object, application, {"metadata", "name"})},
                 .message = fmt::format("several rows give the name {}, so Argo CD creates none of them",
                                        text::quote(application.name())),
                 .remedy = remedy_for(twin, application),
                 .at_most = subject.worst_if_provisional(),
                 .proof = Proof::other_objects};
    }
    if (self_contained.at(application.generator_index) && self_contained.at(twin.generator_index))
      problem->proof = Proof::object_alone;
    problem->affected.add(index);
  }
  if (problem) problems.push_back(*std::move(problem));
}

}  // namespace

extern const Rule duplicate_name{
    .name = "duplicate-name",
    .severity = Severity::error,
    .scope = Scope::sets,
    .summary = "A set gives two Applications the same name.",
    .explanation =
        "Argo CD then creates and updates neither of them. The name must use every parameter in which rows "
        "differ.",
    .remedy = "add a parameter that tells the rows apart to the name",
    .bad = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: dev, zone: a}, {env: dev, zone: b}]}
  template:
    metadata:
      name: 'shop-{{ .env }}'
)",
    .good = R"(kind: ApplicationSet
spec:
  goTemplate: true
  generators:
    - list: {elements: [{env: dev, zone: a}, {env: dev, zone: b}]}
  template:
    metadata:
      name: 'shop-{{ .env }}-{{ .zone }}'
)",
    .check = check,
    .may_deny = true,
};

}  // namespace appset::rules::checks
