#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "rules/engine/rule.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/time.hpp"
#include "text/unicode.hpp"

namespace appset::rules::checks {
namespace {

using document::Value;

struct CronField {
  std::string_view name;
  std::int64_t least;
  std::int64_t most;
  std::string_view words{};  ///< For the values from `least` on.

  std::optional<std::int64_t> value_of(std::string_view written) const {
    const auto names = text::split_items(words, ' ');
    const auto named = std::ranges::find(names, text::ascii_lower(written));
    return named == names.end() ? text::parse_decimal(written) : least + (named - names.begin());
  }

  /// VALUE, FIRST-LAST, * or ?, with or without /STEP.
  bool accepts(std::string_view item) const {
    const auto parts = text::split(item, '/');
    if (parts.size() > 2 || (parts.size() == 2 && text::parse_decimal(parts[1]).value_or(0) < 1))
      return false;
    const auto ends = text::split(parts[0], '-');
    if (text::is_one_of(ends[0], {"*", "?"})) return true;
    const auto first = value_of(ends.front());
    const auto last = value_of(ends.back());
    return ends.size() <= 2 && first && last && least <= *first && *first <= *last && *last <= most;
  }
};

constexpr auto cron_fields = std::to_array<CronField>({
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day", 1, 31},
    {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    {"weekday", 0, 6, "sun mon tue wed thu fri sat"},
});

constexpr std::size_t longest_description = 255;

/// The first of a schedule's five fields that cannot be read, or null.
const CronField* first_unreadable(std::span<const std::string_view> written) {
  for (std::size_t index = 0; index < cron_fields.size(); ++index) {
    const auto& field = cron_fields.at(index);
    const auto is_accepted = [&](std::string_view item) { return field.accepts(item); };
    if (!std::ranges::all_of(text::split_items(written[index], ','), is_accepted)) return &field;
  }
  return nullptr;
}

void check_window(const Value& window, Problems& problems) {
  const auto complain = [&](std::string_view field, std::string_view what, std::string remedy) {
    problems.push_back(
        {{window, {field}},
         fmt::format("the window's {} {} is not {}", field, text::quote(window[field].text()), what),
         std::move(remedy)});
  };
  if (!text::is_one_of(window["kind"].text(), {"allow", "deny"}))
    complain("kind", "allow or deny", "write allow or deny, in lower case");
  auto fields = text::split_items(window["schedule"].text(), ' ');
  std::erase_if(fields, [](std::string_view field) { return text::contains(field, "TZ="); });
  if (fields.size() != cron_fields.size()) {
    complain("schedule", "five cron fields", "write minute, hour, day, month and weekday");
  } else if (const auto* field = first_unreadable(fields)) {
    complain("schedule", "one that Argo CD can read",
             fmt::format("give the {} as values or rising ranges from {} to {}", field->name, field->least,
                         field->most));
  }
  if (window["description"].text().size() > longest_description) {
    problems.push_back(
        {window["description"],
         "the description has over 255 bytes, so Argo CD's API refuses every change to the project",
         "shorten it"});
  }
  if (!text::parse_duration(window["duration"].text()))
    complain("duration", "a duration", "use the units h, m and s, as in 24h");
  if (window["applications"].items().empty() && window["namespaces"].items().empty() &&
      window["clusters"].items().empty()) {
    problems.push_back({window,
                        "the window lists no applications, namespaces or clusters, so it covers nothing",
                        "add applications: [\"*\"] to cover all"});
  }
}

void check(const Subject& subject, Problems& problems) {
  for (const auto& window : subject.spec()["syncWindows"].items()) {
    if (window.is_map()) check_window(window, problems);
  }
}

}  // namespace

extern const Rule sync_window{
    .name = "sync-window",
    .severity = Severity::warning,
    .scope = Scope::projects,
    .summary = "A sync window is malformed or covers nothing.",
    .explanation =
        "A window needs a kind of allow or deny, a cron schedule of five fields, a Go duration, and at least "
        "one of applications, namespaces and clusters. The CRD checks none of them.",
    .remedy = "fix the window",
    .bad = R"(kind: AppProject
spec:
  syncWindows:
    - kind: deny
      schedule: 0 22 * * *
      duration: 1d
      applications: ["*"]
)",
    .good = R"(kind: AppProject
spec:
  syncWindows:
    - kind: deny
      schedule: 0 22 * * *
      duration: 24h
      applications: ["*"]
)",
    .check = check,
};

}  // namespace appset::rules::checks
