#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "model/version.hpp"

// How the versions of Argo CD differ. No other file holds a version number.
namespace appset::model {

/// The first releases that have something, such as "3.1", or "3.0.21 3.1.10 3.2.2" for the first patch of
/// each line. Every line after the last has it too.
class Since {
 public:
  consteval explicit Since(std::string_view text) : text_(text) {
    std::array<int, 3> numbers{};
    std::size_t at = 0;
    for (const char each : text) {
      if (each == ' ') {
        numbers = {};
        at = 0;
        ++count_;
      } else if (each == '.') {
        ++at;
      } else {
        numbers.at(at) = (numbers.at(at) * 10) + (each - '0');
      }
      releases_.at(count_ - 1) = {numbers[0], numbers[1], numbers[2]};
    }
  }

  std::span<const Version> releases() const { return {releases_.data(), count_}; }
  /// The release from which every later one has it.
  std::string_view text() const { return text_.substr(text_.rfind(' ') + 1); }

 private:
  std::string_view text_;
  std::array<Version, 3> releases_{};
  std::size_t count_ = 1;
};

enum class Support { no, unknown, yes };

/// Unknown if the range has releases of both kinds.
Support support(const VersionRange& version, const Since& since);

inline bool surely_has(const VersionRange& version, const Since& since) {
  return support(version, since) == Support::yes;
}

inline bool surely_lacks(const VersionRange& version, const Since& since) {
  return support(version, since) == Support::no;
}

/// The last release before the one from which every later one has it.
Version last_without(const Since& since);

/// Each is named for what the newer versions do.
namespace since {
// Deletion.
inline constexpr Since reads_prune_options_of_applications{"3.4"};
inline constexpr Since waits_for_confirmation{"2.14"};
inline constexpr Since orders_deletion{"3.2"};
inline constexpr Since adds_finalizer_for_deletion_order{"3.3"};
inline constexpr Since can_disable_local_cluster{"3.0"};
// Generators.
inline constexpr Since selects_in_string_maps{"3.4"};
inline constexpr Since applies_nested_selectors{"3.0"};
inline constexpr Since labels_full_kubernetes_version{"3.3.3"};
inline constexpr Since fills_values_from_own_row{"3.4"};
inline constexpr Since fills_values_from_both_rows{"3.4.4"};
inline constexpr Since excludes_git_files{"3.1"};
inline constexpr Since gives_no_row_for_empty_list{"3.2"};
inline constexpr Since lists_local_cluster_last{"3.4"};
inline constexpr Since keeps_types_in_merge{"3.1"};
inline constexpr Since gives_repository_id{"3.1"};
inline constexpr Since gives_pull_request_values{"3.0"};
// A set's writes.
inline constexpr Since skips_all_of_one_name{"3.2"};
inline constexpr Since keeps_false_in_automated{"3.4"};
inline constexpr Since keeps_hydrate_annotation{"3.0.21 3.1.10 3.2.2"};
inline constexpr Since erases_blocks_left_empty{"3.5"};
inline constexpr Since keeps_blocks_left_empty_again{"3.6"};
// Progressive syncs.
inline constexpr Since keeps_automated_under_rollout{"3.3"};
inline constexpr Since rolls_out_by_entries_alone{"3.3"};
inline constexpr Since clears_entries_when_switched_off{"3.1.8"};
// Syncs.
inline constexpr Since reads_automated_enabled{"3.1"};
inline constexpr Since refreshes_on_retry{"3.2"};
inline constexpr Since intersects_window_lists{"3.0"};
inline constexpr Since names_cluster_resources{"3.3"};
inline constexpr Since pulls_oci_artifacts{"3.1"};
inline constexpr Since limits_project_description{"3.1"};
inline constexpr Since refuses_hydrating_to_root{"3.2"};
// Builds.
inline constexpr Since expands_value_file_globs{"3.4"};
inline constexpr Since ships_helm_4{"3.5"};
// Health.
inline constexpr Since judges_disruption_budgets_and_policies{"2.13"};
inline constexpr Since judges_resource_definitions{"3.0"};
inline constexpr Since judges_cron_jobs{"3.2"};
inline constexpr Since puts_autoscaler_failures_first{"3.5"};
inline constexpr Since reads_ignore_restart_policy{"3.6"};
// Settings.
inline constexpr Since tracks_by_annotation{"3.0"};
inline constexpr Since ignores_updates_by_default{"2.14"};
inline constexpr Since ignores_status_updates{"3.0"};
}  // namespace since

/// Whether a generator may give other rows on the one than on the other.
bool generators_differ(const VersionRange& one, const VersionRange& other);

/// Something that people write, and that older versions pass over.
struct Novelty {
  enum class Place {
    application,  ///< `name` is a dotted field of the spec.
    source,
    set,
    generator,
    project,
    annotation,          ///< `name` is a key, or KEY=VALUE, or a prefix that ends in a slash.
    cluster_annotation,  ///< The same, on a cluster Secret.
    application_option,  ///< `name` is a sync option.
    listed,              ///< `name` is KEY=ITEM, for an item of an annotation's list.
    listed_with_others,  ///< The same, where it is not the only item.
    finalizer,           ///< `name` is how it begins.
    secret_type,
  };

  Place place;
  std::string_view name;  ///< `[]` stands for each item of a list.
  Since since;
  /// What an older version does because of it, if that is more than passing it over.
  std::string_view instead{};
};

std::span<const Novelty> novelties();

/// A key of argocd-cm or argocd-cmd-params-cm that only some versions read.
struct SettingHistory {
  std::string_view key;
  Since since;
  /// What to do about it. If there is something, `since` removed the key; otherwise it added it.
  std::string_view remedy{};
};

/// Null if every version reads it, or none.
const SettingHistory* history_of_setting(std::string_view key);

/// A default that an upgrade changes, where the key is not set.
struct ChangedDefault {
  std::string_view key;  ///< Of argocd-cm. Empty if nothing keeps the old behaviour.
  Since since;
  std::string_view effect;
};

std::span<const ChangedDefault> changed_defaults();

/// A field that came into the CRDs with a minor version, and so shows it.
struct Marker {
  std::string_view kind;
  std::string_view field;  ///< Dotted. `[]` stands for each item of a list.
  Since since;
};

/// The newest first.
std::span<const Marker> schema_markers();
/// Those that the controllers write. The newest first.
std::span<const Marker> status_markers();

/// What a release of the community's Helm chart argo-cd installs.
struct ChartRelease {
  std::string_view argo_cd;     ///< For parse_version_range.
  bool sets_controller_policy;  ///< Whether applicationsetcontroller.policy is `sync` by default.
};

/// Nothing for a constraint, or for a chart that is older than any we know.
std::optional<ChartRelease> chart_release(std::string_view chart_version);

}  // namespace appset::model
