#pragma once

#include <span>

#include "repository/configuration/configuration.hpp"
#include "repository/expansion/expansion.hpp"
#include "repository/expansion/version_signs.hpp"

namespace appset::repository {

/// What is known of an installation besides what its entry points deploy.
struct Background {
  const Configuration::Installation& configured;
  const model::World* cluster = nullptr;
  /// Whether its clusters and projects, if it has any, are taken for all.
  bool takes_given_for_all = false;
  /// What stands for the Secrets that the input holds only encrypted.
  std::span<const model::ObjectPtr> secret_sources{};
  std::span<const VersionSign> version_signs{};
  /// Whether the caller goes on to build every Application, so that no build is worth saving.
  bool builds_all = true;
};

/// Sets the installation's World, and what is complete in it. Of two objects with one key, the later stays.
void fill_world(Installation& installation, std::span<const model::Manifest> objects,
                const Background& background);

/// A copy to render sets in, so that none fails for a project that is merely not in the files.
model::World with_projects_unknown(const model::World& world);

/// SOPS usually leaves a Secret's metadata readable, which is enough to show that the Secret will exist.
std::vector<model::ObjectPtr> encrypted_secrets(std::span<const files::SkippedFile> skipped);

/// Whether no cluster of that Argo CD can be out of sight. Files that are only taken for all do not prove it.
bool shows_every_cluster(const Background& background, std::string_view argo_namespace);

}  // namespace appset::repository
