#include "doctor/refusals.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "deletion/mark.hpp"
#include "deletion/syncs.hpp"
#include "doctor/checks.hpp"
#include "model/differences.hpp"
#include "model/installation.hpp"
#include "rollout/reading.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::doctor {

std::optional<Diagnosis> diagnose_hold(const model::Object& set, const model::World& world,
                                       const Options& options) {
  const auto held = deletion::held_in(set, world, options.now);
  if (held.empty()) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(held.size());
  for (const auto& application : held) names.push_back(text::quote(application->name()));
  return Diagnosis{finding_of(
      checks::deletion_held, set, {"spec", "generators"},
      fmt::format("the guard holds back the loss of {}: {}", text::counted(held.size(), "Application"),
                  text::listed(names, "and", 5)),
      fmt::format("if that is a mistake, fix the source and run `{}`; if it is meant, approve it: {}",
                  options.commands.appset("approve", set, {"--retry"}),
                  options.commands.appset("approve", set)))};
}

std::optional<Diagnosis> diagnose_refused_sync(const model::Object& application, const model::World& world,
                                               const Options& options) {
  const auto refusal = deletion::refusal_of_sync(application);
  if (refusal.empty()) return std::nullopt;
  auto remedy = deletion::names_to_approve(application).empty()
                    ? std::string("fix or revert the commit")
                    : fmt::format("if that is a mistake, revert the commit; if it is meant, run `{}`",
                                  options.commands.appset_in("approve", application.ns(),
                                                             {"application/" + application.name()}));
  constexpr auto refreshes = model::since::refreshes_on_retry;
  if (!application.spec()["syncPolicy"]["retry"]["refresh"].is_true() &&
      !surely_lacks(model::installation_for(world, application.ns()).version, refreshes)) {
    remedy += fmt::format(
        ". From Argo CD {}, syncPolicy.retry.refresh lets a new commit end the retries, which take about "
        "seven minutes",
        refreshes.text());
  }
  return Diagnosis{
      finding_of(checks::sync_refused, application, {"status", "operationState", "message"},
                 fmt::format("its sync {}, and other changes may wait behind that: {}",
                             rollout::is_syncing(application) ? "is being refused"
                                                              : "was refused and has no retries left",
                             text::printable(refusal.substr(0, refusal.find('\n')))),
                 remedy)};
}

}  // namespace appset::doctor
