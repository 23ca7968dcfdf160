#include "plugin/commands/guard/guard_status.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include "certs/objects.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin::guard {
namespace {

using document::Value;
using policy::Severity;
using rules::Finding;

// A certificate this near its end is overdue: we and cert-manager renew with a third of the lifetime left.
bool is_near_its_end(const doctor::Dates& dates, text::Time now) {
  return dates.until - now <
         std::min<std::chrono::seconds>(std::chrono::days(30), (dates.until - dates.from) / 5);
}

class Examiner {
 public:
  Examiner(const GuardStatus& guard_status, text::Time now) : guard_status_(guard_status), now_(now) {}

  std::vector<Finding> run() && {
    if (guard_status_.state == State::unreachable) report_unreachable();
    for (const auto& configuration : guard_status_.configurations) check_bundles(configuration);
    const auto& facts = guard_status_.facts;
    if (facts) check_dates("serving certificate", facts->serving);
    check_dates("CA", guard_status_.authority());
    if (facts && facts->mode != "enforce") {
      add("webhook-not-enforcing", Severity::note,
          fmt::format("the webhook is in {} mode, so it denies nothing and stops no deletion",
                      text::quote(facts->mode)),
          "run it with --mode enforce once what it reports is fixed");
    }
    return std::move(findings_);
  }

 private:
  Finding& add(std::string rule, Severity severity, std::string message, std::string remedy) {
    findings_.push_back({.rule = std::move(rule),
                         .severity = severity,
                         .message = std::move(message),
                         .remedy = std::move(remedy),
                         .object = {"admissionregistration.k8s.io", "ValidatingWebhookConfiguration", "",
                                    guard_status_.name}});
    return findings_.back();
  }

  void report_unreachable() {
    const auto& likely = guard_status_.likely_cause;
    add("webhook-unreachable", Severity::error,
        fmt::format("the API server cannot call the webhook, so writes pass unchecked and guarded deletions "
                    "wait{}",
                    likely ? ". The likely cause: " + likely->text : ": " + guard_status_.cause),
        likely
            ? likely->remedy
            : "look at its Pods, its certificate and any NetworkPolicy, and for \"failed calling webhook\" "
              "in the API server's log");
  }

  void check_bundles(const Value& configuration) {
    const auto bundles = certs::read_bundles(configuration);
    const auto missing = static_cast<std::size_t>(std::ranges::count_if(bundles, &certs::Bundle::empty));
    if (missing == 0) return;
    // With no caBundle at all, the API server trusts its system's CAs. If calls succeed, that is intended.
    if (guard_status_.state == State::reachable && !guard_status_.authority()) return;
    add("webhook-ca-bundle-missing", Severity::error,
        fmt::format(
            "there is no usable caBundle in {} of {}, so the API server has no CA to trust the webhook by",
            missing, text::counted(bundles.size(), "entry", "entries")),
        "a webhook with --certificate-secret sets it, and logs why it cannot; otherwise set it to your CA")
        .object.kind = configuration["kind"].text();
  }

  void check_dates(std::string_view subject, const std::optional<doctor::Dates>& dates) {
    if (!dates || !is_near_its_end(*dates, now_)) return;
    const auto* remedy =
        "renew it; a webhook with --certificate-secret does so itself, and logs why it cannot";
    const auto end = text::format_time(dates->until);
    if (dates->until <= now_) {
      add("webhook-certificate-expired", Severity::error,
          fmt::format("the webhook's {} expired at {}", subject, end), remedy);
    } else {
      add("webhook-certificate-expiring", Severity::warning,
          fmt::format("the webhook's {} expires in {}, at {}", subject, text::format_age(dates->until - now_),
                      end),
          remedy);
    }
  }

  const GuardStatus& guard_status_;
  text::Time now_;
  std::vector<Finding> findings_;
};

Value dates_as_json(const std::optional<doctor::Dates>& dates) {
  if (!dates) return {};
  return Value::map(
      {{"notBefore", text::format_time(dates->from)}, {"notAfter", text::format_time(dates->until)}});
}

}  // namespace

std::string_view name_of(State state) {
  switch (state) {
    case State::not_installed: return "not-installed";
    case State::reachable: return "reachable";
    case State::unreachable: return "unreachable";
    case State::unknown: return "unknown";
  }
  return {};
}

std::optional<doctor::Dates> GuardStatus::authority() const {
  if (facts && facts->authority) return facts->authority;
  std::optional<doctor::Dates> first;
  for (const auto& configuration : configurations) {
    for (const auto& bundle : certs::read_bundles(configuration)) {
      const auto longest =
          std::ranges::max_element(bundle, {}, [](const auto& each) { return each.validity.until; });
      if (longest == bundle.end() || (first && first->until <= longest->validity.until)) continue;
      first = {longest->validity.from, longest->validity.until};
    }
  }
  return first;
}

std::vector<Finding> diagnose(const GuardStatus& guard_status, text::Time now) {
  return Examiner(guard_status, now).run();
}

std::string describe_state(const GuardStatus& guard_status) {
  switch (guard_status.state) {
    case State::not_installed: return "not installed";
    case State::reachable: return "reachable";
    case State::unreachable: return "unreachable: " + guard_status.cause;
    case State::unknown: break;
  }
  return (guard_status.installed ? "installed, but cannot tell if it is reachable: " : "cannot tell: ") +
         guard_status.cause;
}

std::string summarize(const GuardStatus& guard_status) {
  auto line = describe_state(guard_status);
  const auto& facts = guard_status.facts;
  if (!facts) return line;
  line += text::printable(fmt::format(", version {}, mode {}", facts->version, facts->mode));
  if (facts->serving) line += ", certificate until " + text::format_time(facts->serving->until);
  if (const auto authority = guard_status.authority())
    line += ", CA until " + text::format_time(authority->until);
  return line;
}

Value as_json(const GuardStatus& guard_status) {
  const auto& facts = guard_status.facts;
  return Value::map({
      {"state", name_of(guard_status.state)},
      {"cause", guard_status.cause.empty() ? Value() : Value(guard_status.cause)},
      {"likelyCause", guard_status.likely_cause ? Value(guard_status.likely_cause->text) : Value()},
      {"installed", guard_status.installed ? Value(*guard_status.installed) : Value()},
      {"version", facts ? Value(facts->version) : Value()},
      {"mode", facts ? Value(facts->mode) : Value()},
      {"certificate", facts ? dates_as_json(facts->serving) : Value()},
      {"ca", dates_as_json(guard_status.authority())},
  });
}

}  // namespace appset::plugin::guard
