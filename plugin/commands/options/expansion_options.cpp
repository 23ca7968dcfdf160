#include "plugin/commands/options/expansion_options.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "kube/discovery.hpp"
#include "model/version_records.hpp"
#include "plugin/commands/options/policy_option.hpp"
#include "plugin/report/progress.hpp"
#include "plugin/report/skipped.hpp"
#include "text/strings.hpp"

namespace appset::plugin {
namespace {

/// The flags overrule what the cluster says.
void describe_cluster(repository::Builder::Settings& settings, kube::Client& client, const Console& console) {
  try {
    if (settings.kube_version.empty())
      settings.kube_version = client.get_path("/version")["gitVersion"].text();
    if (settings.api_versions.empty()) settings.api_versions = kube::Discovery(client).api_versions();
  } catch (const kube::Error& error) {
    console.print_note(std::string("charts are built without the cluster's version and APIs: ") +
                       error.what());
  }
}

}  // namespace

Loaded load_to_expand(const Input& input, Console& console) {
  auto loaded = input.load_leniently(console, DefaultScope::sets);
  files::refuse_named_files(loaded.broken);
  auto skipped = loaded.skipped;
  std::erase_if(skipped, [](const files::SkippedFile& file) {
    using enum files::SkippedFile::Reason;
    return file.reason == helm_template || file.reason == kustomize_file;
  });
  print_skipped(console, skipped, loaded.broken);
  return loaded;
}

repository::ExpansionInput Workspace::input_of(const Input& input, const Loaded& loaded) {
  return {.files = {loaded.manifests, loaded.skipped, loaded.broken},
          .paths = input.paths(),
          .fallback_namespace = input.fallback_namespace(),
          .cluster = input.uses_cluster() || loaded.is_dump ? &loaded.world : nullptr,
          .takes_named_files_for_all = true};
}

repository::Expansion Workspace::expand(const Input& input, const Loaded& loaded,
                                        repository::Builds builds) const {
  return expander->expand(input_of(input, loaded), builds);
}

void ExpansionOptions::declare(Flags& flags) {
  generators.declare(flags);
  flags.section("Builds");
  flags.option("--config", configuration_file_, "FILE",
               "The repository's configuration; by default the nearest .appset-guard.yaml");
  flags.flag("--no-build", no_build_, "Run neither helm nor kustomize");
  flags.option("--kube-version", kube_version_, "VERSION",
               "The Kubernetes version that charts are built for");
  flags.option("--api-versions", api_versions_, "A,B",
               "The APIs that charts see, such as apps/v1/Deployment");
  flags.section("");
}

repository::Configuration ExpansionOptions::configuration(const Input& input) const {
  if (!configuration_file_.empty())
    return repository::load_configuration(configuration_file_, input.fallback_namespace());
  for (const auto& path : input.paths()) {
    const auto file = path == "-" ? std::nullopt : repository::find_configuration(path);
    if (file) return repository::load_configuration(*file, input.fallback_namespace());
  }
  return {};
}

void ExpansionOptions::add_versions(repository::Configuration& configuration, const Input& input) const {
  const auto add = [&](model::Evidence evidence, const model::VersionRange& version,
                       std::string_view ns = {}) {
    const auto record = version_record(evidence, version, ns);
    configuration.common.versions.push_back(record);
    for (auto& installation : configuration.installations) installation.versions.push_back(record);
  };
  if (upgrade_) add(model::Evidence::upgrade, *upgrade_);
  if (const auto version = input.argocd_version()) add(model::Evidence::flag, *version);
  const auto of_policy =
      policy_versions_ ? *policy_versions_ : PolicyOption().load(configuration.policy).argocd_versions();
  for (const auto& [ns, version] : of_policy) add(model::Evidence::policy, version, ns);
}

std::unique_ptr<Workspace> ExpansionOptions::open(
    const Input& input, const Loaded& loaded, const Console& console,
    std::optional<repository::BaseRevision> checkout_revision) const {
  const auto print_note = [&console](std::string_view line) { console.print_note(line); };
  auto workspace = std::make_unique<Workspace>();
  auto& [its_configuration, renderer, charts, builder, expander] = *workspace;
  its_configuration = configuration(input);
  add_versions(its_configuration, input);
  renderer = generators.open(input, loaded, console, std::move(checkout_revision), its_configuration);
  charts = std::make_unique<repository::Charts>(
      repository::Charts::Settings{.locations = generators.locations(),
                                   .fetches = generators.network() == git::Network::on,
                                   .print_note = print_note});

  repository::Builder::Settings settings{.runs_tools = !no_build_, .kube_version = kube_version_};
  for (const auto version : text::split_items(api_versions_, ','))
    settings.api_versions.emplace_back(version);
  settings.print_note = print_note;
  settings.settings_are_complete = input.uses_cluster() || loaded.is_dump || !input.names_a_directory();
  if (input.uses_cluster() && !no_build_) describe_cluster(settings, input.client(), console);
  builder = std::make_unique<repository::Builder>(*renderer.repositories, *charts, std::move(settings));
  expander = std::make_unique<repository::Expander>(*renderer.repositories, *builder, its_configuration,
                                                    std::bind_front(&Renderer::render, &renderer),
                                                    build_progress(console));
  return workspace;
}

}  // namespace appset::plugin
