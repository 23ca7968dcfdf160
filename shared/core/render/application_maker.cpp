#include "render/application_maker.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "model/keys.hpp"
#include "model/schema.hpp"
#include "render/decode.hpp"
#include "render/patch.hpp"
#include "render/rows.hpp"
#include "text/unicode.hpp"

namespace appset::render {
namespace {

using document::Path;
using document::Value;
using model::Shape;

const Path name_path{"metadata", "name"};
const Path namespace_path{"metadata", "namespace"};

void fill_gaps(Value& own, const Value& base, const Shape& shape) {
  if (shape.form != Shape::Form::record && shape.form != Shape::Form::map) {
    if (shape.form != Shape::Form::any && is_zero(own)) own = base;
    return;
  }
  std::unordered_map<std::string, std::size_t> positions;
  auto& members = own.edit_members();
  for (const auto& member : members) positions.emplace(member.key, positions.size());
  for (const auto& member : base.members()) {
    if (const auto found = positions.find(member.key); found == positions.end()) {
      members.push_back(member);
    } else {
      fill_gaps(members[found->second].value, member.value,
                shape.element ? *shape.element : *shape.field(member.key)->shape);
    }
  }
}

Value application_from(const Value& base, const Value& own) {
  auto application = own.is_null() ? base : own;
  if (!own.is_null()) {
    const auto& shape = model::shape_named("Template");
    fill_gaps(application, base, shape);
    application = decode(application, shape, Reader::api_server).value;
  }
  auto& members = application.edit_members();
  members.insert(members.begin(), {{"apiVersion", "argoproj.io/v1alpha1"}, {"kind", "Application"}});
  return application;
}

void force_namespace(Value& application, const std::string& ns) {
  // Editing would copy a map that is shared.
  if (const auto* held = application["metadata"].find("namespace"); held && held->text() == ns) return;
  auto& metadata = application.edit("metadata");
  if (auto* written = metadata.find("namespace")) {
    *written = ns;
    return;
  }
  auto& members = metadata.edit_members();
  const bool after_name = !members.empty() && members.front().key == "name";
  members.insert(members.begin() + (after_name ? 1 : 0), {"namespace", ns});
}

Value with_defaults(Value application, const Value& spec, const std::string& ns) {
  auto& metadata = application.edit("metadata");
  if (!metadata.find("finalizers") && !spec["syncPolicy"]["preserveResourcesOnDeletion"].is_true()) {
    metadata.set("finalizers", Value::list({model::keys::resources_finalizer}));
  }
  // A templated one is rendered first, because that can fail.
  if (!gotemplate::Template::has_actions(metadata["namespace"].text())) force_namespace(application, ns);
  return application;
}

bool has_templated_key_or_namespace(const FilledTemplate& filled) {
  return std::ranges::any_of(filled.fields(), &FilledTemplate::Field::is_key) ||
         gotemplate::Template::has_actions(filled.unfilled()["metadata"]["namespace"].text());
}

}  // namespace

const Value& own_template(const Value& spec, const Application& application) {
  return spec["generators"].item(application.generator_index)[application.generator_kind]["template"];
}

bool overrides(const Value& generator_template, const Path& path) {
  const Value* value = &generator_template;
  for (const auto& step : path.steps()) {
    const auto* key = std::get_if<std::string>(&step);
    if (!key) break;
    value = &(*value)[*key];
    if (*key == "valuesObject") return !value->is_null();
  }
  return !is_zero(*value);
}

ApplicationMaker::ApplicationMaker(const Value& spec, std::size_t generator_index,
                                   std::string_view generator_kind, Context& context)
    : context_(context),
      spec_(spec),
      blank_{.generator_index = generator_index, .generator_kind = generator_kind},
      compiled_template_(
          with_defaults(unrendered(), spec, context.set.ns()), model::shape_named("Application"),
          [this](const Path& path) {
            context_.meter.look_up(own_template(spec_, blank_), path);
            const bool is_own = overrides(own_template(spec_, blank_), path);
            return Use{.place = {(is_own ? blank_.generator() : Path{"spec"}) / "template" / path},
                       .decides_applications = path == name_path,
                       .quiet = path == namespace_path};
          },
          context),
      patch_text_(context.substitution.parse(spec["templatePatch"].text())),
      patch_use_{{{"spec", "templatePatch"}}, patch_text_ && may_rename(patch_text_->source)} {
  const auto filled = compiled_template_.filled_template();
  if (!spec.find("templatePatch") && !has_templated_key_or_namespace(*filled))
    blank_.filled_template = filled;
}

Value ApplicationMaker::unrendered() const {
  return application_from(spec_["template"], own_template(spec_, blank_));
}

void ApplicationMaker::expect(std::size_t count) {
  context_.meter.check_rows(context_.report.applications() + count);
  context_.meter.hold_applications(count, sizeof(Application) + compiled_template_.bytes());
  context_.report.reserve(count);
}

void ApplicationMaker::make(const Row& row) {
  context_.report.begin_application();
  auto application = blank_;
  application.parameters = changes_rows() ? unshared(row, context_.meter) : row;
  if (is_empty(row)) {
    application.filled_template = nullptr;
    application.built = unrendered();
    context_.report.add(Remark{Remark::Kind::empty_row,
                               {blank_.generator()},
                               "a row has no parameters, so Argo CD uses the template without rendering it"});
  } else {
    auto filled = compiled_template_.fill(row);
    if (!application.filled_template) application.built = compiled_template_.build(filled, row);
    application.row = filled.row;
    application.unknown_fields = std::move(filled.unknown_fields);
  }
  if (!application.filled_template) {
    if (spec_.find("templatePatch")) patch(application, row);
    force_namespace(application.built, context_.set.ns());
    std::erase(application.unknown_fields, namespace_path);
  }
  if (application.knows(name_path)) context_.report.add(std::move(application));
}

void ApplicationMaker::patch(Application& application, const Row& row) {
  context_.substitution.check_options();
  const auto rendered =
      patch_text_ ? context_.substitution.fill(*patch_text_, row, patch_use_) : spec_["templatePatch"].text();
  auto& unknown = application.unknown_fields;
  if (!rendered) {
    unknown.insert(
        unknown.end(),
        {{"metadata", "labels"}, {"metadata", "annotations"}, {"metadata", "finalizers"}, {"spec"}});
    if (patch_use_.decides_applications) unknown.push_back(name_path);
    return;
  }
  try {
    read(*rendered);
    // Charges for the patch, its copy in the Application, and the pass over the whole result.
    context_.meter.hold_applications(2, bytes_of(*last_patch_));
    context_.meter.budget().scan(compiled_template_.bytes());
    application.patch = last_patch_;
    apply_patch(application.built, *last_patch_);
  } catch (const BadPatch& error) {
    context_.report.fail({.kind = Failure::Kind::bad_patch,
                          .place = patch_use_.place,
                          .message = error.what(),
                          .parameters = row});
  }
}

void ApplicationMaker::read(std::string_view rendered) {
  context_.meter.budget().scan(rendered.size());
  if (last_patch_ && rendered == last_patch_text_) return;
  last_patch_ = std::make_shared<Value>(read_patch(rendered, spec_["templatePatch"].span(), context_.meter));
  last_patch_text_ = rendered;
}

}  // namespace appset::render
