#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "model/cluster.hpp"
#include "model/secret.hpp"
#include "model/set_view.hpp"
#include "render/argo_functions.hpp"
#include "render/generators/generators.hpp"
#include "render/versions.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Value;
using model::ClusterPtr;

void add_basics(Row name, Row server, Row project, Row::Pairs& row) {
  auto normalized = normalize(name.text());
  row.emplace_back("name", name);
  row.emplace_back("nameNormalized",
                   normalized == name.text() ? std::move(name) : Row(std::move(normalized)));
  row.emplace_back("server", std::move(server));
  row.emplace_back("project", std::move(project));
}

Row local_row() {
  Row::Pairs row;
  add_basics(model::local_cluster_name, model::local_cluster_server, "", row);
  return Row::flat_map(std::move(row));
}

Row row_of(const ClusterPtr& cluster, Context& context) {
  const auto& labels = cluster->secret->labels();
  const auto& annotations = cluster->secret->annotations();
  context.meter.hold_rows(1, 8);
  context.meter.hold_row_bytes(bytes_of(labels) + bytes_of(annotations));
  const std::shared_ptr<const void> owner = cluster;
  const auto borrow = [&](std::string_view text) { return Row::borrowed(text, owner); };
  Row::Pairs row;
  row.reserve(5 + (context.go_mode() ? 0 : labels.members().size() + annotations.members().size()));
  add_basics(borrow(cluster->name), borrow(cluster->server), borrow(cluster->project), row);
  if (!context.go_mode()) {
    const auto add_dotted = [&](std::string_view prefix, const Value& map) {
      for (const auto& member : map.members()) {
        auto& key = row.emplace_back(std::string(), borrow(member.value.text())).first;
        key.reserve(prefix.size() + member.key.size());
        key.append(prefix).append(member.key);
      }
    };
    add_dotted("metadata.labels.", labels);
    add_dotted("metadata.annotations.", annotations);
    return Row::flat_map(std::move(row));
  }
  Row::Map metadata;
  for (const auto& [section, map] : {std::pair("labels", &labels), std::pair("annotations", &annotations)}) {
    Row::Map entries;
    for (const auto& member : map->members()) entries.emplace(member.key, borrow(member.value.text()));
    if (!entries.empty()) metadata.emplace(section, Row(std::move(entries), Row::Type::string_map));
  }
  row.emplace_back("metadata", std::move(metadata));
  return Row::flat_map(std::move(row));
}

/// The clusters that the selector matches. Of several Secrets with one cluster name, the last counts.
std::vector<ClusterPtr> matching(const model::Clusters& clusters, const model::Selector& selector,
                                 const Generator& generator, Context& context) {
  const auto candidates = clusters.candidates_for(selector);
  context.meter.step(candidates.size() * (bytes_of(generator.value["selector"]) / sizeof(Value)));
  std::vector<ClusterPtr> found;
  found.reserve(candidates.size());
  boost::unordered_flat_map<std::string_view, std::size_t> positions;
  for (const auto& cluster : candidates) {
    if (!selector.matches(cluster->secret->labels())) continue;
    const auto [position, is_new] = positions.try_emplace(cluster->name, found.size());
    if (is_new) {
      found.push_back(cluster);
      continue;
    }
    const auto loser = std::exchange(found[position->second], cluster);
    context.report.add(Remark{Remark::Kind::shared_cluster_name,
                              {generator.path},
                              fmt::format("the Secrets {} and {} both name their cluster {}; Argo CD takes "
                                          "either, and here the last counts",
                                          text::quote(loser->secret->name()),
                                          text::quote(cluster->secret->name()), text::quote(cluster->name)),
                              cluster->name});
  }
  return found;
}

/// Older versions go through all Secrets, and take for each the selected one of its name.
std::vector<ClusterPtr> in_listed_order(const std::vector<ClusterPtr>& selected, const Generator& generator,
                                        Context& context) {
  std::unordered_map<std::string_view, ClusterPtr> by_name;
  for (const auto& cluster : selected) by_name.emplace(cluster->name, cluster);
  const auto all = context.world.clusters(context.installation.ns).all();
  context.meter.step(all.size());
  std::vector<ClusterPtr> listed;
  for (const auto& cluster : all) {
    if (const auto found = by_name.find(cluster->name); found != by_name.end())
      listed.push_back(found->second);
    // In files, a plugin may yet fill the entry in.
    if (context.world.origin() == model::World::Origin::cluster &&
        !text::is_one_of(model::secret_entry(cluster->secret->root(), "config").value_or(""), {"", "{}"})) {
      context.report.fail(
          {Failure::Kind::source_failed, {generator.path}, "a cluster Secret's config is not JSON"});
    }
  }
  return listed;
}

Generated as_flat_list(const Generated& generated, const Generator& generator, bool is_ordered,
                       Context& context) {
  Row::List rows;
  for (const auto& item : generated.rows) rows.push_back(item.row);
  if (rows.size() > 1 && !is_ordered) {
    context.report.add(Remark{Remark::Kind::order_dependent,
                              {generator.path / "flatList"},
                              "Argo CD lists the clusters in an order that changes from one pass to the next",
                              "clusters"});
  }
  constexpr auto type = Row::Type::map_list;
  return {{{Row::map(
      {{"clusters", rows.empty() && !is_ordered ? Row::nil_of(type) : Row(std::move(rows), type)}})}}};
}

}  // namespace

Generated cluster_rows(const Generator& generator, Context& context) {
  const auto& written = generator.value["selector"];
  const auto path = generator.path / "selector";
  const auto selector = checked_selector(model::cluster_selector(generator.value),
                                         model::Selector::Over::labels, path, context);
  const auto& ns = context.installation.ns;
  if (!context.world.knows(model::Role::cluster_secret, ns)) {
    return unknown_rows(
        generator, fmt::format("the cluster Secrets of {} are not in the input", text::quote(ns)), context);
  }
  context.report.note_outside_input();
  const bool is_ordered = !has(model::since::lists_local_cluster_last, generator.path, context);
  auto found = matching(context.world.clusters(ns), selector, generator, context);
  if (is_ordered) found = in_listed_order(found, generator, context);
  Generated generated;
  generated.rows.reserve(found.size() + 1);
  for (const auto& cluster : found) generated.rows.push_back({row_of(cluster, context)});

  const auto is_local = [&](const ClusterPtr& cluster) {
    return (is_ordered ? text::without_trailing_slashes(cluster->server) : cluster->server) ==
           model::local_cluster_server;
  };
  if (written.members().empty() && std::ranges::none_of(found, is_local)) {
    generated.rows.insert(is_ordered ? generated.rows.begin() : generated.rows.end(), {local_row()});
  }
  if (generated.rows.empty()) {
    context.report.matched_nothing(
        {Remark::Kind::no_cluster_matched, {path}, "the selector matches no cluster"});
  } else if (!written.members().empty()) {
    context.report.matched(Remark::Kind::no_cluster_matched, path);
  }
  for (const auto& item : generated.rows) add_values(item.row, generator, context);
  if (generator.value["flatList"].is_true()) return as_flat_list(generated, generator, is_ordered, context);
  return generated;
}

}  // namespace appset::render
