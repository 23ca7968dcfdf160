#include "rules/engine/table.hpp"

#include <algorithm>
#include <vector>

#include "document/read.hpp"
#include "text/suggest.hpp"
#include "text/unicode.hpp"

namespace appset::rules {

// Each is defined in the file of its name under checks/.
namespace checks {
extern const Rule invalid_manifest;
extern const Rule missing_path;
extern const Rule build_failure;
extern const Rule duplicate_key;
extern const Rule duplicate_object;
extern const Rule unknown_field;
extern const Rule pruned_field;
extern const Rule missing_field;
extern const Rule field_type;
extern const Rule unknown_key;
extern const Rule misplaced_key;
extern const Rule annotation_boolean;
extern const Rule annotation_value;
extern const Rule refresh_loop;
extern const Rule ignore_resource_updates;
extern const Rule sync_wave;
extern const Rule hook;
extern const Rule hook_delete_policy;
extern const Rule hook_on_lasting_object;
extern const Rule sync_option;
extern const Rule compare_option;
extern const Rule replace_refused;
extern const Rule replace_all_refused;
extern const Rule deleted_with_application;
extern const Rule manifest_paths;
extern const Rule notification;
extern const Rule finalizer;
extern const Rule ignore_annotation;
extern const Rule deletion_approval;
extern const Rule destination;
extern const Rule source;
extern const Rule overridden_field;
extern const Rule create_namespace;
extern const Rule json_pointer;
extern const Rule wrong_group;
extern const Rule helm_values;
extern const Rule unset_variable;
extern const Rule source_ref;
extern const Rule oci_chart;
extern const Rule field_limit;
extern const Rule hydrator;
extern const Rule endless_retry;
extern const Rule dropped_default;
extern const Rule create_namespace_forbidden;
extern const Rule needs_newer_version;
extern const Rule generator;
extern const Rule ignored_generator_field;
extern const Rule scm_filters;
extern const Rule selector;
extern const Rule set_option;
extern const Rule applications_sync;
extern const Rule preserve_resources;
extern const Rule rollout_strategy;
extern const Rule cluster_secret;
extern const Rule repository_secret;
extern const Rule tls_data;
extern const Rule sync_window;
extern const Rule sync_window_union;
extern const Rule project_role;
extern const Rule project_entry;
extern const Rule customization;
extern const Rule unread_setting;
extern const Rule secret_reference;
extern const Rule rbac_policy;
extern const Rule settings_jq_path;
extern const Rule settings_pointer;
extern const Rule unused_managers;
extern const Rule health_script;
extern const Rule ignoring_off;
extern const Rule template_syntax;
extern const Rule template_parameter;
extern const Rule printed_map;
extern const Rule eaten_placeholder;
extern const Rule generation_failure;
extern const Rule unstable_template;
extern const Rule template_patch;
extern const Rule matrix_key;
extern const Rule merge_key;
extern const Rule no_match;
extern const Rule invalid_name;
extern const Rule duplicate_name;
extern const Rule name_clash;
extern const Rule missing_project;
extern const Rule project_forbids;
extern const Rule missing_cluster;
extern const Rule duplicate_cluster;
extern const Rule rollout_steps;
extern const Rule progressive_syncs_off;
extern const Rule unknown_kind;
extern const Rule late_dependency;
extern const Rule unbound_claim;
extern const Rule application_waves;
extern const Rule application_order;
extern const Rule immutable_field;
extern const Rule too_large_to_apply;
extern const Rule missing_namespace;
extern const Rule excluded_resource;
extern const Rule shared_resource;
extern const Rule repeated_resource;
extern const Rule self_prune;
extern const Rule project_forbids_resource;
extern const Rule restricted_project;
extern const Rule restricted_repository;
extern const Rule restricted_destination;
extern const Rule restricted_generator;
extern const Rule templated_project;
extern const Rule required_label;
extern const Rule restricted_name;
extern const Rule too_many_applications;
extern const Rule unpinned_revision;
extern const Rule unchecked_restriction;
extern const Rule too_large_to_check;
}  // namespace checks

std::span<const Rule> all_rules() {
  using namespace checks;
  static const Rule rules[] = {
      invalid_manifest,
      duplicate_key,
      duplicate_object,
      unknown_field,
      pruned_field,
      missing_field,
      field_type,
      unknown_key,
      misplaced_key,
      annotation_boolean,
      annotation_value,
      refresh_loop,
      ignore_resource_updates,
      sync_wave,
      hook,
      hook_delete_policy,
      hook_on_lasting_object,
      sync_option,
      compare_option,
      replace_refused,
      replace_all_refused,
      deleted_with_application,
      manifest_paths,
      notification,
      finalizer,
      ignore_annotation,
      deletion_approval,
      destination,
      source,
      overridden_field,
      create_namespace,
      json_pointer,
      wrong_group,
      helm_values,
      unset_variable,
      source_ref,
      oci_chart,
      field_limit,
      hydrator,
      endless_retry,
      dropped_default,
      create_namespace_forbidden,
      needs_newer_version,
      generator,
      ignored_generator_field,
      scm_filters,
      selector,
      set_option,
      applications_sync,
      preserve_resources,
      rollout_strategy,
      cluster_secret,
      repository_secret,
      tls_data,
      sync_window,
      sync_window_union,
      project_role,
      project_entry,
      customization,
      unread_setting,
      secret_reference,
      rbac_policy,
      settings_jq_path,
      settings_pointer,
      unused_managers,
      health_script,
      ignoring_off,
      template_syntax,
      template_parameter,
      printed_map,
      eaten_placeholder,
      generation_failure,
      unstable_template,
      template_patch,
      matrix_key,
      merge_key,
      no_match,
      invalid_name,
      duplicate_name,
      name_clash,
      missing_project,
      project_forbids,
      missing_cluster,
      duplicate_cluster,
      rollout_steps,
      progressive_syncs_off,
      unknown_kind,
      missing_path,
      build_failure,
      late_dependency,
      unbound_claim,
      application_waves,
      application_order,
      immutable_field,
      too_large_to_apply,
      missing_namespace,
      excluded_resource,
      shared_resource,
      repeated_resource,
      self_prune,
      project_forbids_resource,
      restricted_project,
      restricted_repository,
      restricted_destination,
      restricted_generator,
      templated_project,
      required_label,
      restricted_name,
      too_many_applications,
      unpinned_revision,
      unchecked_restriction,
      too_large_to_check,
  };
  return rules;
}

const Rule* find_rule(std::string_view name) {
  const auto rules = all_rules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found == rules.end() ? nullptr : &*found;
}

std::string rule_name_hint(std::string_view unknown_name) {
  std::vector<std::string_view> names;
  for (const auto& rule : all_rules()) names.push_back(rule.name);
  const auto meant = text::closest(unknown_name, names);
  return meant ? did_you_mean(meant) : "\"kubectl appset rules\" lists them";
}

policy::Policy parse_policy(const document::Value& root) {
  return policy::Policy::parse(root, [](const std::string& name, document::Position position) {
    if (find_rule(name)) return;
    throw document::ReadError(
        position, fmt::format("no rule is called {}; {}", text::quote(name), rule_name_hint(name)));
  });
}

}  // namespace appset::rules
