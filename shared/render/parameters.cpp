#include "render/parameters.hpp"

#include <algorithm>
#include <initializer_list>

#include "document/read.hpp"
#include "gotemplate/template.hpp"
#include "render/generators/generators.hpp"

namespace appset::render {
namespace {

using document::Value;
using gotemplate::Template;

constexpr document::Limits small_text{.bytes = std::size_t{2} << 20, .alias_bytes = std::size_t{2} << 20};
// Longer names are no slip of the hand, and spelling out every chain of a deep value would be quadratic.
constexpr std::size_t longest_name = 253;

class Collector {
 public:
  explicit Collector(bool go_template) : go_(go_template) {}

  ParameterNames collect(const Value& entry) && {
    add_entry(entry);
    return std::move(found_);
  }

 private:
  void add_entry(const Value& entry) {
    for (const auto kind : kinds_in(entry)) {
      const auto& generator = entry[kind];
      add_generator(kind, generator);
      if (kind == "list" || kind == "matrix" || kind == "merge") continue;
      for (const auto& value : generator["values"].members()) add_below("values", {value.key});
    }
  }

  void add_generator(std::string_view kind, const Value& generator) {
    if (kind == "list") {
      add_list(generator);
    } else if (kind == "clusters") {
      add_clusters(generator);
    } else if (kind == "git") {
      add_git(generator);
    } else if (kind == "scmProvider") {
      add({"organization", "repository", "repository_id", "url", "branch", "branchNormalized", "sha",
           "short_sha", "short_sha_7", "labels"});
    } else if (kind == "pullRequest") {
      add({"number", "title", "author", "branch", "branch_slug", "target_branch", "target_branch_slug",
           "head_sha", "head_short_sha", "head_short_sha_7"});
      if (go_) add({"labels"});
    } else if (kind == "clusterDecisionResource") {
      add({"name", "server"});
      open("");
    } else if (kind == "plugin") {
      if (go_) add({"generator", "generator.input", "generator.input.parameters"});
      open("");
    } else {
      for (const auto& child : generator["generators"].items()) add_entry(child);
    }
  }

  void add_list(const Value& list) {
    for (const auto& element : list["elements"].items()) add_members("", element);
    const auto yaml = list["elementsYaml"].text();
    if (Template::has_actions(yaml)) return open("");
    try {
      const auto elements = document::read_yaml(yaml, small_text);
      for (const auto& element : elements.items()) add_members("", element);
    } catch (const document::ReadError&) {
      open("");
    }
  }

  void add_members(const std::string& prefix, const Value& map) {
    for (const auto& member : map.members()) {
      const auto name = prefix + member.key;
      if (Template::has_actions(member.key) || name.size() > longest_name) {
        open(prefix);
        continue;
      }
      if (go_ || !member.value.is_map()) add({name});
      if (go_ || name == "values") add_members(name + ".", member.value);
    }
  }

  void add_clusters(const Value& clusters) {
    if (clusters["flatList"].is_true()) return add({"clusters"});
    add({"name", "nameNormalized", "server", "project"});
    if (go_) add({"metadata", "metadata.labels", "metadata.annotations"});
    open("metadata.labels.");
    open("metadata.annotations.");
  }

  void add_git(const Value& git) {
    const std::string prefix(git["pathParamPrefix"].text());
    if (Template::has_actions(prefix)) return open("");
    const auto path = prefix.empty() ? "path" : prefix + ".path";
    add({path});
    add_below(path, {"basename", "basenameNormalized"});
    if (go_) {
      if (!prefix.empty()) add({prefix});
      add_below(path, {"path", "segments"});
    } else {
      open(path + "[");
    }
    if (git["directories"].items().empty()) {
      add_below(path, {"filename", "filenameNormalized"});
      open("");
    }
  }

  void add(std::initializer_list<std::string_view> names) {
    for (const auto name : names) found_.names.emplace(name);
  }

  void add_below(const std::string& parent, std::initializer_list<std::string_view> names) {
    if (go_) add({parent});
    for (const auto name : names) found_.names.insert((parent + ".").append(name));
  }

  void open(const std::string& prefix) { found_.open_prefixes.insert(prefix); }

  bool go_;
  ParameterNames found_;
};

}  // namespace

bool ParameterNames::may_give(std::string_view name) const {
  return names.contains(name) || std::ranges::any_of(open_prefixes, [&](const std::string& prefix) {
           return name.starts_with(prefix);
         });
}

ParameterNames parameter_names(const Value& entry, bool go_template) {
  return Collector(go_template).collect(entry);
}

}  // namespace appset::render
