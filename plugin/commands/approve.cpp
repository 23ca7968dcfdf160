#include <functional>
#include <memory>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "deletion/refusal.hpp"
#include "deletion/threat.hpp"
#include "document/read.hpp"
#include "plugin/commands/change/approver.hpp"
#include "plugin/commands/change/sides.hpp"
#include "plugin/commands/change/writes.hpp"
#include "plugin/commands/command.hpp"
#include "repository/comparison/comparison.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using model::ObjectPtr;
using model::Role;

const kube::Resource& resource_called(std::string_view word) {
  const auto kind = text::ascii_lower(word.substr(0, word.find('.')));
  if (text::is_one_of(kind, {"applicationset", "applicationsets", "appset", "appsets"})) {
    return kube::resources::application_sets;
  }
  if (text::is_one_of(kind, {"application", "applications", "app", "apps"}))
    return kube::resources::applications;
  if (text::is_one_of(kind, {"appproject", "appprojects", "appproj"})) return kube::resources::projects;
  if (text::is_one_of(kind, {"secret", "secrets"})) return kube::resources::secrets;
  if (text::is_one_of(kind, {"namespace", "namespaces", "ns"})) return kube::resources::namespaces;
  if (text::is_one_of(kind, {"customresourcedefinition", "customresourcedefinitions", "crd", "crds"}))
    return crd_resource;
  throw UsageError(fmt::format("{} is not applicationset, application, appproject, secret, namespace or crd",
                               text::quote(word)));
}

// We do not know the webhook's limits, so every loss is approved, large or not.
policy::Policy strictest_policy() {
  constexpr auto text =
      R"({apiVersion: appset-guard.io/v1, kind: Policy, deletion: {protected: [{name: "*"}]}})";
  return policy::Policy::parse(document::read_yaml(text), {});
}

/// Whether all that the change deletes is known.
bool print_unknowns(const Console& console, const diff::Report& report) {
  for (const auto& line : report.unchecked) console.print_note("not compared: " + line);
  bool is_complete = true;
  for (const auto& each : report.sets) {
    const auto& change = each.change;
    if (change.failure.empty() && change.undecided.empty()) continue;
    is_complete = false;
    console.print_note(fmt::format("cannot tell what {} would delete: {}", text::quote(change.set().name()),
                                   change.failure.empty() ? change.unknowns.front() : change.failure));
  }
  return is_complete;
}

class Approve final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.optional_argument("NAME", target_,
                            "The set whose deletions are held, or application/NAME whose sync is refused; "
                            "with --delete, KIND/NAME");
    flags.flag(
        "--delete", for_deletion_,
        "Approve deleting the applicationset, application, appproject, secret, namespace or crd itself");
    flags.flag("--all", all_, "Approve the held deletions of every set in the namespace");
    flags.flag("--retry", retry_, "Approve nothing; make the controller generate the set again");
    flags.flag("--dry-run", dry_run_, "Show what would be approved, and change nothing");
    earlier_.declare(flags);
    input_.declare(flags);
    expansion_.declare(flags);
  }

  int run(Console& console) override {
    if (int{input_.from_files()} + int{all_} + int{!target_.empty()} != 1)
      throw UsageError("name a set whose deletions are held, or changed files with -f, or give --all");
    if (int{input_.from_files()} + int{all_} + int{for_deletion_} + int{retry_} > 1)
      throw UsageError("give only one of -f, --all, --delete and --retry");
    const Approver approver(input_.client(), console, input_.now(), dry_run_);
    if (input_.from_files()) return approve_change(console, approver);
    if (all_) return approve_all(console, approver);
    const auto target = find_target();
    if (for_deletion_) return approve_deletion(console, approver, target);
    if (target->role() != Role::application_set && (retry_ || target->role() != Role::application))
      throw UsageError("only a set's deletions are held; did you mean --delete?");
    if (!retry_) return approve_waiting(console, approver, *target);
    approver.retry(*target);
    return 0;
  }

 private:
  ObjectPtr find_target() const {
    const auto slash = target_.find('/');
    const auto& resource = slash == std::string::npos ? kube::resources::application_sets
                                                      : resource_called(target_.substr(0, slash));
    const auto name = target_.substr(slash + 1);
    const auto ns = resource.namespaced ? input_.cluster_namespace() : "";
    if (name.empty() || (resource.namespaced && ns.empty()))
      throw UsageError("name one object, and its namespace with -n");
    auto found = input_.client().get(resource, ns, name);
    if (found) return std::make_shared<model::Object>(*std::move(found));
    throw UsageError(fmt::format("found no {} called {}{}", resource.kind, text::quote(name),
                                 ns.empty() ? "" : " in the namespace " + text::quote(ns)));
  }

  int approve_change(Console& console, const Approver& approver) const {
    auto sides = earlier_.open(input_, expansion_, console);
    const auto policy = strictest_policy();
    const auto report =
        repository::compare({*sides.before->expander, std::move(sides.files.before), sides.earlier_paths},
                            {*sides.after->expander, std::move(sides.files.after), input_.paths()},
                            {input_.fallback_namespace(), sides.cluster.get(), policy, input_.now()});
    const auto cluster = sides.cluster ? std::move(*sides.cluster) : input_.load_cluster(console).world;
    bool is_complete = print_unknowns(console, report);
    for (const auto& block : report.blocks) {
      if (const auto holder = cluster.find(block.holder)) {
        approver.approve(holder, block.losses, cluster);
        continue;
      }
      is_complete = false;
      console.print_note(diff::describe(block.holder) + " is not in the cluster, so it was not annotated");
      for (const auto& line : block.remedy) console.out << line << '\n';
    }
    if (!is_complete) return 1;
    console.print_note(report.blocks.empty() ? "nothing to approve: the change has no unapproved loss"
                                             : "now apply or push the files");
    return 0;
  }

  int approve_deletion(Console& console, const Approver& approver, const ObjectPtr& target) const {
    const auto loaded = input_.load_cluster(console);
    const auto renderer = expansion_.generators.open(input_, loaded, console);
    const auto threat =
        deletion::threat_of_deletion(target, deletion::Propagation::foreground,
                                     {loaded.world, std::bind_front(&Renderer::render, &renderer)}, {});
    if (!threat.cannot_tell.empty() || (threat.losses.empty() && !loaded.gaps.empty())) {
      console.print_note("approved nothing: cannot tell which Applications would be lost");
      return 1;
    }
    // The policy may protect an Application that has nothing to lose.
    const auto losses = threat.losses.empty() && target->role() == Role::application
                            ? diff::deletions_of({&target, 1}, loaded.world)
                            : threat.losses;
    if (!approver.approve(target, losses, loaded.world))
      console.print_note("nothing to approve: deleting it destroys or strands no workloads");
    return 0;
  }

  int approve_all(Console& console, const Approver& approver) const {
    const auto loaded = input_.load_cluster(console);
    bool approved = false;
    for (const auto& set : loaded.world.all(Role::application_set, input_.scope()))
      approved = approver.release_hold(*set, loaded.world) || approved;
    if (!approved) console.print_note("no deletion is held");
    return approved ? 0 : 1;
  }

  int approve_waiting(Console& console, const Approver& approver, const model::Object& target) const {
    const auto loaded = input_.load_cluster(console);
    const bool of_set = target.role() == Role::application_set;
    if (of_set ? approver.release_hold(target, loaded.world) : approver.approve_sync(target, loaded.world))
      return 0;
    const auto name = text::quote(target.name());
    if (of_set && deletion::is_held(target)) {
      console.print_note(
          "cannot tell which Applications are held; run this with --retry, then again without");
    } else if (of_set) {
      console.print_note(
          fmt::format("no deletion of {} is held; for deleting the set itself, give --delete", name));
    } else {
      console.print_note(
          fmt::format("no sync of {} waits for an approval; for deleting it, give --delete", name));
    }
    return 1;
  }

  Input input_;
  EarlierSide earlier_;
  ExpansionOptions expansion_;
  std::string target_;
  bool for_deletion_ = false;
  bool all_ = false;
  bool retry_ = false;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> make_approve() {
  return std::make_unique<Approve>();
}

}  // namespace appset::plugin
