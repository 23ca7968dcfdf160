#include <fmt/format.h>

#include "rules/engine/items.hpp"
#include "rules/engine/rule.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

constexpr std::string_view options[] = {"IgnoreExtraneous", "ServerSideDiff=true", "ServerSideDiff=false",
                                        "IncludeMutationWebhook=true", "IncludeMutationWebhook=false"};

void check(const Subject& subject, Problems& problems) {
  const auto* annotation = subject.annotation(keys::compare_options);
  if (!annotation) return;
  const bool on_application = subject.role() == model::Role::application;
  for (const auto item : text::split_items(annotation->text(), ',')) {
    const auto where = Where::part(*annotation, item);
    if (!text::is_one_of(item, options)) {
      const auto meant = text::closest(item == "IgnoreExtraneous=true" ? options[0] : item, options);
      problems.push_back(
          {.at = where,
           .message = fmt::format("{} is not a compare option, so Argo CD ignores it", text::quote(item)),
           .remedy = did_you_mean(meant),
           .proof = Proof::this_version,
           .fix = with_item_replaced(*annotation, item, meant)});
    } else if (item == options[0] && on_application) {
      problems.push_back(
          {where, "IgnoreExtraneous covers only this Application object, not the resources that it manages",
           "put it on those resources"});
    } else if (item != options[0] && !on_application) {
      const bool on_set = subject.role() == model::Role::application_set;
      problems.push_back(
          {where, fmt::format("{} is read only from an Application, so it does nothing here", item),
           on_set ? "move it to spec.template.metadata.annotations" : "move it to the Application"});
    }
  }
}

}  // namespace

extern const Rule compare_option{
    .name = "compare-option",
    .severity = Severity::warning,
    .scope = Scope::everything,
    .summary = "A compare option is misspelt or on the wrong kind.",
    .explanation =
        "IgnoreExtraneous covers only the object that carries it. ServerSideDiff and IncludeMutationWebhook "
        "are read only from an Application. Anything else is ignored.",
    .remedy =
        "use IgnoreExtraneous on a resource, or ServerSideDiff=true or IncludeMutationWebhook=true on an "
        "Application",
    .bad = R"(kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true
)",
    .good = R"(kind: Application
metadata:
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true
)",
    .check = check,
    .depends_on = {"metadata.annotations[argocd.argoproj.io/compare-options]"},
};

}  // namespace appset::rules::checks
