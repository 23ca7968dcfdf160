#include "manifests/settings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "model/differences.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::manifests {
namespace {

constexpr std::array kustomize_flags = {"--as-current-user",
                                        "--enable-alpha-plugins",
                                        "--enable-exec",
                                        "--enable-helm",
                                        "--enable-managedby-label",
                                        "--enable-star",
                                        "--env",
                                        "--helm-api-versions",
                                        "--helm-command",
                                        "--helm-debug",
                                        "--helm-kube-version",
                                        "--load-restrictor",
                                        "--mount",
                                        "--network",
                                        "--network-name",
                                        "--output",
                                        "--reorder",
                                        "--stack-trace"};

/// A Kubernetes quantity of whole bytes, such as 10M or 1Gi.
std::optional<std::size_t> parse_bytes(std::string_view quantity) {
  static const RE2 form(R"((\d{1,12})(?:([kKMG])(i?))?)");
  double number = 0;
  std::string unit;
  std::string binary;
  if (!RE2::FullMatch(std::string(quantity), form, &number, &unit, &binary)) return std::nullopt;
  const auto power = unit.empty() ? 0 : std::string_view("kmg").find(text::ascii_lower(unit)) + 1;
  return static_cast<std::size_t>(std::min(1e15, number * std::pow(binary.empty() ? 1000 : 1024, power)));
}

}  // namespace

BuildOptions parse_build_options(std::string_view options) {
  std::string spaced(options);
  std::ranges::replace_if(
      spaced, [](char each) { return text::ascii_space.find(each) != std::string::npos; }, ' ');
  const auto words = text::split_items(spaced, ' ');
  BuildOptions parsed;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto equals = words[index].find('=');
    const auto name = words[index].substr(0, equals);
    const bool has_value = equals != std::string_view::npos;
    const auto next = index + 1 < words.size() ? words[index + 1] : "";
    const auto value = has_value ? words[index].substr(equals + 1) : next;
    const bool is_on = !has_value || text::parse_bool(value).value_or(false);
    if (name == "--enable-helm") parsed.enables_helm = is_on;
    if (name == "--helm-command") parsed.has_helm_command = value != "helm" && !value.ends_with("/helm");
    if (name == "--enable-alpha-plugins") parsed.enables_plugins = is_on;
    if (name == "--load-restrictor") parsed.restricts_loading = value != "LoadRestrictionsNone";
    if (name == "--enable-managedby-label" && is_on) parsed.harmless.emplace_back(name);
    if (name.starts_with("--") && !text::is_one_of(name, kustomize_flags)) parsed.unknown = name;
    if (name == "--reorder" || name == "--helm-api-versions")
      parsed.harmless.push_back(fmt::format("{}={}", name, value));
  }
  return parsed;
}

Settings::Settings(model::Installation argo, bool is_complete)
    : argo_(std::move(argo)), is_complete_(is_complete) {}

bool Settings::is_enabled(std::string_view key) const {
  return text::is_one_of(argo_.setting(key).value_or(""), {"", "true"});
}

bool Settings::enables(Tool tool) const {
  if (tool == Tool::helm) return is_enabled("helm.enable");
  return tool != Tool::kustomize || is_enabled("kustomize.enable");
}

bool Settings::allows_links_out_of_bounds() const {
  return argo_.flag("reposerver.allow.oob.symlinks").value_or(false);
}

std::size_t Settings::most_directory_bytes() const {
  const auto given = argo_.parameter("reposerver.max.combined.directory.manifests.size");
  return given ? parse_bytes(*given).value_or(0) : 10'000'000;
}

bool Settings::allows_value_file_scheme(std::string_view scheme) const {
  return std::ranges::any_of(
      text::split_items(argo_.setting("helm.valuesFileSchemes").value_or("https, http"), ','),
      [&](auto allowed) { return text::equal_ignoring_case(allowed, scheme); });
}

bool Settings::expands_value_file_globs() const {
  return !surely_lacks(argo_.version, model::since::expands_value_file_globs);
}

BuildOptions Settings::build_options() const {
  return parse_build_options(argo_.setting("kustomize.buildOptions").value_or(""));
}

bool Settings::has_kustomize_version(std::string_view version) const {
  return argo_.setting(fmt::format("kustomize.path.{}", version)) ||
         argo_.setting(fmt::format("kustomize.version.{}", version));
}

int Settings::major_version_of(Tool tool) const {
  if (tool == Tool::kustomize) return 5;
  return surely_lacks(argo_.version, model::since::ships_helm_4) ? 3 : 4;
}

std::string_view Settings::tracking_method() const {
  const auto given = argo_.setting("application.resourceTrackingMethod").value_or("");
  if (!given.empty()) return given;
  return surely_lacks(argo_.version, model::since::tracks_by_annotation) ? "label" : "annotation";
}

std::string_view Settings::instance_label_key() const {
  const auto given = argo_.setting("application.instanceLabelKey").value_or("");
  return given.empty() ? "app.kubernetes.io/instance" : given;
}

Problem Settings::lacking(Problem need) const {
  const bool is_known = is_complete_ || argo_.settings;
  need.kind = is_known ? Problem::Kind::build_failed : Problem::Kind::not_in_input;
  need.message += is_known ? " of argocd-cm"
                           : " of argocd-cm, which is not in the input; give Argo CD's settings in "
                             ".appset-guard.yaml";
  return need;
}

}  // namespace appset::manifests
