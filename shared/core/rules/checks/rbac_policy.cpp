#include <array>
#include <set>

#include <fmt/format.h>

#include "rules/engine/rbac.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;
using Fields = std::vector<std::string_view>;

constexpr auto resources = std::to_array<std::string_view>(
    {"applications", "applicationsets", "clusters", "projects", "repositories", "write-repositories",
     "certificates", "accounts", "gpgkeys", "logs", "exec", "extensions"});

struct Line {
  const Value& policy;
  Fields fields;
};

class Checker {
 public:
  explicit Checker(Problems& problems) : problems_(problems) {}

  void read(const Value& policy) {
    for (const auto text : text::split_items(policy.text(), '\n')) {
      if (text.starts_with('#') || problems_.size() >= most_problems) continue;
      const auto fields = rbac::fields_of(text).value_or(Fields{""});
      if (fields.size() == (fields[0] == "p" ? 6 : fields[0] == "g" ? 3 : 0)) {
        subjects_.insert(fields[1]);
        lines_.push_back({policy, fields});
        continue;
      }
      problems_.push_back({Where::part(policy, text),
                           "the line is neither a rule nor a binding, so the whole policy is refused",
                           "write p, SUBJECT, RESOURCE, ACTION, OBJECT, EFFECT or g, SUBJECT, ROLE"});
    }
  }

  void check_lines(bool is_complete) {
    for (const auto& [policy, fields] : lines_) {
      if (problems_.size() >= most_problems) return;
      if (fields[0] == "p") check_rule(policy, fields);
      if (fields[0] == "g" && is_complete) check_role(policy, fields[2]);
    }
  }

  void check_role(const Value& value, std::string_view role) {
    if (role.empty() || role.starts_with("proj:") || subjects_.contains(role)) return;
    const auto meant = problems_.size() < most_advised ? text::closest(role, subjects_) : std::nullopt;
    // People name a role with no rules on purpose, as the default that grants nothing.
    const bool may_be_meant = !meant && role == value.text();
    if (may_be_meant) return;
    warn(value, role, fmt::format("no line defines the role {}, so it grants nothing", text::quote(role)),
         meant ? did_you_mean(meant) : "add its p lines, or use role:admin or role:readonly");
  }

 private:
  void check_rule(const Value& policy, const Fields& fields) {
    const auto resource = fields[2];
    if (resource.find_first_of("*?[{(|") == std::string_view::npos && !text::is_one_of(resource, resources)) {
      warn(policy, resource, text::quote(resource) + " is not a resource, so the rule never applies",
           did_you_mean(text::closest(resource, resources)));
    } else if (!rbac::is_action(fields[3])) {
      warn(policy, fields[3], text::quote(fields[3]) + " is not an action, so the rule never applies",
           "use get, create, update, delete, sync, override, action/... or invoke");
    } else if (!text::is_one_of(fields[5], {"allow", "deny"})) {
      warn(policy, fields[5], text::quote(fields[5]) + " is neither allow nor deny, so the rule does nothing",
           "write allow or deny");
    }
  }

  void warn(const Value& value, std::string_view piece, std::string message, std::string remedy) {
    problems_.push_back(
        {Where::part(value, piece), std::move(message), std::move(remedy), Severity::warning});
  }

  Problems& problems_;
  std::vector<Line> lines_;
  std::set<std::string_view> subjects_{"role:admin", "role:readonly"};
};

void check(const Subject& subject, Problems& problems) {
  if (subject.role() != model::Role::other_config_map || subject.object.name() != "argocd-rbac-cm") return;
  const auto& data = subject.object.root()["data"];
  Checker checker(problems);
  for (const auto& [key, value, span] : data.members()) {
    if (key.starts_with("policy.") && key.ends_with(".csv")) checker.read(value);
  }
  checker.check_lines(subject.is_complete());
  if (subject.is_complete()) checker.check_role(data["policy.default"], data["policy.default"].text());
}

}  // namespace

extern const Rule rbac_policy{
    .name = "rbac-policy",
    .severity = Severity::error,
    .scope = Scope::written,
    .summary = "A line of argocd-rbac-cm cannot be read, or grants nothing.",
    .explanation =
        "One malformed line makes Argo CD refuse the whole policy. A binding to a role that no line defines, "
        "and a rule with an unknown resource, action or effect, are loaded and do nothing.",
    .remedy = "fix the line",
    .bad = R"(kind: ConfigMap
metadata: {name: argocd-rbac-cm}
data:
  policy.csv: |
    g, platform, role:admins
)",
    .good = R"(kind: ConfigMap
metadata: {name: argocd-rbac-cm}
data:
  policy.csv: |
    g, platform, role:admin
)",
    .check = check,
};

}  // namespace appset::rules::checks
