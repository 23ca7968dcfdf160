#include "diff/update.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "document/member_index.hpp"
#include "document/patch.hpp"
#include "jq/deletion.hpp"
#include "model/differences.hpp"
#include "model/keys.hpp"
#include "render/render.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::diff {
namespace {

using document::MemberIndex;
using document::Path;
using document::Value;

std::vector<std::string> preserved(const model::Object& set, const model::Installation& installation,
                                   const std::string& section) {
  std::vector<std::string> keys;
  for (const auto& key : set.spec()["preservedFields"][section].items()) keys.emplace_back(key.text());
  const auto everywhere = installation.parameter("applicationsetcontroller.global.preserved." + section);
  for (const auto key : text::split_items(everywhere.value_or(""), ',')) keys.emplace_back(key);
  return keys;
}

Value overlaid(Value wanted, const Value& live, const std::vector<std::string>& kept) {
  for (const auto& key : kept) {
    if (const auto* value = live.find(key)) wanted.set(key, *value);
  }
  return wanted;
}

// Sorted, because their order means nothing. Those that Argo CD adds for delete hooks survive an update.
Value finalizers_after(const model::Object& live, const model::Object& wanted) {
  std::set<std::string_view> names;
  for (const auto& finalizer : wanted.metadata()["finalizers"].items()) names.insert(finalizer.text());
  for (const auto& finalizer : live.metadata()["finalizers"].items()) {
    const auto name = finalizer.text();
    if (name.starts_with("pre-delete-finalizer.argocd.argoproj.io") ||
        name.starts_with("post-delete-finalizer.argocd.argoproj.io")) {
      names.insert(name);
    }
  }
  return Value::list_of(names);
}

void drop_empty_metadata(Value& application) {
  std::erase_if(application.edit("metadata").edit_members(), [](const document::Member& field) {
    return !field.value.is_string() && field.value.items().empty() && field.value.members().empty();
  });
}

// Go's encoder omits a list once an ignore rule has taken its last item. `valuesObject` is raw JSON, and
// keeps its lists.
void drop_empty_lists(Value& value) {
  if (!value.is_map()) return;
  auto& fields = value.edit_members();
  std::erase_if(fields,
                [](const auto& field) { return field.value.is_list() && field.value.items().empty(); });
  for (auto& field : fields) {
    if (field.key != "valuesObject") drop_empty_lists(field.value);
  }
}

Value comparable(const model::Object& application, Value labels, Value annotations, Value finalizers) {
  auto metadata = Value::map({{"name", application.name()}, {"namespace", application.ns()}});
  metadata.set("labels", std::move(labels));
  metadata.set("annotations", std::move(annotations));
  metadata.set("finalizers", std::move(finalizers));
  auto root = Value::map({{"apiVersion", "argoproj.io/v1alpha1"}, {"kind", "Application"}});
  root.set("metadata", std::move(metadata));
  root.set("spec", render::normalized_spec(application.spec()));
  drop_empty_metadata(root);
  return root;
}

Value merge_patch_between(const Value& from, const Value& to) {
  if (!from.is_map() || !to.is_map()) return to;
  const MemberIndex old_fields(from);
  const MemberIndex new_fields(to);
  auto patch = Value::map();
  for (const auto& field : from.members()) {
    if (!new_fields.find(field.key)) patch.edit_members().push_back({field.key, nullptr});
  }
  for (const auto& field : to.members()) {
    const auto& old = old_fields[field.key];
    if (old != field.value)
      patch.edit_members().push_back({field.key, merge_patch_between(old, field.value)});
  }
  return patch;
}

}  // namespace

Value comparable_application(const model::Object& application) {
  auto annotations = application.annotations();
  if (annotations.is_map()) {
    annotations.erase("argocd.argoproj.io/tracking-id");
    annotations.erase(model::keys::last_applied);
  }
  return comparable(application, application.labels(), std::move(annotations),
                    finalizers_after(application, application));
}

Update applied(const model::ObjectPtr& existing, const model::ObjectPtr& written) {
  const auto before = comparable_application(*existing);
  auto after = comparable_application(*written);
  if (is_live(*existing) && !is_live(*written)) {
    // An apply keeps what others have added to the metadata.
    auto metadata = before["metadata"];
    document::apply_merge_patch(metadata, after["metadata"]);
    if (after["metadata"].find("finalizers"))
      metadata.set("finalizers", finalizers_after(*existing, *written));
    after.set("metadata", std::move(metadata));
  }
  auto fields = changes_between(before, after);
  return {existing, is_live(*existing) ? std::make_shared<model::Object>(std::move(after)) : written,
          std::move(fields)};
}

struct Updater::IgnoreRule {
  std::string application;  ///< Empty for all.
  std::vector<std::string> pointers;
  std::vector<jq::Deletion> expressions;
};

Updater::Updater(const model::Object& set, const model::Installation& installation)
    : kept_labels_(preserved(set, installation, "labels")),
      kept_annotations_(preserved(set, installation, "annotations")),
      erases_empty_blocks_(!surely_lacks(installation.version, model::since::erases_blocks_left_empty) &&
                           !surely_has(installation.version, model::since::keeps_blocks_left_empty_again)) {
  kept_annotations_.insert(kept_annotations_.end(),
                           {"notified.notifications.argoproj.io", std::string(model::keys::refresh)});
  if (surely_has(installation.version, model::since::keeps_hydrate_annotation))
    kept_annotations_.emplace_back("argocd.argoproj.io/hydrate");
  for (const auto& written : set.spec()["ignoreApplicationDifferences"].items()) {
    auto& rule = ignored_.emplace_back();
    rule.application = written["name"].text();
    for (const auto& pointer : written["jsonPointers"].items()) rule.pointers.emplace_back(pointer.text());
    for (const auto& expression : written["jqPathExpressions"].items()) {
      try {
        rule.expressions.emplace_back(expression.text());
      } catch (const jq::CompileError& error) {
        const auto rule_name = fmt::format("the ignore rule {}", text::quote(expression.text()));
        if (error.certain()) {
          fault_ = fmt::format("{} does not compile: {}", rule_name, text::printable(error.what()));
        } else {
          unknowns_.push_back(rule_name + " cannot be run here, so the fields that it hides are shown");
        }
      }
    }
  }
}

Updater::~Updater() = default;

std::vector<std::string> Updater::unknowns() const {
  auto unknowns = unknowns_;
  const auto was_stopped = [](const IgnoreRule& rule) {
    return std::ranges::any_of(rule.expressions, &jq::Deletion::was_stopped);
  };
  if (std::ranges::any_of(ignored_, was_stopped)) {
    unknowns.emplace_back(
        "a jq path of ignoreApplicationDifferences takes too much time or memory, so the fields that it "
        "hides are shown");
  }
  return unknowns;
}

Value Updater::without_ignored(Value application, const std::string& name) const {
  for (const auto& rule : ignored_) {
    if (!rule.application.empty() && rule.application != name) continue;
    for (const auto& pointer : rule.pointers) jq::remove_pointer(application, pointer);
    for (const auto& expression : rule.expressions) expression.apply(application);
  }
  drop_empty_metadata(application);
  drop_empty_lists(application);
  if (!erases_empty_blocks_) application.set("spec", render::normalized_spec(application["spec"]));
  return application;
}

Update Updater::update(const model::ObjectPtr& live, const model::Object& wanted,
                       std::span<const Path> unknown_fields) const {
  const auto before = comparable(*live, live->labels(), live->annotations(), finalizers_after(*live, *live));
  auto after = comparable(wanted, overlaid(wanted.labels(), live->labels(), kept_labels_),
                          overlaid(wanted.annotations(), live->annotations(), kept_annotations_),
                          finalizers_after(*live, wanted));
  const auto known_changes = [&] {
    auto changes = changes_between(before, after);
    std::erase_if(changes, [&](const FieldChange& change) {
      return std::ranges::any_of(unknown_fields,
                                 [&](const Path& unknown) { return change.path.starts_with(unknown); });
    });
    return changes;
  };
  Update update{live, live, known_changes()};
  if (!ignored_.empty() && before != after) {
    // The patch replaces a list whole, so any other change in a list erases the ignored fields in it.
    const auto patch =
        merge_patch_between(without_ignored(before, live->name()), without_ignored(after, live->name()));
    after = before;
    document::apply_merge_patch(after, patch);
    for (const auto& field : std::exchange(update.fields, known_changes())) {
      const auto* value = find(after, field.path);
      if ((value ? *value : Value()) == field.before) update.ignored.push_back(field.path);
    }
  }
  if (update.fields.empty()) return update;
  after.edit("metadata").set("ownerReferences", wanted.metadata()["ownerReferences"]);
  update.updated = std::make_shared<model::Object>(std::move(after));
  return update;
}

}  // namespace appset::diff
