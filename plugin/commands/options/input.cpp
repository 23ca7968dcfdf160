#include "plugin/commands/options/input.hpp"

#include <fmt/format.h>

#include "document/expect.hpp"
#include "dump/record.hpp"
#include "files/io.hpp"
#include "kube/listing.hpp"
#include "model/secret_source.hpp"
#include "model/version_records.hpp"
#include "plugin/report/skipped.hpp"
#include "repository/expansion/installation_world.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {
namespace {

Loaded loaded_from(kube::Listing listing, Console& console) {
  for (const auto& gap : listing.gaps) console.print_note(gap);
  Loaded loaded{.world = std::move(listing.world),
                .gaps = std::move(listing.gaps),
                .world_has_decisions = listing.has_decisions};
  for (auto& object : listing.chosen) loaded.manifests.push_back({std::move(object)});
  return loaded;
}

/// Takes the `Dump` records out of `manifests` and applies them, so that the World knows exactly which kinds
/// could be listed when the dump was made.
void take_dump_records(std::vector<model::Manifest>& manifests, Loaded& loaded, const Console& console) {
  std::vector<model::ObjectPtr> records;
  std::erase_if(manifests, [&](const model::Manifest& manifest) {
    const bool record = dump::is_dump_record(*manifest.object);
    if (record) records.push_back(manifest.object);
    return record;
  });
  for (const auto& record : records) {
    try {
      document::expect_format(record->root(), record->kind());
    } catch (const document::ReadError& error) {
      throw files::InputError(record->source()->name(), error);
    }
  }
  loaded.is_dump = !records.empty();
  loaded.gaps = dump::apply_dump_records(records, loaded.world);
  for (const auto& gap : loaded.gaps) console.print_note("when the dump was made: " + gap);
}

/// Marks in the World what the files leave uncertain: objects that overlays may change, and cluster Secrets
/// that are there only in encrypted or external form.
void mark_uncertain(Loaded& loaded) {
  auto& world = loaded.world;
  for (const auto& manifest : loaded.manifests) {
    if (manifest.completeness == model::Completeness::base) world.set_provisional(manifest.object->key());
  }
  if (world.origin() == model::World::Origin::cluster) return;
  for (auto& secret : repository::encrypted_secrets(loaded.skipped)) world.put(std::move(secret));
  for (const auto& ns : world.namespaces_with(model::Role::cluster_secret)) {
    if (awaits_secret(world, ns, "cluster")) world.set_known(model::Role::cluster_secret, ns, false);
  }
}

}  // namespace

void fill_world(Loaded& loaded) {
  std::vector<model::ObjectPtr> objects;
  objects.reserve(loaded.manifests.size());
  for (const auto& manifest : loaded.manifests) objects.push_back(manifest.object);
  if (loaded.world.origin() == model::World::Origin::files) {
    const auto former = std::exchange(loaded.world, model::World::from_files(objects));
    copy_versions(former, loaded.world);
    mark_uncertain(loaded);
  } else {
    for (const auto& object : objects) loaded.world.put(object);
  }
}

model::VersionRange parse_argocd_version(std::string_view flag, std::string_view text) {
  if (auto version = model::parse_version(text, flag)) return *std::move(version);
  throw UsageError(fmt::format("{}: {} is not a version like 3.1 or 3.1.8", flag, text::quote(text)));
}

void Input::declare(Flags& flags) {
  flags.repeated("-f,--filename", paths_, "PATH", "A file, a directory or - for standard input; repeatable");
  flags.option("-n,--namespace", namespace_, "NAME",
               "The namespace; in files, of objects that name none (default argocd)");
  flags.flag("-A,--all-namespaces", all_namespaces_, "Every namespace of the cluster");
  flags.flag("--live", live_, "Lay the files over the cluster's objects, as if they were applied");
  flags.option("--now", now_, "TIME", "The time to judge by, in RFC 3339");
  flags.option("--argocd-version", argocd_version_, "X.Y[.Z]",
               "The Argo CD to follow, in place of the version that is found");
  cluster_.declare(flags);
}

Loaded Input::load(Console& console, DefaultScope default_scope) const {
  if (!from_files()) return load_cluster(console, default_scope);
  auto files = files::load_manifests(paths_, fallback_namespace());
  print_skipped(console, files.skipped, files.broken);
  return with_world(std::move(files), console);
}

Loaded Input::load_leniently(Console& console, DefaultScope default_scope) const {
  if (!from_files()) return load_cluster(console, default_scope);
  return with_world(files::load_leniently(paths_, fallback_namespace()), console);
}

Loaded Input::load_without_world(Console& console) const {
  auto files = files::load_leniently(paths_, fallback_namespace());
  const auto is_dump_record = [](const model::Manifest& each) { return dump::is_dump_record(*each.object); };
  if (std::ranges::any_of(files.manifests, is_dump_record)) return with_world(std::move(files), console);
  Loaded loaded;
  loaded.manifests = std::move(files.manifests);
  loaded.skipped = std::move(files.skipped);
  loaded.broken = std::move(files.broken);
  overrule_version(loaded.world);
  return loaded;
}

Loaded Input::with_world(files::Manifests files, Console& console) const {
  auto loaded = live_
                    ? loaded_from(kube::list_world(client(), fallback_namespace(), files.objects()), console)
                    : Loaded{.world = model::World::from_files(files.objects())};
  if (!live_) take_dump_records(files.manifests, loaded, console);
  loaded.manifests = std::move(files.manifests);
  loaded.skipped = std::move(files.skipped);
  mark_uncertain(loaded);
  loaded.broken = std::move(files.broken);
  overrule_version(loaded.world);
  return loaded;
}

Loaded Input::load_cluster(Console& console, DefaultScope default_scope) const {
  const auto ns = cluster_namespace();
  auto listing = kube::list_world(client(), ns);
  // A cluster that Argo CD only deploys to has no sets, yet its annotations are worth checking.
  const bool has_other_kinds =
      default_scope == DefaultScope::all_kinds && kube::list_other_kinds(client(), ns, listing);
  if (listing.sets_unreadable && !has_other_kinds) throw kube::Error(*listing.sets_unreadable);
  overrule_version(listing.world);
  return loaded_from(std::move(listing), console);
}

bool Input::names_a_directory() const {
  return std::ranges::any_of(paths_,
                             [](const std::string& path) { return std::filesystem::is_directory(path); });
}

std::string Input::cluster_namespace() const {
  if (all_namespaces_) return {};
  if (from_files() || !namespace_.empty()) return fallback_namespace();
  const auto& of_context = client().config().ns;
  return of_context.empty() ? "default" : of_context;
}

std::string Input::fallback_namespace() const {
  return namespace_.empty() ? std::string(model::default_namespace) : namespace_;
}

std::optional<model::VersionRange> Input::argocd_version() const {
  if (argocd_version_.empty()) return std::nullopt;
  return parse_argocd_version("--argocd-version", argocd_version_);
}

void Input::overrule_version(model::World& world) const {
  if (const auto version = argocd_version()) world.put(version_record(model::Evidence::flag, *version));
}

text::Time Input::now() const {
  if (now_.empty()) return text::now();
  if (const auto time = text::parse_time(now_)) return *time;
  throw UsageError(fmt::format("--now: {} is not a time like 2026-01-31T12:00:00Z", text::quote(now_)));
}

}  // namespace appset::plugin
