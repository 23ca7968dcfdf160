#include "webhook/admission/review.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "document/field_mask.hpp"
#include "document/read.hpp"
#include "document/write.hpp"
#include "model/keys.hpp"
#include "text/base64.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::webhook {
namespace {

using document::Value;

constexpr std::string_view api_version = "admission.k8s.io/v1";
constexpr std::array<std::string_view, 4> operation_names = {"CREATE", "UPDATE", "DELETE", "CONNECT"};

// Past 4,096 characters of warnings, the API server cuts every one to 256. Other webhooks need room too.
constexpr std::size_t all_warnings_bytes = 3500;
constexpr std::size_t one_warning_bytes = 1000;

// The API server accepts objects of 10,000 levels, and their managedFields and the envelope add a few.
constexpr document::Limits review_limits{.depth = 10'100};

constexpr std::size_t most_values_in_outline = 50'000;
constexpr std::size_t most_unpacked_bytes = std::size_t{32} << 10;
constexpr std::array<std::string_view, 3> packed_metadata = {"labels", "finalizers", "ownerReferences"};

void want_whole(document::FieldMask& object) {
  // Most of an Application is its status. Verdicts read only this much of it, or of a set's.
  for (const auto* field : {"group", "kind", "namespace", "name", "status", "requiresPruning", "hook"})
    object.add("status.resources").add(field);
  for (const auto* path : {"status.applicationStatus.application", "status.resourcesCount", "*"})
    object.add(path);
}

void want_for_rules(document::FieldMask& object) {
  object.add("metadata.managedFields").omits = true;
  for (const auto* list : {"containers", "initContainers", "volumes"})
    object.add("spec.template.spec").add(list).packs = true;
  for (const auto* map : {"spec.selector", "spec.strategy.rollingUpdate"}) object.add(map).packs = true;
  for (const auto* rest :
       {"metadata.*", "spec.template.spec.*", "spec.template.*", "spec.strategy.*", "spec.*"})
    object.add(rest);
  want_whole(object);
}

void want_outline(document::FieldMask& object) {
  for (const auto* path : {"apiVersion", "kind", "status.resourcesCount"}) object.add(path);
  object.add("spec").packs = true;
  auto& metadata = object.add("metadata");
  for (const auto* key :
       {"name", "generateName", "namespace", "uid", "creationTimestamp", "deletionTimestamp"})
    metadata.add(key);
  for (const auto key : packed_metadata) metadata.add(key).packs = true;
  metadata.add("annotations").add_key(model::keys::allow_delete);
  metadata.add("annotations").add_key(model::keys::allow_delete_at);
}

document::FieldMask fields_read(Reading reading) {
  document::FieldMask field_mask;
  field_mask.unpacked_depth = document::Limits{}.depth;
  if (reading == Reading::outline) field_mask.most_values = most_values_in_outline;
  field_mask.add("apiVersion");
  field_mask.add("kind");
  auto& request = field_mask.add("request");
  for (const auto* field : {"uid", "operation", "subResource", "namespace", "dryRun", "userInfo"})
    request.add(field);
  for (const auto* field : {"propagationPolicy", "orphanDependents"}) request.add("options").add(field);
  const auto want =
      std::array{want_whole, want_for_rules, want_outline}.at(static_cast<std::size_t>(reading));
  for (const auto* field : {"object", "oldObject"}) want(request.add(field));
  return field_mask;
}

Value parse(std::string_view body, Reading reading) {
  static const std::array field_masks = {fields_read(Reading::whole), fields_read(Reading::for_rules),
                                         fields_read(Reading::outline)};
  try {
    return read_json(body, field_masks.at(static_cast<std::size_t>(reading)), review_limits);
  } catch (const document::ReadError& error) {
    throw MalformedReview(
        fmt::format("line {}, column {}: {}", error.position().line, error.position().column, error.what()));
  }
}

Operation operation_named(std::string_view name) {
  const auto* found = std::ranges::find(operation_names, name);
  if (found == operation_names.end()) throw MalformedReview("no such operation: " + text::quote(name));
  return static_cast<Operation>(found - operation_names.begin());
}

Value take(Value& map, std::string_view key) {
  auto* value = map.find(key);
  return value ? std::move(*value) : Value();
}

void unpack_if_small(Value* packed) {
  if (!packed || !packed->is_string() || packed->text().size() > most_unpacked_bytes) return;
  try {
    *packed = document::read_json(packed->text());
  } catch (const document::ReadError&) {  // NOLINT(bugprone-empty-catch): it is too deep, and stays packed.
  }
}

model::ObjectPtr take_object(Value& request, std::string_view key, Reading reading) {
  auto root = take(request, key);
  if (!root.is_map()) throw MalformedReview(fmt::format("request.{} is missing", key));
  if (reading == Reading::outline) {
    unpack_if_small(root.find("spec"));
    for (const auto field : packed_metadata) unpack_if_small(root.edit("metadata").find(field));
  }
  // A request about a Namespace names it as its own namespace.
  const auto ns = root["kind"].text() == "Namespace" ? "" : request["namespace"].text();
  return std::make_shared<const model::Object>(std::move(root), ns);
}

// The API server drops a warning that holds a control character.
std::string one_short_line(std::string_view warning) {
  auto line = text::printable(warning);
  if (line.size() <= one_warning_bytes) return line;
  std::size_t end = 0;
  while (end < one_warning_bytes - 8) end += text::first_rune(std::string_view(line).substr(end)).size;
  return line.substr(0, end) + "...";
}

Value fitted(const std::vector<std::string>& warnings) {
  Value lines;
  std::size_t bytes = 0;
  for (const auto& warning : warnings) {
    auto line = one_short_line(warning);
    bytes += line.size();
    if (bytes > all_warnings_bytes) {
      const auto left_out = text::counted(warnings.size() - lines.items().size(), "more warning");
      lines.append(
          fmt::format("appset-guard: no room for {}; `kubectl appset validate` shows all", left_out));
      break;
    }
    lines.append(std::move(line));
  }
  return lines;
}

}  // namespace

std::string_view name_of(Operation operation) {
  return operation_names.at(static_cast<std::size_t>(operation));
}

std::string Review::subject_name() const {
  const auto& key = subject().key();
  const auto name = key.name.empty() ? subject().metadata()["generateName"].text() : key.name;
  return text::printable(fmt::format("{} {}{}{}", key.kind, key.ns, key.ns.empty() ? "" : "/", name));
}

Review read_review(std::string_view body, Reading reading) {
  auto envelope = parse(body, reading);
  if (envelope["apiVersion"].text() != api_version || envelope["kind"].text() != "AdmissionReview") {
    throw MalformedReview(fmt::format("not an AdmissionReview of {}", api_version));
  }
  auto request = take(envelope, "request");
  if (request["uid"].text().empty()) throw MalformedReview("request.uid is missing");
  Review review{.uid = std::string(request["uid"].text()),
                .operation = operation_named(request["operation"].text()),
                .sub_resource = std::string(request["subResource"].text()),
                .dry_run = request["dryRun"].is_true(),
                .user_info = take(request, "userInfo"),
                .options = take(request, "options"),
                .reading = reading};
  if (review.operation != Operation::remove) review.object = take_object(request, "object", reading);
  if (review.operation == Operation::update || review.operation == Operation::remove) {
    review.old_object = take_object(request, "oldObject", reading);
  }
  return review;
}

std::string write_review(std::string_view uid, const Answer& answer) {
  Value response;
  response.edit_members().reserve(4);
  response.set("uid", uid);
  response.set("allowed", !answer.denial);
  if (answer.denial) {
    response.set(
        "status",
        Value::map(
            {{"status", "Failure"}, {"code", 403}, {"reason", "Forbidden"}, {"message", *answer.denial}}));
  }
  if (!answer.warnings.empty()) response.set("warnings", fitted(answer.warnings));
  if (!answer.patch.is_null()) {
    response.set("patchType", "JSONPatch");
    response.set("patch", text::base64_encode(document::to_json(answer.patch)));
  }
  for (const auto& [key, value] : answer.audit_annotations) response.edit("auditAnnotations").set(key, value);
  return fmt::format(FMT_COMPILE(R"({{"apiVersion":"{}","kind":"AdmissionReview","response":{}}})"),
                     api_version, document::to_json(response));
}

}  // namespace appset::webhook
