#include "deletion/refusal.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "deletion/threat.hpp"
#include "document/write.hpp"
#include "model/conditions.hpp"
#include "model/differences.hpp"
#include "model/keys.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/tree.hpp"
#include "text/unicode.hpp"

namespace appset::deletion {
namespace {

namespace keys = model::keys;
using text::printable;
using text::shell_word;

constexpr std::size_t most_in_tree = 25;
// Other replicas, and this one after a restart, look for these words in the set's condition.
constexpr std::string_view held_mark = "deletion held";
constexpr std::string_view names_mark = " Held: ";

std::string title_of(const model::Object& object) {
  return printable(
      fmt::format("{} {}{}{}", object.kind(), object.ns(), object.ns().empty() ? "" : "/", object.name()));
}

std::string namespace_flag(const model::Object& object) {
  return object.ns().empty() ? "" : " -n " + shell_word(object.ns());
}

std::string resource_of(const model::Object& object) {
  return shell_word(text::ascii_lower(object.kind()) + "/" + object.name());
}

std::string as_arguments(const ApprovalText& approval) {
  return fmt::format(" {} {}", shell_word(fmt::format("{}={}", keys::allow_delete, approval.names)),
                     shell_word(fmt::format("{}={}", keys::allow_delete_at, approval.time)));
}

/// The namespace in which names need no qualifying.
const std::string& home_of(const RefusedRequest& refused) {
  return refused.trigger == Trigger::namespace_deletion && refused.holder == refused.subject
             ? refused.holder->name()
             : refused.holder->ns();
}

// Other namespaces' Applications are not named, except to someone who may delete a CRD, and so all of them.
bool may_name(const RefusedRequest& refused, const diff::Loss& loss) {
  return refused.trigger == Trigger::crd_deletion || loss.application->ns() == home_of(refused);
}

bool is_protected(const RefusedRequest& refused, const diff::Loss& loss) {
  return refused.policy.for_namespace(loss.application->ns()).deletion.protects(*loss.application);
}

std::string tree_of(const RefusedRequest& refused, std::span<const diff::Loss> losses, std::size_t count) {
  std::vector<const diff::Loss*> named;
  for (const bool protected_first : {true, false}) {
    for (const auto& loss : losses) {
      if (may_name(refused, loss) && is_protected(refused, loss) == protected_first) named.push_back(&loss);
    }
  }
  const auto elsewhere = losses.size() - named.size();
  named.resize(std::min(named.size(), most_in_tree));

  std::map<std::string, std::vector<text::TreeNode>> by_owner;
  for (const auto* loss : named) {
    const auto& application = *loss->application;
    const auto owner = application.owning_set();
    by_owner[owner.empty() ? "no set, in " + application.ns()
                           : fmt::format("ApplicationSet {}/{}", application.ns(), owner)]
        .push_back({{application.name()},
                    {{std::string(fate_of(*loss))},
                     {fmt::format("workloads {}", name_of(loss->workloads))},
                     {is_protected(refused, *loss) ? "protected" : ""}}});
  }
  std::vector<text::TreeNode> roots;
  roots.reserve(by_owner.size() + 2);
  for (auto& [owner, children] : by_owner) roots.push_back({{owner}, {}, std::move(children)});
  if (const auto more = count - elsewhere - named.size())
    roots.push_back({{fmt::format("and {} more", more)}});
  if (elsewhere > 0) roots.push_back({{text::counted(elsewhere, "Application") + " in other namespaces"}});
  const auto tree = text::draw_tree(roots, {.ascii = true});
  return "\n  " + text::replace_all(text::trim(tree), "\n", "\n  ");
}

bool is_prune(const RefusedRequest& refused) {
  return refused.parent && refused.verb == Verb::remove;
}

std::string request_of(const RefusedRequest& refused) {
  if (is_prune(refused) || (refused.parent && refused.trigger == Trigger::application_edit))
    return "this sync of " + title_of(*refused.parent);
  constexpr std::array<std::string_view, 3> verbs = {"creating ", "this edit of ", "deleting "};
  return std::string(verbs.at(static_cast<std::size_t>(refused.verb))) + title_of(*refused.subject);
}

std::string effect_of(const Losses& losses) {
  constexpr std::array<std::string_view, 3> verbs = {"delete", "destroy workloads of", "strand"};
  std::array<std::size_t, 3> counts{};
  for (const auto& loss : losses)
    ++counts.at(loss.deleted ? 0 : loss.workloads == diff::Workloads::destroyed ? 1 : 2);
  std::vector<std::string> effects;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts.at(index) == 0) continue;
    const auto count =
        effects.empty() ? text::counted(counts.at(index), "Application") : std::to_string(counts.at(index));
    effects.push_back(fmt::format("{} {}", verbs.at(index), count));
  }
  return text::listed(effects);
}

std::string other_ways(const RefusedRequest& refused) {
  const auto& subject = *refused.subject;
  if (refused.trigger == Trigger::set_deletion && !refused.parent) {
    return fmt::format("\nTo keep the Applications, run:\n  kubectl delete {}{} --cascade=orphan",
                       resource_of(subject), namespace_flag(subject));
  }
  if (refused.trigger != Trigger::cluster_change || refused.verb == Verb::create) return {};
  return fmt::format(
      "\nThe safe order: 1. make the sets stop generating for the cluster while Argo CD can still reach it; "
      "2. wait until its Applications are gone; 3. only then {} the Secret. To remove the cluster in that "
      "order, run:"
      "\n  kubectl appset cluster drain {}{}",
      refused.verb == Verb::edit ? "change" : "delete",
      refused.cluster_name.empty() || refused.cluster_name.starts_with('-')
          ? resource_of(subject)
          : shell_word(refused.cluster_name),
      namespace_flag(subject));
}

std::string as_yaml(const ApprovalText& approval) {
  return fmt::format("\n  {}: {}\n  {}: {}", keys::allow_delete, printable(document::to_json(approval.names)),
                     keys::allow_delete_at, document::to_json(approval.time));
}

std::string how_to_approve(const RefusedRequest& refused, const ApprovalText& approval) {
  const auto& holder = *refused.holder;
  const auto it = holder.key() == refused.subject->key() ? "it" : title_of(holder);
  std::string text;
  if (const Approval present(holder, refused.now); !present.fault().empty()) {
    text += fmt::format("\nThe approval on {} {}.", it, present.fault());
  } else if (present.in_force()) {
    text += fmt::format("\nThe approval on {} does not name all of these, or is older than they are.", it);
  }
  if (refused.verb == Verb::create)
    return text + "\nTo approve this, put these annotations in its manifest:" + as_yaml(approval);
  text += fmt::format("\nTo approve this for {} hours, run the following and then try again:\n  {}",
                      approval_lifetime.count(), annotate_command(holder, approval));
  // Prunes come first in a sync, so once one is refused, nothing else of that commit is applied.
  if (is_prune(refused)) {
    return text +
           "\nOr, from git: bring back what was removed with these annotations on it, let that sync, and "
           "remove it again:" +
           as_yaml(approval);
  }
  return refused.verb == Verb::edit ? text + "\nOr put these annotations in its manifest:" + as_yaml(approval)
                                    : text;
}

std::string last_words(const RefusedRequest& refused) {
  if (!refused.parent) return "\nThis request has changed nothing";
  auto words = fmt::format(
      "\nThis approves it too, and starts the sync again if it has run out of retries:\n  {}"
      "\nIf it is a mistake, revert the commit. A new commit waits for this sync's retries",
      approve_command(*refused.parent));
  if (refused.lacks_retry_refresh) return words;
  return fmt::format("{}, unless syncPolicy.retry.refresh is set, which takes Argo CD {} or later", words,
                     model::since::refreshes_on_retry.text());
}

// Argo CD keeps each resource's denial in the parent's status. Naming everything in each would make that too
// large to store.
bool is_one_of_many(const RefusedRequest& refused, const Losses& losses) {
  if (is_prune(refused)) return prunes_of(*refused.parent).size() > most_in_tree;
  return refused.parent && refused.trigger == Trigger::application_edit && losses.size() > most_in_tree;
}

std::string in_brief(const RefusedRequest& refused, const std::string& time) {
  return fmt::format(
      "\nTo approve it, run:\n  {}\nOr first sync each object with:{}\nIf it is a mistake, revert the commit",
      approve_command(*refused.parent), as_yaml({"*", time}));
}

// The controller wipes these from an Application that it generates again, so no healthy one stays approved.
std::string annotate_each(const Losses& losses, const model::Object& set, text::Time now) {
  std::vector<model::ObjectPtr> owned;
  std::string command = "kubectl annotate --overwrite";
  for (const auto& loss : losses) {
    if (loss.application->ns() != set.ns() || loss.application->owning_set() != set.name()) continue;
    owned.push_back(loss.application);
    command += " " + resource_of(*loss.application);
  }
  return command + namespace_flag(set) + as_arguments({"*", approval_for(owned, set.ns(), now).time});
}

}  // namespace

std::string_view name_of(Trigger trigger) {
  constexpr std::array<std::string_view, trigger_count> names = {
      "set_edit",       "set_deletion", "namespace_deletion",   "crd_deletion",
      "cluster_change", "controller",   "application_deletion", "application_edit",
      "prune",          "claim_prune",  "project_deletion"};
  return names.at(static_cast<std::size_t>(trigger));
}

std::string_view name_of(Reason reason) {
  constexpr std::array<std::string_view, 4> names = {"large", "cannot_tell", "checking", "unowned"};
  return names.at(static_cast<std::size_t>(reason));
}

std::string_view fate_of(const diff::Loss& loss) {
  if (loss.deleted) return "deleted";
  if (loss.reason == reasons::claims_pruned) return "claims pruned";
  return text::is_one_of(loss.reason,
                         {reasons::new_namespace, reasons::new_cluster, reasons::new_destination})
             ? "new destination"
             : "stays";
}

Refusal refuse_large(const RefusedRequest& refused, const Losses& losses, std::string_view why) {
  auto approval = approval_for(Threat{losses}.applications(), home_of(refused), refused.now);
  auto summary = fmt::format("{} would {} ({})", request_of(refused), effect_of(losses), why);
  if (is_one_of_many(refused, losses))
    return {refused.trigger, Reason::large, std::move(summary), in_brief(refused, approval.time),
            losses.size()};
  std::string exactly;
  if (!std::ranges::all_of(losses, [&](const diff::Loss& loss) { return may_name(refused, loss); })) {
    approval.names = "*";
    exactly = fmt::format(
        "\nThat approves every Application that it governs. To approve only these, if you may list them, run:"
        "\n  kubectl appset approve {}{}",
        refused.verb == Verb::remove ? "--delete " + resource_of(*refused.subject) : "-f FILE",
        namespace_flag(*refused.subject));
  }
  return {refused.trigger, Reason::large, std::move(summary),
          tree_of(refused, losses, losses.size()) + other_ways(refused) + how_to_approve(refused, approval) +
              (refused.parent ? "" : exactly) + last_words(refused),
          losses.size()};
}

Refusal refuse_unknown_impact(const RefusedRequest& refused, std::string_view because) {
  // Without a World, only an approval on the object itself can be seen.
  auto alone = refused;
  alone.holder = refused.subject;
  return {
      refused.trigger, Reason::cannot_tell,
      fmt::format("cannot tell which Applications {} would delete: {}", request_of(alone), because),
      other_ways(alone) + how_to_approve(alone, {"*", text::format_time(refused.now)}) + last_words(alone)};
}

Refusal refuse_held(const RefusedRequest& refused, const Losses& losses, std::size_t attempts,
                    std::string_view why) {
  const auto& set = *refused.holder;
  // The list is cut short only at a size that leaves no doubt.
  const auto count =
      losses.size() < most_attempts_examined ? losses.size() : std::max(attempts, losses.size());
  auto details =
      tree_of(refused, losses, count) +
      fmt::format("\nIf that is meant, run:\n  {0}\nIf not, fix the source and run:\n  {0} --retry",
                  approve_command(set));
  if (count == losses.size()) {
    auto named = losses;
    std::erase_if(named, [&](const diff::Loss& loss) { return !may_name(refused, loss); });
    details += fmt::format(
        "\nWithout the plugin, this approves those seen so far:\n  {}\nFrom git, so do these annotations on "
        "the set:{}",
        annotate_each(losses, set, refused.now),
        as_yaml(approval_for(Threat{named}.applications(), set.ns(), refused.now)));
  }
  const auto what = refused.verb == Verb::remove ? "no longer generates" : "has a new destination for";
  return {refused.trigger, Reason::large,
          fmt::format("{}: {} {} at least {} ({})", held_mark, title_of(set), what,
                      text::counted(count, "Application"), why),
          details + "\nUntil then, these Applications stay as they are", count};
}

Refusal checking(Trigger trigger) {
  return {trigger, Reason::checking,
          fmt::format("{}; if it is not, it goes through at the next try, in a few seconds", checking_words),
          "", 1};
}

bool is_held(const model::Object& set) {
  const auto& condition = model::condition(set, {"ErrorOccurred"});
  return condition["status"].text() != "False" && text::contains(condition["message"].text(), held_mark);
}

std::string approve_command(const model::Object& object) {
  return fmt::format("kubectl appset approve {}{}", resource_of(object), namespace_flag(object));
}

std::string annotate_command(const model::Object& holder, const ApprovalText& approval) {
  return "kubectl annotate --overwrite " + resource_of(holder) + namespace_flag(holder) +
         as_arguments(approval);
}

std::string hold_event_message(const Hold& hold) {
  return fmt::format("The controller may not delete or move {} until someone runs `{}`.{}{}",
                     text::counted(hold.applications.size(), "Application"), approve_command(*hold.set),
                     names_mark, fmt::join(hold.applications, ", "));
}

std::vector<std::string_view> names_in_hold_event(std::string_view message) {
  const auto mark = message.rfind(names_mark);
  if (mark == std::string_view::npos) return {};
  return text::split_items(message.substr(mark + names_mark.size()), ',');
}

}  // namespace appset::deletion
