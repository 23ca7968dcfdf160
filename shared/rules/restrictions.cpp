#include "rules/restrictions.hpp"

#include <fmt/format.h>

#include "document/expect.hpp"
#include "document/read.hpp"
#include "model/glob.hpp"
#include "model/names.hpp"
#include "text/unicode.hpp"

namespace appset::rules {
namespace {

using namespace document;

// A pattern that matches nothing would refuse everything, or pin nothing, without a word.
std::string read_pattern(const Value& value, bool may_be_regex = false) {
  auto pattern = expect_string(value);
  if (pattern.starts_with('!')) refuse(value, "a pattern cannot be negated; list what is allowed");
  if (pattern.empty() || !(may_be_regex ? model::is_glob_or_regex(pattern) : model::is_glob(pattern))) {
    refuse(value, fmt::format("{} is not a valid pattern", text::quote(pattern)));
  }
  return pattern;
}

std::string read_glob(const Value& value) {
  return read_pattern(value);
}

std::string optional_glob(const Value& value) {
  return value.is_null() ? "" : read_glob(value);
}

template <typename Item>
std::optional<std::vector<Item>> read_list(const Value& list, Item (*read_item)(const Value&)) {
  if (list.is_null()) return std::nullopt;
  std::vector<Item> items;
  for (const auto& item : expect_list(list)) items.push_back(read_item(item));
  return items;
}

ClusterPattern cluster_in(const Value& entry) {
  if (entry.members().empty()) refuse(entry, "an entry cannot be empty; write name: '*' for every cluster");
  expect_fields(entry["selector"], {"matchLabels", "matchExpressions"});
  for (const auto& label : expect_map(entry["selector"]["matchLabels"])) expect_string(label.value);
  expect_list(entry["selector"]["matchExpressions"]);
  model::Selector selector(entry["selector"], model::Selector::Over::labels);
  if (!selector.faults().empty()) refuse(entry["selector"], selector.faults().front().message);
  return {optional_glob(entry["name"]), optional_glob(entry["server"]), std::move(selector)};
}

ClusterPattern read_cluster(const Value& entry) {
  expect_fields(entry, {"name", "server", "selector"});
  return cluster_in(entry);
}

DestinationPattern read_destination(const Value& entry) {
  expect_fields(entry, {"name", "server", "selector", "namespace"});
  return {cluster_in(entry), optional_glob(entry["namespace"])};
}

std::string read_generator(const Value& kind) {
  return expect_choice(kind, {"list", "clusters", "git", "scmProvider", "clusterDecisionResource",
                              "pullRequest", "matrix", "merge", "plugin"});
}

std::map<std::string, std::string> read_labels(const Value& section) {
  std::map<std::string, std::string> labels;
  for (const auto& [key, value, key_span] : expect_map(section)) {
    if (const auto fault = model::key_fault(key)) {
      throw ReadError(key_span.begin, fmt::format("the key {} {}", text::quote(key), *fault));
    }
    labels[key] = read_glob(value);
  }
  return labels;
}

void read_pinning(const Value& section, Restrictions& restrictions) {
  expect_fields(section, {"clusters", "tags"});
  if (!section.is_null() && section["clusters"].is_null()) refuse(section, "pinnedRevisions needs clusters");
  restrictions.pinned_clusters =
      read_list(section["clusters"], read_cluster).value_or(std::vector<ClusterPattern>());
  restrictions.pinned_tags = read_list(section["tags"], read_glob).value_or(std::vector<std::string>());
}

}  // namespace

bool Restrictions::concern_applications() const {
  return projects || max_applications || repositories || destinations || !required_labels.empty() ||
         !name_pattern.empty() || !pinned_clusters.empty();
}

void read_restrictions(const Value& section, Restrictions& restrictions) {
  expect_fields(
      section, {"projects", "repositories", "destinations", "generators", "allowTemplatedProject",
                "requiredLabels", "namePattern", "maxApplications", "pinnedRevisions", "enforceOnGenerated"});
  for (const auto& [key, value, key_span] : section.members()) {
    const bool lifted = value.is_null();
    if (key == "projects") restrictions.projects = read_list(value, read_glob);
    if (key == "repositories") restrictions.repositories = read_list(value, read_glob);
    if (key == "destinations") restrictions.destinations = read_list(value, read_destination);
    if (key == "generators") restrictions.generators = read_list(value, read_generator);
    if (key == "allowTemplatedProject") restrictions.allow_templated_project = lifted || expect_bool(value);
    if (key == "requiredLabels") restrictions.required_labels = read_labels(value);
    if (key == "namePattern") restrictions.name_pattern = lifted ? "" : read_pattern(value, true);
    if (key == "maxApplications") {
      restrictions.max_applications = lifted ? std::nullopt : std::optional(expect_count(value));
    }
    if (key == "pinnedRevisions") read_pinning(value, restrictions);
    if (key == "enforceOnGenerated") restrictions.enforce_on_generated = !lifted && expect_bool(value);
  }
}

}  // namespace appset::rules
