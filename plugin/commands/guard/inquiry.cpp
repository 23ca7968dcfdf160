#include "plugin/commands/guard/inquiry.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kube/admission.hpp"
#include "model/installation.hpp"
#include "model/selector.hpp"
#include "plugin/commands/guard/failed_call.hpp"
#include "redact/redactor.hpp"
#include "text/strings.hpp"

namespace appset::plugin::guard {
namespace {

using document::Value;
using Cause = kube::Error::Cause;

constexpr std::string_view name_label = "kubernetes.io/metadata.name";

// The matchConditions in manifests/chart/files/webhooks/validating.yaml that our dry run satisfies. We do not
// evaluate CEL, so any other may not match.
constexpr std::array<std::string_view, 4> conditions_met = {
    "beyond-status", "has-argocd-key", "not-sent-as-settings", "not-made-by-a-controller"};

bool lists(const Value& items, std::string_view wanted) {
  return std::ranges::any_of(items.items(),
                             [&](const Value& each) { return each.text() == wanted || each.text() == "*"; });
}

bool selects(const Value& written, const Value& labels) {
  const model::Selector selector(written, model::Selector::Over::labels);
  return selector.faults().empty() && selector.matches(labels);
}

bool selects_namespace(const Value& selector, std::string_view ns, const Value& labels) {
  if (!labels.is_null()) return selects(selector, labels);
  const auto is_of_name = [](const Value& term) { return term["key"].text() == name_label; };
  return selector["matchLabels"].members().empty() &&
         std::ranges::all_of(selector["matchExpressions"].items(), is_of_name) &&
         selects(selector, Value::map({{std::string(name_label), ns}}));
}

/// Whether the API server is sure to call the webhook for our dry-run create. `ns_labels` is null if the
/// namespace could not be read.
bool sends_probe(const Value& configuration, std::string_view group, std::string_view plural,
                 std::string_view ns, const Value& ns_labels) {
  const auto covers = [&](const Value& rule) {
    return lists(rule["apiGroups"], group) && lists(rule["resources"], plural) &&
           lists(rule["operations"], "CREATE");
  };
  const auto is_met = [](const Value& condition) {
    return text::is_one_of(condition["name"].text(), conditions_met);
  };
  return std::ranges::any_of(configuration["webhooks"].items(), [&](const Value& entry) {
    return std::ranges::any_of(entry["rules"].items(), covers) &&
           std::ranges::all_of(entry["matchConditions"].items(), is_met) &&
           selects(entry["objectSelector"], Value::map()) &&
           selects_namespace(entry["namespaceSelector"], ns, ns_labels);
  });
}

Value probe_of(const kube::Resource& resource) {
  const auto annotations = Value::map({{std::string(doctor::annotation), "true"}});
  auto object = Value::map(
      {{"apiVersion", resource.api_version},
       {"kind", resource.kind},
       {"metadata", Value::map({{"generateName", "appset-guard-probe-"}, {"annotations", annotations}})}});
  if (resource.kind == "Application")
    object.set("spec", Value::map({{"project", "default"}, {"destination", Value::map()}}));
  return object;
}

// The webhook is not called for some namespaces, and a user may have rights in only one.
std::vector<std::string> namespaces_to_try(const std::string& preferred) {
  std::vector<std::string> all;
  for (const auto ns : {std::string_view(preferred), model::default_namespace, std::string_view("default")}) {
    if (!ns.empty() && !text::is_one_of(ns, all)) all.emplace_back(ns);
  }
  return all;
}

class Inquiry {
 public:
  Inquiry(kube::Client& client, const std::string& name) : client_(client), guard_status_{.name = name} {}

  GuardStatus run(const std::string& preferred) && {
    try {
      read_configurations();
      if (guard_status_.state == State::unknown) send_probes(preferred);
    } catch (const kube::Error& error) {
      guard_status_.cause = error.what();
    } catch (const kube::ConfigError& error) {
      guard_status_.cause = error.what();
    }
    return std::move(guard_status_);
  }

 private:
  /// A null Value if reading is forbidden, and nullopt if the object does not exist.
  std::optional<Value> read(const kube::Resource& resource, const std::string& name) {
    try {
      return client_.get(resource, "", name);
    } catch (const kube::Error& error) {
      if (error.cause() != Cause::forbidden) throw;
      return Value();
    }
  }

  void read_configurations() {
    const auto validating = read(kube::resources::validating_webhooks, guard_status_.name);
    if (!validating) {
      guard_status_.installed = false;
      guard_status_.state = State::not_installed;
      return;
    }
    validating_ = *validating;
    if (validating_.is_map()) guard_status_.installed = true;
    for (const auto& each : {validating, read(kube::resources::mutating_webhooks, guard_status_.name)}) {
      if (each && each->is_map()) guard_status_.configurations.push_back(*each);
    }
  }

  void send_probes(const std::string& preferred) {
    for (const auto& ns : namespaces_to_try(preferred)) {
      for (const auto* resource : {&kube::resources::applications, &kube::resources::config_maps}) {
        send_probe(*resource, ns);
        if (guard_status_.state != State::unknown) return;
      }
    }
    if (!admitted_) {
      guard_status_.cause =
          "asking it takes a dry run of creating an Application or a ConfigMap: " + first_refusal_;
    } else if (validating_.is_null()) {
      guard_status_.cause =
          "it did not answer a dry run, and you may not read its configuration to see if it should have";
    } else {
      guard_status_.cause =
          "no entry of its configuration is sure to match a dry run; try another namespace with -n";
    }
  }

  void send_probe(const kube::Resource& resource, const std::string& ns) {
    const auto listen = [this](std::string_view warning) {
      if (auto facts = doctor::from_warning(warning)) guard_status_.facts = std::move(facts);
    };
    std::string refusal;
    const auto start = std::chrono::steady_clock::now();
    try {
      client_.create(resource, ns, probe_of(resource), {.dry_run = true, .on_warning = listen});
    } catch (const kube::Error& error) {
      refusal = redact::text(error.what());
    }
    const auto elapsed = std::chrono::steady_clock::now() - start;
    const auto conclude_unreachable = [&](std::string cause) {
      conclude(State::unreachable, std::move(cause));
      guard_status_.likely_cause =
          doctor::likely_cause(read_failed_call(client_, validating_, refusal, elapsed));
    };
    if (guard_status_.facts) return conclude(State::reachable, "");
    // With failurePolicy Fail, the error names the webhook. With Ignore, the write passes in silence.
    if (text::contains(refusal, "failed calling webhook") && text::contains(refusal, ".appset-guard.io\"")) {
      return conclude_unreachable(refusal);
    }
    if (!refusal.empty()) {
      if (first_refusal_.empty()) first_refusal_ = refusal;
      return;
    }
    admitted_ = true;
    const auto home = read(kube::resources::namespaces, ns).value_or(Value());
    if (sends_probe(validating_, resource.group(), resource.plural, ns, home["metadata"]["labels"])) {
      conclude_unreachable("a dry run that it should have judged was admitted without its answer");
    }
  }

  void conclude(State state, std::string cause) {
    guard_status_.installed = true;
    guard_status_.state = state;
    guard_status_.cause = std::move(cause);
  }

  kube::Client& client_;
  GuardStatus guard_status_;
  Value validating_;
  bool admitted_ = false;
  std::string first_refusal_;
};

}  // namespace

GuardStatus inquire(kube::Client& client, const std::string& name, const std::string& ns) {
  return Inquiry(client, name).run(ns);
}

}  // namespace appset::plugin::guard
