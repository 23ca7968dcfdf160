#include <set>

#include <fmt/format.h>
#include <re2/re2.h>

#include "rules/engine/rbac.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

std::optional<Problem> problem_in_policy(const Value& policy, const std::string& project,
                                         std::string_view role) {
  const auto fields = rbac::fields_of(text::trim(policy.text()));
  if (!fields || fields->size() != 6 || fields->front() != "p") {
    return Problem{policy, "this is not a rule, so Argo CD loads none of the project's roles",
                   "write p, SUBJECT, RESOURCE, ACTION, OBJECT, EFFECT"};
  }
  const auto wrong = [&](std::size_t index, std::string_view consequence, std::string remedy) {
    const auto field = fields->at(index);
    return Problem{Where::part(policy, field), fmt::format("{} {}", text::quote(field), consequence),
                   std::move(remedy)};
  };
  if (const auto subject = fmt::format("proj:{}:{}", project, role); fields->at(1) != subject)
    return wrong(1, "is not this role, so the rule grants it nothing", "write " + text::quote(subject));
  if (!text::is_one_of(fields->at(2),
                       {"applications", "applicationsets", "logs", "exec", "clusters", "repositories"}))
    return wrong(2, "is not a resource of a project, so Argo CD's API refuses every change to the project",
                 "use applications, applicationsets, logs, exec, clusters or repositories");
  if (!rbac::is_action(fields->at(3)))
    return wrong(3, "is not an action, so the rule never applies",
                 "use get, create, update, delete, sync, override or action/...");
  if (!fields->at(4).starts_with(project + '/'))
    return wrong(4, "is not in this project, so Argo CD's API refuses every change to the project",
                 fmt::format("write {}/* or {}/NAME", text::printable(project), text::printable(project)));
  static const RE2 object_name(R"([*\w.-]+(/[*\w.-]+)?)");
  if (!RE2::FullMatch(fields->at(4).substr(project.size() + 1), object_name))
    return wrong(4, "is not a plain name or glob, so Argo CD's API refuses every change to the project",
                 "use letters, digits, -, _, . and *, and a rule for each alternative");
  if (!text::is_one_of(fields->at(5), {"allow", "deny"}))
    return wrong(5, "is neither allow nor deny, so the rule does nothing", "write allow or deny");
  return std::nullopt;
}

void check_role(const Subject& subject, const Value& role, Problems& problems) {
  static const RE2 role_name("[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?");
  static const RE2 group_name(R"re("[^"\n\r\t]+"|[^",\s]([^",\n\r\t]*[^",\s])?)re");
  const auto name = role["name"].text();
  if (role["name"].is_string() && !RE2::FullMatch(name, role_name)) {
    problems.push_back({role["name"], "Argo CD's API refuses a project with a role of this name",
                        "use letters and digits, with - or _ between them"});
  }
  for (const auto& group : role["groups"].items()) {
    if (!group.is_string() || RE2::FullMatch(group.text(), group_name) || problems.size() >= most_problems)
      continue;
    problems.push_back({group, "the group's name is not bound to the role as it is written",
                        "put double quotes around a name with a comma, and no space around any"});
  }
  // A kustomization may yet rename the project.
  if (subject.completeness != model::Completeness::whole) return;
  for (const auto& policy : role["policies"].items()) {
    if (!policy.is_string() || problems.size() >= most_problems) continue;
    if (auto problem = problem_in_policy(policy, subject.object.name(), name))
      problems.push_back(*std::move(problem));
  }
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& role : subject.spec()["roles"].items()) check_role(subject, role, problems);
}

}  // namespace

extern const Rule project_role{
    .name = "project-role",
    .severity = Severity::warning,
    .scope = Scope::projects,
    .summary = "A project's role has a name, a group or a rule that Argo CD's own API would refuse.",
    .explanation =
        "Each rule's subject must be proj:PROJECT:ROLE and its object must be in the project. kubectl apply "
        "checks none of that, so the role grants nothing, and the project can no longer be edited in Argo "
        "CD.",
    .remedy = "fix the role",
    .bad = R"(kind: AppProject
metadata: {name: shop}
spec:
  roles:
    - name: developer
      policies: ['p, proj:shop:dev, applications, sync, shop/*, allow']
)",
    .good = R"(kind: AppProject
metadata: {name: shop}
spec:
  roles:
    - name: developer
      policies: ['p, proj:shop:developer, applications, sync, shop/*, allow']
)",
    .check = check,
};

}  // namespace appset::rules::checks
