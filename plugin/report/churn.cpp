#include "plugin/report/churn.hpp"

#include <algorithm>
#include <array>
#include <ostream>

#include <fmt/format.h>

#include "document/write.hpp"
#include "plugin/report/table.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using churn::Counts;
using document::Value;
using Cause = churn::Verdict::Cause;

struct Row {
  std::string name;
  const Counts* counts;
};

std::string label_of(const std::string& application) {
  return application;
}
std::string label_of(const churn::Kind& kind) {
  return kind.text();
}
std::string label_of(const model::ObjectKey& key) {
  return fmt::format("{}/{}/{}/{}", key.group, key.kind, key.ns, key.name);
}
std::string label_of(const std::pair<churn::Kind, churn::Field>& field) {
  return field.first.text() + " " + churn::jq_path(field.second);
}

constexpr auto label = [](const auto& key) { return label_of(key); };

std::string readable(const model::ObjectKey& key) {
  return fmt::format("{} {}{}{}", key.kind, key.ns, key.ns.empty() ? "" : "/", key.name);
}

template <typename Table, typename Name>
std::vector<Row> ranked(const Table& table, Name name) {
  std::vector<Row> rows;
  rows.reserve(table.size());
  for (const auto& [key, counts] : table) rows.push_back({name(key), &counts});
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) {
    return std::pair(row.counts->refreshes(), row.counts->comparisons);
  });
  return rows;
}

std::string sparkline(const std::vector<std::size_t>& counts, bool unicode) {
  static constexpr std::array<std::string_view, 8> blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::string_view ascii = "_.:-=+*#";
  const auto highest = std::max<std::size_t>(std::ranges::max(counts), 1);
  std::string line;
  for (const auto count : counts) {
    const auto height = ((count * 7) + highest - 1) / highest;
    line += unicode ? blocks.at(height) : ascii.substr(height, 1);
  }
  return line;
}

std::string command_for(const churn::Patch& patch, const ChurnReport& report) {
  const auto& target = patch.target;
  std::string command = "kubectl";
  for (const auto& flag : patch.on_settings ? report.argo_flags : report.watched_flags)
    command += " " + text::shell_word(flag);
  if (!target.ns.empty()) command += " -n " + text::shell_word(target.ns);
  const auto type = text::ascii_lower(target.kind) + (target.group.empty() ? "" : "." + target.group);
  return fmt::format("{} patch {} --type merge -p {}", command, text::shell_word(type + "/" + target.name),
                     text::shell_word(to_json(patch.body)));
}

std::string refreshes_in(const Counts& counts) {
  return fmt::format("{} ({}, {})", text::counted(counts.refreshes(), "refresh", "refreshes"),
                     text::counted(counts.comparisons, "full comparison"),
                     text::counted(counts.rebuilds, "tree rebuild"));
}

std::string saving(const Counts& before, const Counts& after) {
  const auto saved = before.refreshes() - std::min(before.refreshes(), after.refreshes());
  return fmt::format("saves {} of {} ({}%), and leaves {}", saved, before.refreshes(),
                     100 * saved / std::max<std::size_t>(before.refreshes(), 1), refreshes_in(after));
}

void print_ranking(const Console& console, const std::string& heading, std::vector<Row> rows,
                   const churn::RefreshCounts& refresh_counts, std::size_t top) {
  std::erase_if(rows, [](const Row& row) { return row.counts->refreshes() == 0; });
  if (rows.empty()) return;
  std::vector<TableRow> table{
      {heading, "REFRESHES", "COMPARISONS", "REBUILDS", refresh_counts.timed ? "OVER TIME" : "IN ORDER"}};
  for (const auto& [name, counts] : std::span(rows).first(std::min(top, rows.size()))) {
    table.push_back({name, std::to_string(counts->refreshes()), std::to_string(counts->comparisons),
                     std::to_string(counts->rebuilds),
                     sparkline(counts->series.until(refresh_counts.end), console.unicode)});
  }
  console.out << '\n';
  print_table(console.out, std::move(table));
  if (rows.size() > top) console.out << fmt::format("and {} more\n", rows.size() - top);
}

void print_suggestions(const Console& console, const ChurnReport& report) {
  const auto& [refresh_counts, suggestions, together] = report.study;
  if (suggestions.empty() && refresh_counts.total.refreshes() > 0)
    console.out << "\nNo annotation, exclusion or rule would save a refresh without ignoring a field that "
                   "git manages.\n";
  std::size_t number = 0;
  for (const auto& suggestion : suggestions) {
    console.out << '\n'
                << console.paint(Colour::bold,
                                 text::printable(fmt::format("{}. {}", ++number, suggestion.summary)))
                << "\n   Replayed, it " << saving(refresh_counts.total, suggestion.after) << ".\n";
    if (!suggestion.caution.empty()) console.out << "   " << suggestion.caution << '\n';
    for (const auto& patch : suggestion.patches(report.argo_namespace))
      console.out << "   " << command_for(patch, report) << '\n';
  }
  if (suggestions.size() > 1)
    console.out << "\nAll of it together " << saving(refresh_counts.total, together) << ".\n";
}

Value value_of(const Counts& counts) {
  return Value::map({{"updates", counts.updates},
                     {"refreshes", counts.refreshes()},
                     {"ignored", counts.ignored},
                     {"comparisons", counts.comparisons},
                     {"tree_rebuilds", counts.rebuilds}});
}

template <typename Table>
Value value_of(const Table& table, std::uint64_t end) {
  Value::Map members;
  for (auto& [name, counts] : ranked(table, label)) {
    members.push_back({std::move(name), value_of(*counts)});
    members.back().value.set("series", Value::list_of(counts->series.until(end)));
  }
  return members;
}

Value value_of(const churn::Suggestion& suggestion, const ChurnReport& report) {
  auto patches = Value::list();
  for (const auto& patch : suggestion.patches(report.argo_namespace)) {
    patches.append(Value::map({{"object", label_of(patch.target)},
                               {"patch", patch.body},
                               {"command", command_for(patch, report)}}));
  }
  return Value::map({{"type", name_of(suggestion.type)},
                     {"summary", suggestion.summary},
                     {"caution", suggestion.caution},
                     {"saves", report.study.refresh_counts.total.refreshes() - suggestion.after.refreshes()},
                     {"after", value_of(suggestion.after)},
                     {"patches", std::move(patches)}});
}

}  // namespace

void print_churn(const Console& console, const ChurnReport& report, std::size_t top) {
  const auto& refresh_counts = report.study.refresh_counts;
  const auto& total = refresh_counts.total;
  console.out << fmt::format("{}, {} ignored: {}\n", text::counted(total.updates, "update"), total.ignored,
                             refreshes_in(total));
  if (report.baseline)
    console.out << fmt::format("Under the present settings: {}\n", refreshes_in(*report.baseline));
  for (const auto& note : report.notes)
    console.out << console.paint(Colour::yellow, "note: ") << text::printable(note) << '\n';
  print_ranking(console, "APPLICATION", ranked(refresh_counts.applications, label), refresh_counts, top);
  print_ranking(console, "KIND", ranked(refresh_counts.kinds, label), refresh_counts, top);
  print_ranking(console, "OBJECT", ranked(refresh_counts.objects, readable), refresh_counts, top);
  print_ranking(console, "FIELD", ranked(refresh_counts.fields, label), refresh_counts, top);
  if (total.refreshes() > 0) {
    console.out << fmt::format(
        "\nNo rule can hide the refreshes for creations ({}), deletions ({}) and changes of health ({}).\n",
        refresh_counts.caused_by(Cause::created), refresh_counts.caused_by(Cause::deleted),
        refresh_counts.caused_by(Cause::health));
  }
  print_suggestions(console, report);
}

Value churn_as_value(const ChurnReport& report) {
  const auto& refresh_counts = report.study.refresh_counts;
  auto root = value_of(refresh_counts.total);
  if (report.baseline) root.set("baseline", value_of(*report.baseline));
  root.set("unavoidable", Value::map({{"created", refresh_counts.caused_by(Cause::created)},
                                      {"deleted", refresh_counts.caused_by(Cause::deleted)},
                                      {"health", refresh_counts.caused_by(Cause::health)}}));
  root.set("by_application", value_of(refresh_counts.applications, refresh_counts.end));
  root.set("by_kind", value_of(refresh_counts.kinds, refresh_counts.end));
  root.set("by_object", value_of(refresh_counts.objects, refresh_counts.end));
  root.set("by_field", value_of(refresh_counts.fields, refresh_counts.end));
  auto suggestions = Value::list();
  for (const auto& suggestion : report.study.suggestions) suggestions.append(value_of(suggestion, report));
  root.set("suggestions", std::move(suggestions));
  root.set("with_all_suggestions", value_of(report.study.with_all_suggestions));
  root.set("notes", Value::list_of(report.notes));
  return root;
}

}  // namespace appset::plugin
