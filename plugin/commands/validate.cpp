#include <algorithm>
#include <filesystem>
#include <list>
#include <optional>
#include <ostream>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "document/write.hpp"
#include "files/parallel.hpp"
#include "files/write.hpp"
#include "model/version_records.hpp"
#include "plugin/commands/command.hpp"
#include "plugin/commands/options/expansion_options.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/commands/options/policy_option.hpp"
#include "plugin/report/ci_formats.hpp"
#include "plugin/report/findings.hpp"
#include "plugin/report/fixes.hpp"
#include "plugin/report/markdown/findings.hpp"
#include "plugin/report/omissions.hpp"
#include "plugin/report/skipped.hpp"
#include "plugin/report/validation_json.hpp"
#include "repository/validation/fixer.hpp"
#include "repository/validation/report.hpp"
#include "repository/validation/selection.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

/// Freeing a large input piece by piece would take a twentieth of the command's time.
template <typename Large>
void leave_until_exit(Large value) {
  static auto* const kept = new std::list<Large>();
  kept->push_back(std::move(value));
}

void print_summary(const Console& console, const repository::ValidationReport& report) {
  print_omissions(console, report);
  for (const auto& line : report.unneeded_entries)
    console.print_note("no longer needed in the baseline: " + line);
  const auto summary = summary_of(report);
  const auto fixable =
      std::ranges::count_if(report.findings, [](const auto& each) { return each.fix.has_value(); });
  console.print_note(fixable > 0 ? fmt::format("{}; --fix can fix {}", summary, fixable) : summary);
}

class Validate final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("ONLY", only_, "Report on these files or directories alone, of all that -f reads");
    policy_.declare(flags);
    flags.choice("--fail-on", fail_on_, {"error", "warning", "note", "never"},
                 "The least severity that gives exit status 1");
    flags.choice("-o,--output", output_, {"text", "json", "sarif", "github", "junit", "markdown"},
                 "The format");
    flags.flag("--fix", fix_, "Fix what has one certain remedy, and report what is left");
    flags.flag("--dry-run", dry_run_, "With --fix: write nothing, and print a diff");
    flags.option("--baseline", baseline_, "FILE", "Leave out the findings that this file lists");
    flags.option("--write-baseline", new_baseline_, "FILE",
                 "List every finding in this file, in place of a report");
    expansion_.declare(flags);
    input_.declare(flags);
  }

  int run(Console& console) override {
    check_usage();
    // A cluster's sources can be built only if the user says where they are.
    const auto& generators = expansion_.generators;
    const bool builds =
        input_.from_files() || !generators.locations().empty() || generators.network() == git::Network::on;
    if (!builds) expansion_.run_no_tools();
    const auto configuration = expansion_.configuration(input_);
    const auto policy = policy_.load(configuration.policy);
    expansion_.follow(policy);
    const auto baseline = load_baseline(configuration);
    const repository::Selection selection(only_, input_.paths(), configuration);
    if (!new_baseline_.empty()) repository::Baseline::expect_replaceable(new_baseline_);
    std::unique_ptr<Workspace> opened;
    auto loaded = load(console, opened);
    // A broken document in a file that -f names always gives status 2. Fail now if we would write files or
    // have nothing to report; otherwise, after the report.
    if (fix_ || !new_baseline_.empty() || loaded.manifests.empty()) files::refuse_named_files(loaded.broken);
    expect_something_to_check(console, loaded);
    const bool expands_world = input_.uses_cluster() || loaded.is_dump;
    repository::Fixer fixer;
    const auto judge_input = [&](const Console& notes) {
      const auto workspace = opened ? std::move(opened) : expansion_.open(input_, loaded, notes);
      workspace->expander->repositories.set_unsaved(fixer.contents());
      repository::Expansion expansion;
      const auto expand = [&] {
        expansion = builds ? workspace->expand(input_, loaded, repository::Builds::all)
                           : repository::Expansion{.files = {.manifests = loaded.manifests}};
      };
      expands_world ? expand() : files::in_parallel(expand, [&] { fill_world(loaded); });
      // What no installation deploys is judged by the versions of them all.
      for (const auto& record : workspace->configuration.common.versions) loaded.world.put(record);
      for (const auto& installation : expansion.installations)
        copy_versions(installation.world, loaded.world);
      auto report =
          repository::validate({expansion, *workspace->expander}, loaded.world, policy, selection, baseline);
      report.unread = loaded.gaps;
      if (!fix_) leave_until_exit(std::move(expansion));
      return report;
    };
    auto result = judge_input(console);
    if (fix_) {
      const auto as_found = result;
      std::ostringstream repeated_notes;
      while (fixer.fix(result, loaded.manifests)) {
        if (expands_world) fill_world(loaded);
        result = judge_input({repeated_notes, repeated_notes});
      }
      if (dry_run_) {
        print_patches(console, fixer);
        print_fixes(console, fixer, result, "would fix");
        print_omissions(console, result);
        console.print_note("that would leave " + count_findings(result.findings));
        return status_of(as_found);
      }
      fixer.write();
      print_fixes(console, fixer, result, "fixed");
      for (auto& finding : result.findings) finding.fix.reset();
    }
    if (!new_baseline_.empty()) return write_baseline(console, result);
    print(console, result);
    files::refuse_named_files(loaded.broken);
    leave_until_exit(std::move(loaded));
    return status_of(result);
  }

 private:
  /// Meanwhile it lists the repositories of the files, in a workspace that it leaves in `opened`.
  Loaded load(Console& console, std::unique_ptr<Workspace>& opened) const {
    if (input_.uses_cluster()) return input_.load_leniently(console, DefaultScope::all_kinds);
    Loaded loaded;
    opened = expansion_.open(input_, loaded, console);
    const auto list = [&] {
      for (const auto& path : input_.paths()) {
        if (std::filesystem::is_directory(path)) opened->expander->repositories.place_of(path);
      }
    };
    files::in_parallel([&] { loaded = input_.load_without_world(console); }, list);
    // A dump needs a workspace with other settings.
    if (loaded.is_dump) opened.reset();
    return loaded;
  }

  void check_usage() const {
    if (!only_.empty() && !input_.from_files()) {
      throw UsageError("name the input with -f; a path without it only narrows the report");
    }
    if (dry_run_ && !fix_) throw UsageError("--dry-run goes with --fix");
    if (fix_ && (!input_.from_files() || text::is_one_of("-", input_.paths()))) {
      throw UsageError("--fix fixes files, not a cluster or standard input; name them with -f");
    }
    if (dry_run_ && output_ != "text") throw UsageError("--dry-run prints a diff, so it takes no --output");
    if (!new_baseline_.empty() && (dry_run_ || !baseline_.empty() || output_ != "text")) {
      throw UsageError("--write-baseline goes with neither --baseline, --dry-run nor --output");
    }
  }

  std::optional<repository::Baseline> load_baseline(const repository::Configuration& configuration) const {
    const auto file = baseline_.empty() ? configuration.baseline : std::filesystem::path(baseline_);
    if (file.empty() || !new_baseline_.empty()) return std::nullopt;
    return repository::Baseline::load(file);
  }

  // An input with no objects most likely means a wrong path, or a failed build earlier in the pipeline.
  void expect_something_to_check(const Console& console, const Loaded& loaded) const {
    if (!input_.from_files() || !only_.empty() || !loaded.manifests.empty()) return;
    const bool has_findings = std::ranges::any_of(loaded.broken, &files::BrokenDocument::is_argo_object);
    if (has_findings || !count_unchecked(loaded.skipped).empty()) return;
    print_skipped(console, loaded.skipped, loaded.broken);
    auto names = input_.paths();
    std::ranges::replace(names, "-", "standard input");
    throw UsageError("nothing was checked: there is no Kubernetes object in " + text::listed(names, "or"));
  }

  int write_baseline(const Console& console, const repository::ValidationReport& report) const {
    repository::Baseline baseline(new_baseline_);
    for (std::size_t index = 0; index < report.findings.size(); ++index) {
      baseline.add(report.findings[index], report.object_of(index));
    }
    files::write_atomically(new_baseline_, to_yaml(baseline.to_document()));
    print_omissions(console, report);
    console.print_note(fmt::format("wrote {} to {}", count_findings(report.findings), new_baseline_));
    return 0;
  }

  void print(const Console& console, const repository::ValidationReport& report) const {
    if (output_ == "json") {
      print_omissions(console, report);
      console.out << to_pretty_json(as_json(report));
      return;
    }
    if (output_ == "text") print_findings(console, report.findings);
    if (output_ == "sarif") console.out << to_pretty_json(as_sarif(report));
    if (output_ == "github") console.out << as_github_annotations(report);
    if (output_ == "markdown") console.out << markdown::validation(report);
    if (output_ == "junit") console.out << as_junit(report, policy::parse_severity(fail_on_));
    print_summary(console, report);
  }

  int status_of(const repository::ValidationReport& report) const {
    const auto least = policy::parse_severity(fail_on_);
    const auto fails = [&](const rules::Finding& finding) { return least && finding.severity >= *least; };
    return std::ranges::any_of(report.findings, fails) ? 1 : 0;
  }

  Input input_;
  ExpansionOptions expansion_;
  PolicyOption policy_;
  std::vector<std::string> only_;
  std::string fail_on_ = "error";
  std::string output_ = "text";
  bool fix_ = false;
  bool dry_run_ = false;
  std::string baseline_;
  std::string new_baseline_;
};

}  // namespace

std::unique_ptr<Command> make_validate() {
  return std::make_unique<Validate>();
}

}  // namespace appset::plugin
