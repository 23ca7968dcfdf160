#include "plugin/report/applications.hpp"

#include <array>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "document/write.hpp"
#include "model/application_view.hpp"
#include "plugin/report/findings.hpp"
#include "plugin/report/table.hpp"
#include "redact/redactor.hpp"
#include "render/render.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using document::Value;
using render::Application;
using render::Remark;

std::vector<std::string> unknown_fields_of(const Application& application) {
  std::vector<std::string> fields;
  fields.reserve(application.unknown_fields.size());
  for (const auto& path : application.unknown_fields) fields.push_back(path.dotted());
  return fields;
}

redact::Redactor redactor_for(const RenderedSet& rendered) {
  const auto& [set, result] = rendered;
  redact::Redactor redactor(set->root());
  if (!result.failures.empty() || !result.unknowns.empty() || !result.remarks.empty())
    redactor.learn_rows(redact::rows_of(result));
  return redactor;
}

void print_comment(std::ostream& out, std::string_view lines) {
  for (const auto line : text::split(text::trim(lines), '\n')) out << "# " << text::printable(line) << '\n';
}

void print_yaml(std::ostream& out, std::span<const RenderedSet> sets, bool with_parameters) {
  for (const auto& [set, result] : sets) {
    const auto redactor = with_parameters ? redact::Redactor(set->root()) : redact::Redactor();
    for (const auto& application : result.applications) {
      out << "---\n";
      if (with_parameters) {
        print_comment(out, to_yaml(Value::map({{"set", set->name()},
                                               {"generator", application.generator().dotted()},
                                               {"parameters", redactor.row(application.parameters)}})));
      }
      for (const auto& field : unknown_fields_of(application)) print_comment(out, "unknown: " + field);
      out << to_yaml(application.copy_of_object());
    }
  }
}

Value note_as_json(const model::Object& set, const render::Place& place, const std::string& message) {
  const auto position = set.source() ? render::span_of(set, place).begin : document::Position{};
  return Value::map({{"message", message},
                     {"file", set.source() ? set.source()->name() : ""},
                     {"line", position.line},
                     {"column", position.column},
                     {"path", place.path.dotted()}});
}

Value summary_of(const RenderedSet& rendered, bool with_parameters) {
  constexpr std::array outcomes = {"rendered", "failed", "partlyUnknown", "unknown"};
  const auto& [set, result] = rendered;
  const auto redactor = redactor_for(rendered);
  Value::List applications;
  for (const auto& application : result.applications) {
    auto& entry = applications.emplace_back(Value::map({{"name", application.name()}}));
    if (!application.unknown_fields.empty())
      entry.set("unknownFields", Value::list_of(unknown_fields_of(application)));
    if (!with_parameters) continue;
    entry.set("generator", application.generator().dotted());
    entry.set("parameters", redactor.row(application.parameters));
  }
  auto summary = Value::map({{"namespace", set->ns()},
                             {"name", set->name()},
                             {"outcome", outcomes.at(static_cast<std::size_t>(result.outcome()))},
                             {"failures", Value::list()},
                             {"unknowns", Value::list()}});
  for (const auto& each : result.failures)
    summary.edit("failures").append(note_as_json(*set, each.place, redactor.text(each.message)));
  for (const auto& each : result.unknowns)
    summary.edit("unknowns").append(note_as_json(*set, each.place, redactor.text(each.reason)));
  summary.set("applications", std::move(applications));
  return summary;
}

/// Writes a list in the top-level map item by item, so that a large one is not held twice.
class JsonList {
 public:
  JsonList(std::ostream& out, std::string_view key) : out_(out) { out << ",\n  \"" << key << "\": ["; }

  void add(const Value& item) {
    out_ << (std::exchange(empty_, false) ? "" : ",") << "\n    "
         << text::replace_all(text::trim(to_pretty_json(item)), "\n", "\n    ");
  }
  void close() { out_ << (empty_ ? "]" : "\n  ]"); }

 private:
  std::ostream& out_;
  bool empty_ = true;
};

void print_json(std::ostream& out, std::span<const RenderedSet> sets, bool with_parameters) {
  out << "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\"";
  JsonList items(out, "items");
  for (const auto& rendered : sets) {
    for (const auto& application : rendered.result.applications) items.add(application.copy_of_object());
  }
  items.close();
  JsonList summaries(out, "sets");
  for (const auto& rendered : sets) summaries.add(summary_of(rendered, with_parameters));
  summaries.close();
  out << "\n}\n";
}

/// The text of the first of `keys` that is set in the map at `parent`.
std::string cell(const Application& application, const document::Path& parent,
                 std::initializer_list<std::string_view> keys) {
  for (const auto key : keys) {
    if (!application.knows(parent / key)) return "<unknown>";
    const auto* value = document::find(application.object(), parent / key);
    if (value && !value->text().empty()) return redact::text(value->text());
  }
  return "<none>";
}

TableRow columns_of(const model::Object& set, const Application& application) {
  const document::Path spec{"spec"};
  const auto source = model::ApplicationView(application.object()["spec"]).sources().front().field();
  return {set.name(),
          cell(application, spec, {"project"}),
          cell(application, spec / "destination", {"name", "server"}),
          cell(application, spec / "destination", {"namespace"}),
          cell(application, source, {"path", "chart"}),
          cell(application, source, {"targetRevision"})};
}

void print_rows(std::ostream& out, std::span<const RenderedSet> sets, bool is_table, bool with_parameters) {
  std::vector<TableRow> rows;
  if (is_table) rows.push_back({"NAME", "SET", "PROJECT", "CLUSTER", "NAMESPACE", "SOURCE", "REVISION"});
  if (is_table && with_parameters) rows.back().insert(rows.back().end(), {"GENERATOR", "PARAMETERS"});
  for (const auto& [set, result] : sets) {
    const auto redactor = with_parameters ? redact::Redactor(set->root()) : redact::Redactor();
    for (const auto& application : result.applications) {
      auto& row = rows.emplace_back(is_table ? columns_of(*set, application) : TableRow());
      row.emplace(row.begin(), application.name());
      if (!with_parameters) continue;
      row.insert(row.end(),
                 {application.generator().dotted(), to_json(redactor.row(application.parameters))});
    }
  }
  if (rows.size() > (is_table ? 1U : 0U)) print_table(out, std::move(rows));
}

std::string consequence_of(const render::Failure& failure, const redact::Redactor& redactor) {
  std::string text = "Argo CD creates, changes and deletes nothing for this set";
  if (failure.parameters.members().empty()) return text;
  constexpr std::size_t longest_row = 200;
  auto row = to_json(redactor.row(failure.parameters));
  if (row.size() > longest_row) row = row.substr(0, longest_row) + "...";
  return fmt::format("{}; {}, first for {}", text, text::counted(failure.count, "row fails", "rows fail"),
                     text::printable(row));
}

std::string consequence_of(const render::Unknown& unknown) {
  if (unknown.kind == render::Unknown::Kind::budget)
    return "nothing of this set is shown; --budget raises the limits";
  return unknown.hides_applications ? "Argo CD may generate Applications that are not shown"
                                    : "the template's text is shown in place of what it gives";
}

// `render` prints only the remarks that explain missing or arbitrary output. `validate` reports the rest.
bool explains_output(const Remark& remark) {
  using enum Remark::Kind;
  return remark.kind == order_dependent || remark.kind == shared_cluster_name ||
         remark.kind == no_generator || remark.kind == no_cluster_matched || remark.kind == no_row_selected ||
         remark.kind == no_path_matched;
}

}  // namespace

void print_applications(std::ostream& out, std::span<const RenderedSet> sets, std::string_view format,
                        bool with_parameters) {
  if (format == "yaml") {
    print_yaml(out, sets, with_parameters);
  } else if (format == "json") {
    print_json(out, sets, with_parameters);
  } else {
    print_rows(out, sets, format == "table", with_parameters);
  }
}

void print_outcome(const Console& console, const RenderedSet& rendered) {
  const auto& set = *rendered.set;
  const auto& result = rendered.result;
  const auto redactor = redactor_for(rendered);
  std::vector<rules::Finding> findings;
  const auto add = [&](const char* label, policy::Severity severity, const render::Place& place,
                       const std::string& message, std::string consequence) {
    findings.push_back({.rule = label,
                        .severity = severity,
                        .message = redactor.text(message),
                        .remedy = std::move(consequence),
                        .object = set.key(),
                        .path = place.path,
                        .source = set.source(),
                        .span = render::span_of(set, place)});
  };
  for (const auto& each : result.failures) {
    add("render", policy::Severity::error, each.place, each.message, consequence_of(each, redactor));
  }
  for (const auto& each : result.unknowns) {
    add("unknown", policy::Severity::warning, each.place, each.reason, consequence_of(each));
  }
  if (!findings.empty()) print_findings({console.err, console.err}, findings);
  for (const auto& remark : result.remarks) {
    if (!explains_output(remark)) continue;
    console.print_note(fmt::format("note: {}, {}: {}", set.name(), remark.place.path.dotted(),
                                   redactor.text(remark.message)));
  }
  if (result.outcome() == render::Outcome::rendered && result.applications.empty()) {
    console.print_note(fmt::format("note: {} generates no Applications", set.name()));
  }
}

}  // namespace appset::plugin
