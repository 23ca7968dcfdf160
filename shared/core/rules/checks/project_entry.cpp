#include <set>

#include <fmt/format.h>

#include "document/write.hpp"
#include "model/glob.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

constexpr std::string_view refused = "so Argo CD's API refuses every change to the project";

template <typename Identity>
void check_repeats(const Value& list, Identity identity_of, Problems& problems) {
  std::set<std::string> seen;
  for (const auto& item : list.items()) {
    if (seen.insert(identity_of(item)).second || problems.size() >= most_problems) continue;
    problems.push_back(
        {item, fmt::format("the entry is there twice, {}", refused), "remove one", Severity::note});
  }
}

void check_negation(const Value& pattern, Problems& problems) {
  if (pattern.text() == "!*" && problems.size() < most_problems)
    problems.push_back(
        {pattern, fmt::format("\"!*\" is not a valid pattern, {}", refused), "remove the entry"});
}

void check_account(const Value& entry, Problems& problems) {
  for (const auto* field : {"server", "namespace"}) {
    const auto pattern = entry[field].text();
    if (text::contains(pattern, "!") || !model::is_glob(pattern))
      problems.push_back({entry[field], fmt::format("this must be a glob with no \"!\", {}", refused)});
  }
  const auto& account = entry["defaultServiceAccount"];
  if (account.is_string() && (text::trim(account.text()).empty() ||
                              account.text().find_first_of("!*[]{}\\/") != std::string_view::npos)) {
    problems.push_back({account, "this cannot name a service account, so syncs that impersonate it fail",
                        "write NAME or NAMESPACE:NAME"});
  }
}

void check(const Subject& subject, Problems& problems) {
  const auto& spec = subject.spec();
  const auto whole = [](const Value& item) { return to_json(item); };
  const auto place = [](const Value& item) {
    return fmt::format("{}/{}", item[item["server"].text().empty() ? "name" : "server"].text(),
                       item["namespace"].text());
  };
  const auto span_of_window = [](Value window) {
    for (const auto* field : {"description", "manualSync", "syncOverrun"}) {
      if (window.is_map()) window.erase(field);
    }
    return to_json(window);
  };
  for (const auto* list : {"sourceRepos", "sourceNamespaces"}) check_repeats(spec[list], whole, problems);
  check_repeats(spec["syncWindows"], span_of_window, problems);
  for (const auto* list : {"destinations", "destinationServiceAccounts"})
    check_repeats(spec[list], place, problems);
  check_repeats(spec["roles"], [](const Value& role) { return std::string(role["name"].text()); }, problems);
  for (const auto& role : spec["roles"].items()) {
    for (const auto* list : {"policies", "groups"}) check_repeats(role[list], whole, problems);
  }

  for (const auto& repository : spec["sourceRepos"].items()) check_negation(repository, problems);
  for (const auto& destination : spec["destinations"].items()) {
    for (const auto* field : {"name", "server", "namespace"}) check_negation(destination[field], problems);
  }
  for (const auto& entry : spec["destinationServiceAccounts"].items()) {
    if (problems.size() < most_problems) check_account(entry, problems);
  }
}

}  // namespace

extern const Rule project_entry{
    .name = "project-entry",
    .severity = Severity::warning,
    .scope = Scope::projects,
    .summary = "A project has an entry that Argo CD's own API would refuse.",
    .explanation =
        "The API refuses a repeated entry, the pattern !*, and a malformed service account. kubectl apply "
        "lets "
        "them in, and then the project can no longer be edited, nor given a token, in Argo CD.",
    .remedy = "fix or remove the entry",
    .bad = R"(kind: AppProject
spec:
  sourceRepos: ['!*']
)",
    .good = R"(kind: AppProject
spec:
  sourceRepos: []
)",
    .check = check,
};

}  // namespace appset::rules::checks
