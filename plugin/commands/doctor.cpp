#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "document/write.hpp"
#include "plugin/commands/doctor/examination.hpp"
#include "plugin/commands/guard/inquiry.hpp"
#include "plugin/commands/options/policy_option.hpp"
#include "plugin/report/findings.hpp"
#include "plugin/report/versions.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using doctor::Fix;
using document::Value;

/// Identifies a fix. One object may need two: a requeue, and the removal of finalizers.
using FixKey = std::pair<model::ObjectKey, std::vector<std::string>>;

FixKey key_of(const Fix& fix) {
  return {fix.object->key(), fix.finalizers};
}

std::string subject_of(const Fix& fix) {
  return text::printable(fmt::format("{} {}/{}", fix.object->kind(), fix.object->ns(), fix.object->name()));
}

void print_plan(std::ostream& out, const std::vector<Fix>& fixes) {
  out << "The plan:\n";
  for (const auto& fix : fixes) {
    out << "  " << subject_of(fix) << ": " << fix.summary << '\n';
    if (!fix.left_behind.empty()) out << "    what it last listed stays behind, managed by nothing:\n";
    for (const auto& workload : fix.left_behind) out << "      " << workload << '\n';
  }
  out.flush();
}

bool confirmed(const Console& console, std::size_t count) {
  console.err << "Make " << text::counted(count, "change") << "? [y/N] " << std::flush;
  std::string answer;
  if (!std::getline(std::cin, answer)) console.err << '\n';
  return text::is_one_of(text::ascii_lower(text::trim(answer)), {"y", "yes"});
}

class Doctor final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.flag("--fix", fix_, "Show what is safe to fix, ask, and fix it");
    flags.flag("-y,--yes", yes_, "With --fix: do not ask");
    flags.flag("--dry-run", dry_run_, "With --fix: only show the plan, as with -f");
    flags.repeated("--cluster-gone", gone_clusters_, "CLUSTER",
                   "The name or server of a cluster that is gone for good; repeatable");
    flags.option("--webhook-configuration", configuration_, "NAME",
                 "The name of the webhook's configurations");
    policy_.declare(flags);
    flags.choice("--fail-on", fail_on_, {"error", "warning", "note", "never"},
                 "The least severity that gives exit status 1");
    flags.choice("-o,--output", output_, {"text", "json"}, "The format");
    input_.declare(flags);
  }

  int run(Console& console) override {
    if ((yes_ || dry_run_) && !fix_) throw UsageError("--yes and --dry-run go with --fix");
    if (yes_ && input_.input().from_files())
      throw UsageError("--fix changes a cluster, so with -f it only plans");
    const auto policy = policy_.load();
    auto found = examine(input_, policy, gone_clusters_, console);
    const auto webhook = examine_webhook(found);
    const auto findings = found.findings();
    const auto fixes = found.fixes();
    if (output_ == "text") print_findings(console, findings);
    for (const auto& [ns, version] : found.argocd_versions)
      console.print_note("Argo CD " + describe(version, ns));
    if (webhook) console.print_note("webhook: " + summarize(*webhook));
    print_summary(console, found, count_findings(findings), fixes.size());
    if (fix_) fix(fixes, policy, console);
    if (output_ == "json") {
      auto report = Value::map({{"findings", findings_as_json(findings)},
                                {"unchecked", Value::list_of(found.unchecked)},
                                {"unread", Value::list_of(found.unread)},
                                {"objects", found.examined.size()},
                                {"fixes", as_json(fixes)},
                                {"argocd", versions_as_json(found.argocd_versions)}});
      if (webhook) report.set("webhook", guard::as_json(*webhook));
      console.out << to_pretty_json(report);
    }
    return status_of(found);
  }

 private:
  std::optional<guard::GuardStatus> examine_webhook(Examination& found) const {
    const auto& input = input_.input();
    if (!input.uses_cluster()) return std::nullopt;
    auto guard_status = guard::inquire(input.client(), configuration_, input.cluster_namespace());
    for (auto& finding : diagnose(guard_status, input.now())) found.diagnoses.push_back({std::move(finding)});
    return guard_status;
  }

  void print_summary(const Console& console, const Examination& found, const std::string& counts,
                     std::size_t fixable) const {
    for (const auto& line : found.unchecked) console.print_note("not checked: " + line);
    if (found.examined.empty() && !input_.input().from_files() &&
        !input_.input().cluster_namespace().empty()) {
      console.print_note(
          fmt::format("the namespace {} holds nothing of Argo CD's; name another with -n, or all with -A",
                      text::quote(input_.input().cluster_namespace())));
    }
    console.print_note(fmt::format("{} in {}{}", counts, text::counted(found.examined.size(), "object"),
                                   fixable > 0 && !fix_ ? fmt::format("; --fix can fix {}", fixable) : ""));
  }

  void fix(const std::vector<Fix>& fixes, const policy::Policy& policy, Console& console) {
    if (fixes.empty()) return console.print_note("there is nothing that is safe to fix");
    auto& out = output_ == "text" ? console.out : console.err;
    print_plan(out, fixes);
    if (dry_run_ || input_.input().from_files()) return console.print_note("nothing was changed");
    if (!yes_ && !confirmed(console, fixes.size()))
      return console.print_note("nothing was changed; --yes skips the question");

    // Examine the cluster again after asking. A cluster Secret may have come back meanwhile, and a JSON patch
    // can test only the object that it changes.
    std::set<FixKey> still_safe;
    for (const auto& fix : yes_ ? fixes : examine(input_, policy, gone_clusters_, console).fixes()) {
      still_safe.insert(key_of(fix));
    }
    for (const auto& fix : fixes) {
      const auto& failure = failures_[key_of(fix)] =
          still_safe.contains(key_of(fix)) ? apply(fix) : "it has changed since the plan was made";
      const auto* done = fix.finalizers.empty() ? "requeued" : "released";
      out << subject_of(fix) << ": " << (failure.empty() ? done : "not fixed: " + failure) << '\n';
    }
  }

  /// Returns why the patch failed, or an empty string.
  std::string apply(const Fix& fix) const {
    const auto& object = *fix.object;
    const bool is_set = object.role() == model::Role::application_set;
    try {
      input_.input().client().patch(
          is_set ? kube::resources::application_sets : kube::resources::applications, object.ns(),
          object.name(), fix.patch(std::chrono::system_clock::now()));
      return "";
    } catch (const kube::Error& error) {
      return error.what();
    }
  }

  bool is_fixed(const Fix& fix) const {
    const auto tried = failures_.find(key_of(fix));
    return tried != failures_.end() && tried->second.empty();
  }

  Value as_json(const std::vector<Fix>& fixes) const {
    auto list = Value::list();
    for (const auto& fix : fixes) {
      const auto& object = *fix.object;
      const auto tried = failures_.find(key_of(fix));
      list.append(Value::map({
          {"object",
           Value::map({{"kind", object.kind()}, {"namespace", object.ns()}, {"name", object.name()}})},
          {"summary", fix.summary},
          {"finalizers", Value::list_of(fix.finalizers)},
          {"leftBehind", Value::list_of(fix.left_behind)},
          {"applied", is_fixed(fix)},
          {"error", tried == failures_.end() || tried->second.empty() ? Value() : Value(tried->second)},
      }));
    }
    return list;
  }

  int status_of(const Examination& found) const {
    const auto least = policy::parse_severity(fail_on_);
    const auto fails = [&](const doctor::Diagnosis& each) {
      return least && each.finding.severity >= *least && !(each.fix && is_fixed(*each.fix));
    };
    const auto failed = [](const auto& tried) { return !tried.second.empty(); };
    return std::ranges::any_of(found.diagnoses, fails) || std::ranges::any_of(failures_, failed) ? 1 : 0;
  }

  RolloutInput input_;
  PolicyOption policy_;
  bool fix_ = false;
  bool yes_ = false;
  bool dry_run_ = false;
  std::vector<std::string> gone_clusters_;
  std::string configuration_{guard::default_configuration};
  std::string fail_on_ = "error";
  std::string output_ = "text";
  /// For each fix that was tried: why it failed, or an empty string.
  std::map<FixKey, std::string> failures_;
};

}  // namespace

std::unique_ptr<Command> make_doctor() {
  return std::make_unique<Doctor>();
}

}  // namespace appset::plugin
