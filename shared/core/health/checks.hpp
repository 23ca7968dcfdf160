#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "health/health.hpp"
#include "lua/script.hpp"
#include "model/installation.hpp"
#include "model/object.hpp"
#include "text/time.hpp"

namespace appset::health {

/// Scripts by their folder below `resource_customizations`: `argoproj.io/Rollout`, `_.crossplane.io/_`.
using BundledScripts = std::map<std::string, lua::Script, std::less<>>;

/// Argo CD's verdict on any object. Make one and keep it: scripts are compiled once, and the choice of a
/// check is remembered for each kind. Threads may share one.
class HealthChecks {
 public:
  /// Native checks only.
  HealthChecks();
  /// With the scripts in the installation's argocd-cm, which beat the bundled ones, which beat native checks.
  explicit HealthChecks(const model::Installation& installation, const BundledScripts& bundled = {});

  /// Nothing for a kind with no check. That includes Applications, unless a script covers them. `now` is what
  /// a script reads from the clock.
  std::optional<Health> assess(const model::Object& object, text::Time now = {}) const;

  /// As `assess`, but an object that is being deleted is judged like any other, as in Argo CD's tests.
  std::optional<Health> run_check(const model::Object& object, text::Time now = {}) const;

  /// Where the script for this object is from, as a key of argocd-cm or a file; empty if there is none.
  std::string script_origin(const model::Object& object) const;

  /// Settings that could not be read, and were passed over.
  std::span<const std::string> faults() const;

 private:
  class Scripts;
  std::shared_ptr<Scripts> scripts_;
};

/// The checks of each Argo CD instance in a World. They are rebuilt only when the instance's argocd-cm
/// or version changes.
class InstanceChecks {
 public:
  explicit InstanceChecks(BundledScripts bundled = {}) : bundled_(std::move(bundled)) {}

  /// For an Application or any other object in this namespace.
  HealthChecks of(const model::World& world, std::string_view ns);
  /// The unreadable settings of all the instances asked about so far.
  std::vector<std::string> faults() const;

 private:
  struct Made {
    model::ObjectPtr settings;
    model::VersionRange version;
    HealthChecks checks;
  };

  BundledScripts bundled_;
  std::map<std::string, Made> by_instance_;
};

}  // namespace appset::health
