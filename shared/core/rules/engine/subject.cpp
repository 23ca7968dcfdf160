#include "rules/engine/subject.hpp"

#include "model/set_view.hpp"
#include "text/strings.hpp"

namespace appset::rules {
namespace {

using document::Value;
using model::Role;

bool may_be_meant_for_us(std::string_view key) {
  return text::contains(key, "rgo") || text::contains(key, "RGO") || key.starts_with("appset");
}

// A custom resource may keep anything under `spec.template`, so only these are looked into.
bool has_pod_template(const model::Object& object) {
  if (object.group() == "apps")
    return text::is_one_of(object.kind(), {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"});
  return object.is("batch", "Job") || object.is("argoproj.io", "Rollout") ||
         object.is("", "ReplicationController");
}

}  // namespace

const Value& pod_template_metadata(const model::Object& object) {
  static const Value none;
  if (object.is("batch", "CronJob")) return object.spec()["jobTemplate"]["spec"]["template"]["metadata"];
  return has_pod_template(object) ? object.spec()["template"]["metadata"] : none;
}

Subject::Subject(const model::Object& judged, const Context& its_context, model::Completeness how_final,
                 const render::Result* result)
    : object(judged), context(its_context), completeness(how_final), rendered(result) {
  collect_entries(object.metadata(), "");
  if (object.is("batch", "CronJob")) collect_entries(spec()["jobTemplate"]["metadata"], "Job");
  collect_entries(pod_template_metadata(object), "Pod");
  if (const auto* shape = shape_of(role()))
    deviations = deviations_from(*shape, object.root(), Reader::api_server);
  if (role() == Role::application_set) generators = model::SetView(object).generator_entries();
  if (rendered) faulty_reads = faulty_reads_without_rows(*this);
  if (rendered && context.policy.for_namespace(object.ns()).restrictions.concern_applications()) {
    unrendered_applications = unrendered_applications_of(object, *rendered);
  }
}

Subject::Subject(const model::Object& application, const Subject& its_set, Origin origin)
    : Origin(origin),
      object(application),
      context(its_set.context),
      completeness(its_set.completeness),
      set(&its_set.object),
      maker_(&its_set) {
  collect_entries(object.metadata(), "");
}

InstanceView& Subject::instance_view() const {
  if (maker_) return maker_->instance_view();
  if (context.instance_views) return context.instance_views->of(context.world, object.ns());
  return instance_view_ ? *instance_view_ : instance_view_.emplace(context.world, object.ns());
}

void Subject::collect_entries(const Value& metadata, std::string_view template_kind) {
  using enum KnownKey::Section;
  for (const auto section : {annotations, labels}) {
    for (const auto& member : metadata[section == labels ? "labels" : "annotations"].members()) {
      if (!may_be_meant_for_us(member.key) || !is_final(member.key)) continue;
      const auto* known = find_known_key(member.key);
      const bool is_read = known && known->section == section && reads(known->read_on, template_kind);
      entries.push_back({member, section, template_kind, known, is_read});
    }
  }
}

bool Subject::reads(KnownKey::ReadOn read_on, std::string_view template_kind) const {
  using enum KnownKey::ReadOn;
  if (!template_kind.empty()) return read_on == anything;
  // Many custom resources stand for a Secret, and hand their labels on to it.
  const bool may_make_secret = role() == Role::other && text::contains(object.group(), ".");
  switch (read_on) {
    case anything:
    case deployed_or_any_application: return true;
    case deployed: return !this->set && object.owning_set().empty();
    case application: return role() == Role::application;
    case application_or_cluster: return role() == Role::application || role() == Role::cluster_secret;
    case set: return role() == Role::application_set;
    case ingress_or_gateway: return text::is_one_of(object.kind(), {"Ingress", "Gateway"});
    case secret: return object.is_secret() || may_make_secret;
    case cluster_secret: return role() == Role::cluster_secret || may_make_secret;
  }
  return false;
}

bool Subject::is_final(std::string_view text) const {
  return !unrendered || !text::contains(text, "{{");
}

const Value* Subject::annotation(std::string_view key) const {
  const auto* value = annotations_.find(key);
  if (!value || (!value->is_string() && !value->is_null()) || !is_final(value->text())) return nullptr;
  const auto* known = find_known_key(key);
  return reads(known ? known->read_on : KnownKey::ReadOn::deployed, "") ? value : nullptr;
}

}  // namespace appset::rules
