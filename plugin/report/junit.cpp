#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "plugin/report/ci_formats.hpp"
#include "plugin/report/findings.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

std::string xml(std::string_view words) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"&", "&amp;"},
      {"<", "&lt;"},
      {">", "&gt;"},
      {"\"", "&quot;"},
      // Besides control characters, these two are all that XML cannot hold.
      {"\xEF\xBF\xBE", "\\ufffe"},
      {"\xEF\xBF\xBF", "\\uffff"}};
  auto result = text::printable(words);
  for (const auto& [character, escape] : escapes) result = text::replace_all(result, character, escape);
  return result;
}

struct Suite {
  std::string cases;
  std::size_t tests = 0;
  std::size_t failures = 0;

  void add(std::string_view suite_name, std::string_view name, const std::string& content) {
    ++tests;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}")", xml(suite_name), xml(name));
    cases += content.empty() ? "/>\n" : fmt::format(">\n      {}\n    </testcase>\n", content);
  }
};

std::string outcome_of(const rules::Finding& finding, bool fails) {
  const auto place = finding.source ? fmt::format("{}:{}:{}: ", finding.source->name(),
                                                  finding.span.begin.line, finding.span.begin.column)
                                    : "";
  const auto details = fmt::format("{}{}: {}\n{}", xml(place), name_of(finding.severity),
                                   xml(finding.message), xml(finding.remedy));
  if (!fails) return fmt::format("<system-out>{}</system-out>", details);
  return fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", finding.rule, xml(finding.message),
                     details);
}

}  // namespace

std::string as_junit(const Review& review, std::optional<rules::Severity> least_failure) {
  std::map<std::string, Suite> suites;
  std::size_t next = 0;
  for (std::size_t owner = 0; owner < review.judged.size(); ++owner) {
    const auto& object = *review.judged[owner].object;
    const auto suite_name = object.source() ? object.source()->name() : "cluster";
    auto& suite = suites[suite_name];
    const auto has_finding = [&] { return next < review.owners.size() && review.owners[next] == owner; };
    if (!has_finding()) suite.add(suite_name, describe(object.key()), "");
    // Services show one of several cases with the same name.
    std::map<std::string, std::size_t> uses;
    for (; has_finding(); ++next) {
      const auto& finding = review.findings[next];
      const bool fails = least_failure && finding.severity >= *least_failure;
      auto name = fmt::format("{}: {}", finding.rule, object_and_field(finding));
      if (const auto use = ++uses[name]; use > 1) name += fmt::format(" ({})", use);
      suite.add(suite_name, name, outcome_of(finding, fails));
      suite.failures += fails ? 1 : 0;
    }
  }
  Suite all;
  for (const auto& [name, suite] : suites) {
    all.cases +=
        fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n{}  </testsuite>\n",
                    xml(name), suite.tests, suite.failures, suite.cases);
    all.tests += suite.tests;
    all.failures += suite.failures;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuites name=\"kubectl appset validate\" tests=\"{}\" failures=\"{}\" "
      "errors=\"0\">\n{}</testsuites>\n",
      all.tests, all.failures, all.cases);
}

}  // namespace appset::plugin
