#include "model/kind_meant.hpp"

#include <algorithm>

#include "model/api_version.hpp"
#include "text/strings.hpp"
#include "text/suggest.hpp"

namespace appset::model {
namespace {

using document::Member;
using document::Value;

std::optional<std::string> kind_with_spec(const Value& spec) {
  if (spec.find("generators") && spec.find("template")) return "ApplicationSet";
  if (spec.find("destination") && (spec.find("source") || spec.find("sources"))) return "Application";
  if (spec.find("sourceRepos")) return "AppProject";
  return std::nullopt;
}

}  // namespace

const Member* member_meant(const Value& map, std::string_view key) {
  if (const auto* exact = map.member(key)) return exact;
  const auto members = map.members();
  const auto found = std::ranges::find_if(
      members, [&](const Member& each) { return text::typo_count(each.key, key).has_value(); });
  return found == members.end() ? nullptr : &*found;
}

const Value& value_meant(const Value& map, std::string_view key) {
  const auto* member = member_meant(map, key);
  return member ? member->value : map[key];
}

std::optional<std::string> kind_meant(const Value& root) {
  constexpr std::string_view kinds[] = {"ApplicationSet", "Application", "AppProject"};
  const auto group = ApiVersion(value_meant(root, "apiVersion").text()).group;
  if (group == "argoproj.io" && text::is_one_of(root["kind"].text(), kinds))
    return std::string(root["kind"].text());
  const auto by_name = text::closest(value_meant(root, "kind").text(), kinds);
  const bool is_argo_group = text::typo_count(group, "argoproj.io").has_value();
  if (!by_name && !is_argo_group) return std::nullopt;
  const auto by_spec = kind_with_spec(value_meant(root, "spec"));
  if (is_argo_group) return by_name ? by_name : by_spec;
  // The group of a custom resource has a dot.
  const bool is_foreign = text::contains(group, ".") && !text::contains(group, "argo");
  return !is_foreign && by_name == by_spec ? by_spec : std::nullopt;
}

}  // namespace appset::model
