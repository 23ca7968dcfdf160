#include "diff/summary.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "diff/losses.hpp"
#include "document/write.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::diff {
namespace {

using Change = ApplicationChange::Kind;
using text::printable;

void add_remarks(const SetReport& set, std::vector<Remark>& remarks) {
  using enum Remark::Kind;
  const auto& change = set.change;
  const auto add = [&](Remark::Kind kind, std::string text, std::vector<std::string> details = {}) {
    remarks.push_back({kind, change.set().key(), set.installation, std::move(text), std::move(details)});
  };
  if (!change.before) add(created, "it is new");
  if (!change.after) add(removed, "it is removed");
  if (!change.failure.empty())
    add(failure, "generation fails, so nothing is created, changed or deleted", {change.failure});
  for (const auto& reason : change.unknowns) add(unknown, "unknown: " + reason);
  if (!change.undecided.empty()) {
    add(unknown, "cannot tell whether these are kept or deleted: " +
                     printable(text::listed(change.undecided, "and", 10)));
  }
  std::map<std::pair<bool, std::string>, std::vector<std::string>> skipped;
  for (const auto& skip : change.skipped) skipped[{skip.by_policy, skip.reason}].push_back(skip.name);
  for (const auto& [why, names] : skipped)
    add(why.first ? kept : failure, printable(text::listed(names, "and", 10)) + ": " + why.second);
}

/// Equal for Applications that undergo the same change. Each may name its resources after itself.
std::string signature_of(const ApplicationChange& application) {
  const auto& root =
      application.object.after.is_null() ? application.object.before : application.object.after;
  const auto ns = root["spec"]["destination"]["namespace"].text();
  const auto anonymous = [&](const std::string& words) {
    const auto nameless = application.name.empty() ? words : text::replace_all(words, application.name, "\1");
    return ns.empty() ? nameless : text::replace_all(nameless, ns, "\2");
  };
  auto signature = fmt::format("{} {} {}\n", name_of(application.kind), anonymous(application.headline),
                               application.resources.has_value());
  const auto add_object = [&](const ShownObject& object) {
    for (const auto& field : object.fields) signature += fmt::format("{}\n", fmt::join(field.lines, "\n"));
    if (object.before.is_null()) signature += anonymous(to_json(object.after));
  };
  add_object(application.object);
  for (const auto& note : application.notes) signature += anonymous(note) + '\n';
  if (!application.resources) return signature;
  for (const auto& resource : *application.resources) {
    signature += fmt::format("{} {} {} {}\n", name_of(resource.kind), resource.key.kind,
                             anonymous(resource.key.name), resource.reason);
    add_object(resource.object);
  }
  return signature;
}

std::vector<std::vector<std::size_t>> groups_of(const std::vector<ApplicationChange>& applications) {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> by_signature;
  for (std::size_t index = 0; index < applications.size(); ++index) {
    const auto [slot, is_new] = by_signature.try_emplace(signature_of(applications[index]), groups.size());
    if (is_new) groups.emplace_back();
    groups[slot->second].push_back(index);
  }
  return groups;
}

void order_groups(Report& report) {
  std::set<std::size_t> losing;
  for (const auto& loss : report.losses) losing.insert(loss.applications.front());
  std::ranges::stable_sort(report.groups, {}, [&](const auto& group) {
    const auto& first = report.applications[group.front()];
    return std::tuple(!losing.contains(group.front()), !first.fails, first.kind);
  });
}

std::size_t pruned_by_those_that_stay(const Report& report) {
  std::size_t count = 0;
  for (const auto& application : report.applications) {
    if (application.kind == Change::deleted || !application.resources) continue;
    count += static_cast<std::size_t>(
        std::ranges::count(*application.resources, ResourceChange::Kind::pruned, &ResourceChange::kind));
  }
  return count;
}

constexpr std::string_view no_changes = "no Application changes";

std::string totals_of(const Report& report) {
  std::vector<std::string> parts;
  const auto add = [&](auto count, std::string_view one, std::string_view many = {}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 || many.empty() ? one : many));
  };
  const auto applications = [&](const auto& test) {
    return std::ranges::count_if(report.applications, test);
  };
  const auto sets = [&](const auto& test) {
    return std::ranges::count_if(report.sets, test, &SetReport::change);
  };
  const auto of_kind = [&](Change kind) {
    return applications([&](auto& each) { return each.kind == kind; });
  };
  const auto destroyed = applications(
      [](auto& each) { return each.kind == Change::deleted && each.workloads == Workloads::destroyed; });
  std::ptrdiff_t held = 0;
  for (const auto& set : report.sets) held += std::ranges::count(set.change.skipped, false, &Skip::by_policy);

  // The first count says what is counted.
  const auto add_applications = [&](std::ptrdiff_t count, const std::string& what) {
    add(count, parts.empty() ? "Application " + what : what, parts.empty() ? "Applications " + what : what);
  };
  add_applications(of_kind(Change::created), "created");
  add_applications(of_kind(Change::changed), "changed");
  add_applications(
      of_kind(Change::deleted),
      destroyed > 0 ? fmt::format("deleted ({} with workloads destroyed)", destroyed) : "deleted");
  add_applications(applications([](auto& each) {
                     return each.kind != Change::deleted && each.workloads == Workloads::stranded;
                   }),
                   "stranded");
  add_applications(of_kind(Change::unknown), "unknown");
  add(pruned_by_those_that_stay(report), "resource pruned", "resources pruned");
  add(applications([](auto& each) { return each.fails; }), "fails to build", "fail to build");
  add(held, "not applied until the errors above are fixed");
  add(sets([](auto& set) { return !set.failure.empty(); }), "set fails", "sets fail");
  add(sets([](auto& set) { return !set.unknowns.empty(); }), "set is not fully known",
      "sets are not fully known");
  add(report.findings.size(), "new finding", "new findings");
  return parts.empty() ? std::string(no_changes) : fmt::format("{}", fmt::join(parts, ", "));
}

Verdict verdict_of(const Report& report, bool is_incomplete) {
  const auto has = [](const auto& items, auto value, auto member) {
    return std::ranges::count(items, value, member) > 0;
  };
  if (!report.blocks.empty()) return Verdict::blocked;
  if (has(report.losses, Workloads::destroyed, &ShownLoss::workloads)) return Verdict::destroys;
  if (has(report.remarks, Remark::Kind::failure, &Remark::kind) ||
      has(report.applications, true, &ApplicationChange::fails) ||
      has(report.findings, rules::Severity::error, &rules::Finding::severity))
    return Verdict::fails;
  if (is_incomplete || has(report.remarks, Remark::Kind::unknown, &Remark::kind) ||
      has(report.applications, Change::unknown, &ApplicationChange::kind))
    return Verdict::unknown;
  const auto is_kept = [](const Remark& remark) { return remark.kind == Remark::Kind::kept; };
  return report.applications.empty() && std::ranges::all_of(report.remarks, is_kept) ? Verdict::same
                                                                                     : Verdict::differs;
}

}  // namespace

void summarize(Report& report, bool is_incomplete) {
  std::ranges::stable_sort(report.applications, {},
                           [](const auto& each) { return std::tie(each.installation, each.ns, each.name); });
  std::ranges::stable_sort(
      report.sets, {}, [](const auto& each) { return std::tie(each.installation, each.change.set().key()); });
  for (const auto& set : report.sets) add_remarks(set, report.remarks);
  std::ranges::stable_sort(report.remarks, {}, &Remark::kind);
  report.groups = groups_of(report.applications);
  report.losses = losses_in(report.applications, report.groups);
  order_groups(report);
  report.summary = totals_of(report);
  report.verdict = verdict_of(report, is_incomplete);
  const bool hides_changes = report.verdict == Verdict::unknown && report.summary == no_changes;
  if (hides_changes || (report.applications.empty() && !report.unchecked.empty()))
    report.summary += " in what was checked";
}

}  // namespace appset::diff
