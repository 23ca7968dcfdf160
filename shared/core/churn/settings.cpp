#include "churn/settings.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "document/expect.hpp"
#include "document/patch.hpp"
#include "document/read.hpp"
#include "model/customizations.hpp"
#include "model/glob.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::churn {
namespace {

using document::Value;
using model::field_in_any_case;

[[noreturn]] void refuse(std::string_view key, std::string_view cause) {
  throw std::runtime_error(fmt::format("Argo CD cannot load this argocd-cm: {}: {}", key, cause));
}

Value yaml_setting(const model::Installation& argo, std::string_view key, Value::Type type) {
  try {
    auto value = document::read_yaml(argo.setting(key).value_or(""));
    if (!value.is_null() && value.type() != type) refuse(key, fmt::format("expected {}", describe(type)));
    return value;
  } catch (const document::ReadError& error) {
    refuse(key, fmt::format("line {}: {}", error.position().line, error.what()));
  }
}

bool any_glob(const Value& patterns, std::string_view text) {
  return patterns.items().empty() || std::ranges::any_of(patterns.items(), [&](const Value& pattern) {
           return model::matches_glob(pattern.text(), text);
         });
}

bool covers_cluster(const Value& filter, std::string_view server) {
  return any_glob(field_in_any_case(filter, "clusters"), server);
}

bool covers(const Value& filter, const Kind& kind, std::string_view server) {
  const auto kinds = field_in_any_case(filter, "kinds").items();
  const auto names_kind = [&](const Value& each) { return each.text() == "*" || each.text() == kind.name; };
  return (kinds.empty() || std::ranges::any_of(kinds, names_kind)) &&
         any_glob(field_in_any_case(filter, "apiGroups"), kind.group) && covers_cluster(filter, server);
}

Kind kind_in(std::string_view target) {
  const auto slash = target.find('/');
  if (slash == std::string_view::npos) return {"", std::string(target)};
  return {std::string(target.substr(0, slash)), std::string(target.substr(slash + 1))};
}

std::optional<Field> key_of_pointer(std::string_view pointer) {
  const auto tokens = text::split(pointer, '/');
  Field field;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (text::parse_decimal(tokens[at])) return std::nullopt;
    field.emplace_back(jq::pointer_key(tokens[at]));
  }
  return field;
}

std::optional<Field> key_of_jq_path(std::string_view expression) {
  const auto path = jq::PlainPath::parse(expression);
  if (!path) return std::nullopt;
  Field field;
  for (const auto& step : path->steps) {
    const auto* key = std::get_if<std::string>(&step.selects);
    if (!key) return std::nullopt;
    field.emplace_back(*key);
  }
  return field;
}

}  // namespace

Settings::Settings(const model::Installation& argo, std::string server)
    : server_(std::move(server)),
      exclusions_(yaml_setting(argo, exclusions_key, Value::Type::list)),
      inclusions_(yaml_setting(argo, "resource.inclusions", Value::Type::list)),
      installation_id_(argo.setting("installationID").value_or("")) {
  const auto method = argo.setting("application.resourceTrackingMethod").value_or("");
  if (method.empty() ? !has(argo, model::since::tracks_by_annotation) : method == "label") {
    tracking_label_ = argo.setting("application.instanceLabelKey").value_or("");
    if (tracking_label_.empty()) tracking_label_ = "app.kubernetes.io/instance";
  }
  read_removals(argo);
  if (const auto written = argo.setting(model::ignoring_switch).value_or(""); !written.empty()) {
    const auto enabled = text::parse_bool(written);
    if (!enabled) refuse(model::ignoring_switch, text::quote(written) + " is not a boolean");
    if (!*enabled) why_off_ = fmt::format("{} is false", model::ignoring_switch);
  } else if (!has(argo, model::since::ignores_updates_by_default)) {
    why_off_ = fmt::format("Argo CD {} needs {} to be true", argo.version.text(), model::ignoring_switch);
  }
}

bool Settings::has(const model::Installation& argo, const model::Since& since) {
  const auto answer = support(argo.version, since);
  const auto doubt = fmt::format(
      "the releases of Argo CD {} have different defaults, and the newest is followed; say which with "
      "--argocd-version",
      argo.version.text());
  if (answer == model::Support::unknown && !text::is_one_of(doubt, doubts_)) doubts_.push_back(doubt);
  return answer != model::Support::no;
}

void Settings::read_removals(const model::Installation& argo) {
  const auto options = yaml_setting(argo, "resource.compareoptions", Value::Type::map);
  const bool ignores_status = has(argo, model::since::ignores_status_updates);
  const auto& chosen = field_in_any_case(options, "ignoreDifferencesOnResourceUpdates");
  const bool differences_too = chosen.is_bool() ? chosen.is_true() : ignores_status;
  auto custom =
      argo.settings ? model::read_customizations(argo.settings->root()["data"]) : model::Customizations();
  if (!custom.faults.empty()) refuse(custom.faults.front().key, custom.faults.front().message);

  // Within one target: pointers before jq paths, and rules for updates before those for differences.
  std::ranges::reverse(custom.entries);
  std::erase_if(custom.entries,
                [&](const auto& entry) { return entry.type == "ignoreDifferences" && !differences_too; });
  for (const auto& entry : custom.entries) {
    for (const auto& pointer : entry.list("jsonPointers")) add_pointer(entry.target, pointer);
  }
  const auto& status = field_in_any_case(options, "ignoreResourceStatusField");
  if (differences_too && status != false && !text::is_one_of(status.text(), {"none", "off", "false"}))
    add_pointer(status.text() == "crd" || (status.is_null() && !ignores_status)
                    ? "apiextensions.k8s.io/CustomResourceDefinition"
                    : "*/*",
                "/status");
  for (const auto* name : {"resourceVersion", "generation", "managedFields"})
    add_pointer("*/*", fmt::format("/metadata/{}", name));
  for (const auto& entry : custom.entries) {
    for (const auto& path : entry.list("jqPathExpressions")) add_jq_path(entry.target, entry.key, path);
  }
}

void Settings::add_pointer(std::string_view target, const std::string& pointer) {
  if (!text::contains(pointer, "/")) return;
  const auto kind = kind_in(target);
  removals_.push_back({kind.group, kind.name, pointer, key_of_pointer(pointer)});
}

void Settings::add_jq_path(std::string_view target, const std::string& key, const std::string& expression) {
  try {
    const auto kind = kind_in(target);
    removals_.push_back({kind.group, kind.name, jq::Deletion(expression), key_of_jq_path(expression)});
  } catch (const jq::CompileError& error) {
    const auto path = fmt::format("the jq path {} in {}", text::quote(expression), key);
    if (error.certain()) {
      why_off_ = fmt::format("{} does not compile ({})", path, error.what());
    } else {
      doubts_.push_back(fmt::format("{} is left out ({}); if Argo CD's jq refuses it too, nothing is ignored",
                                    path, error.what()));
    }
  }
}

bool Settings::is_watched(const Kind& kind) const {
  if (text::is_one_of(kind.group, {"events.k8s.io", "metrics.k8s.io"}) ||
      text::is_one_of(kind.text(), {"Event", "coordination.k8s.io/Lease"}))
    return false;
  const auto matches = [&](const Value& filter) { return covers(filter, kind, server_); };
  if (std::ranges::any_of(exclusions_.items(), matches)) return false;
  return std::ranges::any_of(inclusions_.items(), matches) ||
         std::ranges::none_of(inclusions_.items(),
                              [&](const Value& filter) { return covers_cluster(filter, server_); });
}

const Settings::KindRules& Settings::rules_for(const Kind& kind) const {
  const auto [entry, is_new] = by_kind_.try_emplace(kind);
  auto& rules = entry->second;
  if (!is_new) return rules;
  rules.watched = is_watched(kind);
  for (std::size_t at = 0; at < removals_.size(); ++at) {
    const auto& removal = removals_[at];
    if (!model::matches_glob(removal.group, kind.group) || !model::matches_glob(removal.kind, kind.name))
      continue;
    rules.removals.push_back(at);
    if (!removal.field || removal.field->empty() || removal.field->front() == "kind") rules.keys_only = false;
  }
  return rules;
}

std::string_view Settings::tracked_name(const model::Object& object) const {
  if (!tracking_label_.empty()) return object.labels()[tracking_label_].text();
  const auto id = object.annotations()["argocd.argoproj.io/tracking-id"].text();
  if (id.empty() || object.annotations()["argocd.argoproj.io/installation-id"].text() != installation_id_)
    return {};
  // APPLICATION:GROUP/KIND:NAMESPACE/NAME, where the name may hold more colons.
  const auto parts = text::split(id, ':');
  const bool well_formed = parts.size() >= 3 && std::ranges::count(parts[1], '/') == 1 &&
                           std::ranges::count(id.substr(parts[0].size() + parts[1].size() + 2), '/') == 1;
  return well_formed ? parts[0] : std::string_view();
}

Value Settings::reduced(Value root, const KindRules& rules) const {
  for (const auto at : rules.removals) {
    if (const auto* pointer = std::get_if<std::string>(&removals_[at].action)) {
      jq::remove_pointer(root, *pointer);
    } else {
      std::get<jq::Deletion>(removals_[at].action).apply(root);
    }
  }
  return root;
}

std::optional<std::vector<Field>> Settings::counted(const model::Object& before, const model::Object& after,
                                                    std::vector<Field> changed) const {
  const auto& rules = rules_for(Kind::of(after.key()));
  if (rules.keys_only) {
    // The usual case, and it needs no copy of either object.
    std::erase_if(changed, [&](const Field& field) {
      return std::ranges::any_of(rules.removals, [&](std::size_t at) {
        const auto& removed = removals_[at].field;
        return removed && is_within(field, *removed);
      });
    });
    return changed;
  }
  const auto left = reduced(before.root(), rules);
  const auto right = reduced(after.root(), rules);
  if (left["kind"].text().empty() || right["kind"].text().empty()) return std::nullopt;
  return changed_fields(left, right);
}

model::Installation patched(model::Installation argo, const Value& patch) {
  auto root = argo.settings ? argo.settings->root()
                            : Value::map({{"apiVersion", "v1"},
                                          {"kind", "ConfigMap"},
                                          {"metadata", Value::map({{"name", "argocd-cm"}})}});
  document::apply_merge_patch(root, patch);
  argo.settings = std::make_shared<model::Object>(std::move(root), argo.ns);
  return argo;
}

}  // namespace appset::churn
