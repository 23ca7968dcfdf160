#include "health/checks.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "model/customizations.hpp"
#include "model/glob.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::health {
namespace {

using document::Value;

std::string origin_of(const model::Customization& entry) {
  if (entry.key != model::customizations_key) return "argocd-cm: " + entry.key;
  return fmt::format("argocd-cm: {}[{}]", entry.key, entry.target);
}

/// Argo CD decodes the result as JSON, so names match in any case, and a wrong type leaves all empty.
Health from_result(const Value& result) {
  if (result.is_null() || result.is_list()) return {HealthStatus::empty, ""};
  if (!result.is_map()) {
    return {HealthStatus::unknown,
            fmt::format("the script returned {}, not a table", describe(result.type()))};
  }
  std::string_view status;
  std::string_view message;
  for (const auto& member : result.members()) {
    for (const auto& [name, field] : {std::pair{"status", &status}, std::pair{"message", &message}}) {
      if (!text::equal_ignoring_case(member.key, name)) continue;
      if (!member.value.is_string()) return {HealthStatus::empty, ""};
      *field = member.value.text();
    }
  }
  if (const auto known = parse_health_status(status)) return {*known, std::string(message)};
  return {HealthStatus::unknown, "Lua returned an invalid health status"};
}

}  // namespace

class HealthChecks::Scripts {
 public:
  struct Entry {
    std::string pattern;
    bool bundled;
    std::string origin;
    lua::Script script;
  };

  Scripts(const model::Installation& installation, const BundledScripts& bundled)
      : version(installation.version) {
    if (installation.settings) add(model::read_customizations(installation.settings->root()["data"]));
    for (const auto& [folder, script] : bundled) {
      entries_.push_back({text::replace_all(folder, "_", "*"), true, folder + "/health.lua", script});
    }
  }

  const Entry* find(const model::Object& object) {
    if (entries_.empty()) return nullptr;
    auto kind = object.group().empty() ? object.kind() : object.group() + '/' + object.kind();
    const std::scoped_lock lock(mutex_);
    const auto [chosen, is_new] = by_kind_.try_emplace(std::move(kind));
    if (is_new) chosen->second = choose(chosen->first);
    return chosen->second;
  }

  model::VersionRange version;
  std::vector<std::string> faults;

 private:
  void add(const model::Customizations& custom) {
    for (const auto& entry : custom.entries) {
      if (entry.type != "health" || entry.text.empty()) continue;
      const auto libraries =
          custom.open_libraries.contains(entry.target) ? lua::Libraries::open : lua::Libraries::closed;
      entries_.push_back({entry.target, false, origin_of(entry), {entry.text, libraries}});
    }
    for (const auto& fault : custom.faults)
      faults.push_back(fmt::format("argocd-cm: {}: {}", text::printable(fault.key), fault.message));
  }

  /// Among several wildcards in argocd-cm, Argo CD picks at random. This picks the first by name.
  const Entry* choose(std::string_view kind) const {
    for (const bool bundled : {false, true}) {
      const Entry* wildcard = nullptr;
      for (const auto& entry : entries_) {
        if (entry.bundled != bundled) continue;
        if (entry.pattern == kind) return &entry;
        if (!wildcard && model::matches_glob(entry.pattern, kind, bundled ? "/" : "")) wildcard = &entry;
      }
      if (wildcard) return wildcard;
    }
    return nullptr;
  }

  std::vector<Entry> entries_;
  std::mutex mutex_;
  std::unordered_map<std::string, const Entry*> by_kind_;
};

HealthChecks::HealthChecks() : HealthChecks(model::Installation{}) {}

HealthChecks::HealthChecks(const model::Installation& installation, const BundledScripts& bundled)
    : scripts_(std::make_shared<Scripts>(installation, bundled)) {}

std::optional<Health> HealthChecks::assess(const model::Object& object, text::Time now) const {
  if (object.terminating() && !object.has_finalizer("argocd.argoproj.io/hook-finalizer")) {
    return Health{HealthStatus::progressing, "Pending deletion"};
  }
  return run_check(object, now);
}

std::optional<Health> HealthChecks::run_check(const model::Object& object, text::Time now) const {
  const auto* entry = scripts_->find(object);
  if (!entry) return native_health(object, scripts_->version);
  try {
    return from_result(entry->script.run(object.root(), now));
  } catch (const lua::ScriptError& error) {
    return Health{HealthStatus::unknown, fmt::format("{}: {}", entry->origin, error.what())};
  }
}

std::string HealthChecks::script_origin(const model::Object& object) const {
  const auto* entry = scripts_->find(object);
  return entry ? entry->origin : std::string();
}

std::span<const std::string> HealthChecks::faults() const {
  return scripts_->faults;
}

HealthChecks InstanceChecks::of(const model::World& world, std::string_view ns) {
  auto installation = model::installation_for(world, ns);
  if (!installation.settings) {
    // A workload's namespace says nothing of which instance deploys it.
    const auto instances = world.namespaces_with(model::Role::settings);
    installation =
        model::installation_for(world, instances.size() == 1 ? instances.front() : model::default_namespace);
  }
  const auto [made, is_new] = by_instance_.try_emplace(installation.ns);
  if (is_new || made->second.settings != installation.settings ||
      made->second.version != installation.version) {
    made->second = {installation.settings, installation.version, HealthChecks(installation, bundled_)};
  }
  return made->second.checks;
}

std::vector<std::string> InstanceChecks::faults() const {
  std::vector<std::string> all;
  for (const auto& [ns, made] : by_instance_)
    all.insert(all.end(), made.checks.faults().begin(), made.checks.faults().end());
  return all;
}

}  // namespace appset::health
