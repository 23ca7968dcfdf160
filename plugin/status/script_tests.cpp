#include "plugin/status/script_tests.hpp"

#include "document/read.hpp"
#include "files/io.hpp"
#include "plugin/status/health_scripts.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

using document::Value;

/// Argo CD's runner takes keys in any case.
const Value& field(const Value& map, std::string_view key) {
  for (const auto& member : map.members()) {
    if (text::equal_ignoring_case(member.key, key)) return member.value;
  }
  return map[key];
}

/// As that runner does, this takes the first document and the last of two equal keys.
Value read_leniently(const std::filesystem::path& file) {
  const auto source = files::read_source(file);
  try {
    return document::read_yaml(source->text());
  } catch (const document::ReadError& error) {
    throw files::InputError(source->name(), error);
  }
}

ScriptTest::Verdict judge(const model::Object& object, const status::HealthChecks& checks, text::Time now) {
  if (checks.script_origin(object).empty()) {
    return {"", "no script is in a folder named " + object.group() + "/" + object.kind()};
  }
  const auto health = *checks.run_check(object, now);
  return {std::string(name_of(health.status)), health.message};
}

}  // namespace

std::vector<ScriptTest> run_script_tests(const std::filesystem::path& folder, status::BundledScripts others,
                                         text::Time now) {
  auto scripts = read_health_scripts(folder);
  scripts.merge(others);
  const status::HealthChecks checks({}, scripts);
  std::vector<ScriptTest> results;
  for (const auto& file : files_named("health_test.yaml", folder)) {
    const auto root = read_leniently(file);
    if (!field(root, "tests").is_list())
      throw files::InputError(file.string(), "there is no list called tests");
    for (const auto& test : field(root, "tests").items()) {
      const auto input = field(test, "inputPath").text();
      const auto& wanted = field(test, "healthStatus");
      if (input.empty() || !wanted.is_map()) {
        throw files::InputError(file.string(), test.span().begin,
                                "a test needs an inputPath and a healthStatus");
      }
      const auto path = (file.parent_path() / input).lexically_normal();
      results.push_back(
          {path.string(),
           {std::string(field(wanted, "status").text()), std::string(field(wanted, "message").text())},
           judge(model::Object(read_leniently(path)), checks, now)});
    }
  }
  return results;
}

}  // namespace appset::plugin
