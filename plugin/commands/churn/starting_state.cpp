#include "plugin/commands/churn/starting_state.hpp"

#include <fmt/format.h>

#include "files/io.hpp"
#include "files/manifests.hpp"
#include "kube/listing.hpp"
#include "model/keys.hpp"
#include "model/version_records.hpp"
#include "plugin/commands/options/input.hpp"
#include "plugin/report/skipped.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

using document::Member;
using document::Value;
using model::Role;

std::string instance_namespace(const model::World& world) {
  for (const auto role : {Role::settings, Role::project, Role::application}) {
    const auto found = world.namespaces_with(role);
    if (text::is_one_of(model::default_namespace, found)) break;
    if (found.size() == 1) return found.front();
    if (found.size() > 1)
      throw UsageError(
          fmt::format("Argo CD may be in {}; choose with --argocd-namespace", text::listed(found, "or", 5)));
  }
  return std::string(model::default_namespace);
}

std::string server_of(const std::string& destination, const model::Clusters& clusters) {
  for (const auto* field : {"name", "server"}) {
    const auto found = model::resolve_destination(Value::map({{field, destination}}), clusters);
    if (found.resolved()) return found.server;
  }
  // Files often leave the cluster Secrets out.
  if (clusters.all().empty() && text::contains(destination, "://")) return destination;
  throw UsageError(fmt::format("Argo CD has no cluster {}; give its name or server with --destination",
                               text::quote(destination)));
}

/// Applies the file of `--with`. A whole ConfigMap replaces argocd-cm; anything else is a merge patch for it.
model::Installation with_file(model::Installation argo, const std::string& path) {
  return files::parse_file(path, [&](const Value& root) {
    if (!root["data"].is_map() && root["kind"].text() != "ConfigMap")
      throw files::InputError(path, "expected argocd-cm, or a patch for it with a map under data");
    if (root.find("kind")) argo.settings = nullptr;
    return churn::patched(argo, Value::map({{"data", root["data"]}}));
  });
}

/// `object` without the fields that judging updates does not need. The rest of argocd-cm, for example, may
/// hold credentials.
model::ObjectPtr slim(const model::Object& object) {
  auto root = object.root();
  root.erase("status");
  root.erase("operation");
  auto& metadata = root.edit("metadata");
  metadata.erase("managedFields");
  std::erase_if(metadata.edit("annotations").edit_members(),
                [](const Member& each) { return each.key != model::keys::skip_reconcile; });
  if (object.role() == Role::application) {
    std::erase_if(root.edit("spec").edit_members(),
                  [](const Member& each) { return !text::is_one_of(each.key, {"project", "destination"}); });
  } else if (object.role() == Role::settings) {
    std::erase_if(root.edit("data").edit_members(), [](const Member& each) {
      return !text::is_one_of(text::split(each.key, '.').front(),
                              {"resource", "application", "installationID"});
    });
  }
  return std::make_shared<model::Object>(std::move(root));
}

}  // namespace

std::vector<std::string> StartingState::notes() const {
  auto all = gaps;
  if (!judged().settings)
    all.emplace_back("argocd-cm is not in the input, so Argo CD's built-in settings are assumed");
  if (!world.knows(Role::project, argo.ns))
    all.emplace_back("the projects are not in the input, so refreshes for orphans cannot be counted");
  if (world.namespaces_with(Role::application).empty())
    all.emplace_back("the input has no Application, so refreshes cannot be counted");
  const churn::Settings settings(judged(), server);
  if (!settings.why_off().empty()) all.push_back("no update is ignored, because " + settings.why_off());
  all.insert(all.end(), settings.doubts().begin(), settings.doubts().end());
  return all;
}

churn::Heading StartingState::heading(text::Time started) const {
  churn::Heading made{.started = started, .server = server, .argo_namespace = argo.ns, .gaps = gaps};
  for (const auto role : {Role::settings, Role::project, Role::cluster_secret, Role::application}) {
    for (const auto& object : world.all(role, role == Role::application ? "" : argo.ns))
      made.argo_objects.push_back(slim(*object));
  }
  if (!argo.version.is_assumed()) made.argocd_version = argo.version;
  return made;
}

void StartingStateOptions::declare(Flags& flags) {
  flags.repeated("-f,--filename", paths_, "PATH",
                 "Objects as they were before, Argo CD's own too; repeatable");
  flags.option("--with", with_, "FILE", "Judge by another argocd-cm, or by a merge patch for it");
  scripts_.declare(flags);
  flags.section("Argo CD");
  flags.option("--argocd-namespace", argo_namespace_, "NAME", "Where it is installed, if there are several");
  flags.option("--argocd-version", argo_version_, "X.Y[.Z]",
               "Its version, in place of the one that is found");
  flags.option("--argocd-context", argo_context_, "NAME", "Its context, if it runs on another cluster");
  flags.option("--argocd-kubeconfig", argo_kubeconfig_, "FILE", "Its kubeconfig, if that is another");
  flags.option("--destination", destination_, "CLUSTER", "Its name or server URL for the watched cluster");
  flags.section("");
  cluster_.declare(flags);
}

void StartingStateOptions::complete(StartingState& start, const std::string& argo_namespace,
                                    const std::string& server) const {
  auto& world = start.world;
  if (!argo_version_.empty())
    world.put(version_record(model::Evidence::flag, parse_argocd_version("--argocd-version", argo_version_)));
  auto ns = argo_namespace_.empty() ? argo_namespace : argo_namespace_;
  if (ns.empty()) ns = instance_namespace(world);
  start.argo = model::installation_in(world, ns);
  start.server = server_of(destination_.empty() ? server : destination_, world.clusters(ns));
  start.scripts = scripts_.load();
  if (!with_.empty()) start.trial = with_file(start.argo, with_);
}

StartingState StartingStateOptions::from_files(const Console& console,
                                               const std::optional<churn::Heading>& heading) const {
  // No default namespace: an object without one is taken as cluster-scoped, as it is in watch events.
  const auto loaded = has_files() ? files::load_manifests(paths_, "") : files::Manifests();
  print_skipped(console, loaded.skipped, loaded.broken);
  const auto recorded = heading.value_or(churn::Heading{.server = std::string(model::local_cluster_server)});
  auto home = argo_namespace_.empty() ? recorded.argo_namespace : argo_namespace_;
  if (home.empty()) home = model::default_namespace;

  auto existing = loaded.objects();
  auto known = recorded.argo_objects;
  for (auto& object : existing) {
    if (object->role() == Role::other) continue;
    if (object->ns().empty()) object = std::make_shared<model::Object>(object->root(), home);
    known.push_back(object);
  }
  StartingState start{
      .world = model::World::from_files(known), .existing = std::move(existing), .gaps = recorded.gaps};
  if (recorded.argocd_version)
    start.world.put(version_record(model::Evidence::recording, *recorded.argocd_version));
  complete(start, recorded.argo_namespace, recorded.server);
  return start;
}

kube::Overrides StartingStateOptions::argo_overrides() const {
  kube::Overrides overrides;
  overrides.kubeconfig = argo_kubeconfig_.empty() ? cluster_.kubeconfig() : argo_kubeconfig_;
  overrides.context = argo_context_;
  return overrides;
}

StartingState StartingStateOptions::from_cluster() const {
  std::optional<kube::Client> other;
  if (argo_is_elsewhere()) {
    if (destination_.empty())
      throw UsageError(
          "with Argo CD on another cluster, --destination must say what it calls the watched one");
    other.emplace(kube::load_config(argo_overrides()));
  }
  auto listing =
      kube::list_world(other ? *other : client(),
                       argo_namespace_.empty() ? std::string(model::default_namespace) : argo_namespace_);
  if (listing.world.namespaces_with(Role::application).empty()) {
    throw UsageError(fmt::format(
        "found no Application{}; say where Argo CD is with --argocd-namespace or --argocd-context",
        listing.gaps.empty() ? "" : " (" + listing.gaps.front() + ")"));
  }
  StartingState start{.world = std::move(listing.world), .gaps = std::move(listing.gaps)};
  complete(start, "", std::string(model::local_cluster_server));
  return start;
}

std::vector<std::string> StartingStateOptions::connection_flags(bool of_argo) const {
  if (!of_argo || !argo_is_elsewhere()) return cluster_.connection_flags();
  const auto overrides = argo_overrides();
  std::vector<std::string> flags;
  if (!overrides.kubeconfig.empty()) flags.push_back("--kubeconfig=" + overrides.kubeconfig);
  if (!overrides.context.empty()) flags.push_back("--context=" + overrides.context);
  return flags;
}

}  // namespace appset::plugin
