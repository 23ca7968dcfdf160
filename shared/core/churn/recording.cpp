#include "churn/recording.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <istream>
#include <utility>

#include <fmt/format.h>

#include "churn/fields.hpp"
#include "document/expect.hpp"
#include "document/read.hpp"
#include "document/write.hpp"
#include "model/keys.hpp"
#include "model/version_records.hpp"
#include "redact/redactor.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::churn {
namespace {

using document::ReadError;
using document::Value;

constexpr std::string_view heading_kind = "ChurnRecording";
// In the order of Event::Type.
constexpr std::array<std::string_view, 4> type_names{"EXISTING", "ADDED", "MODIFIED", "DELETED"};

Heading heading_from(const Value& root) {
  document::expect_format(root, heading_kind);
  const auto started = text::parse_time(root["startedAt"].text());
  if (!started) document::refuse(root, "startedAt is not a time");
  Heading heading{.started = *started,
                  .server = document::expect_string(root["server"]),
                  .argo_namespace = document::expect_string(root["argocdNamespace"]),
                  .gaps = document::expect_strings(root["gaps"]),
                  .argocd_version = model::version_from(root["argocdVersion"])};
  for (const auto& object : document::expect_list(root["argocd"]))
    heading.argo_objects.push_back(std::make_shared<model::Object>(object));
  return heading;
}

/// Whether a Secret's annotation affects how Argo CD handles updates. Any other may hold a copy of the
/// Secret, and so is masked.
bool decides_updates(std::string_view annotation) {
  return annotation.starts_with(model::keys::argo_prefix) ||
         annotation.starts_with("kubernetes.io/service-account.");
}

using MaskFor = std::function<std::string(const std::string& field, const Value& value)>;

void mask_secret(Value& secret, const MaskFor& mask_for) {
  const auto mask = [&](Value& parent, std::string_view section) {
    auto* entries = parent.find(section);
    if (!entries) return;
    for (auto& entry : entries->edit_members()) {
      if (section == "annotations" && decides_updates(entry.key)) continue;
      entry.value = mask_for(fmt::format("{}/{}", section, entry.key), entry.value);
    }
  };
  mask(secret.edit("metadata"), "annotations");
  mask(secret, "data");
  mask(secret, "stringData");
}

/// Numbers the masks: otherwise an old and a new credential look the same, which hides an update. `masked`
/// and `original` have the same shape.
void number_masks(Value& masked, const Value& original, const std::string& field, const MaskFor& mask_for) {
  if (masked == original) return;
  if (masked.is_string()) masked = text::replace_all(masked.text(), redact::mask, mask_for(field, original));
  for (std::size_t at = 0; at < original.items().size(); ++at)
    number_masks(masked.edit_items()[at], original.item(at), fmt::format("{}/{}", field, at), mask_for);
  for (std::size_t at = 0; at < original.members().size(); ++at) {
    const auto& member = original.members()[at];
    number_masks(masked.edit_members()[at].value, member.value, field + "/" + member.key, mask_for);
  }
}

}  // namespace

std::string to_line(const Heading& heading) {
  auto objects = Value::list();
  for (const auto& object : heading.argo_objects) objects.append(object->root());
  return to_json(Value::map(
             {{"apiVersion", document::format_version},
              {"kind", heading_kind},
              {"startedAt", text::format_time(heading.started)},
              {"server", heading.server},
              {"argocdNamespace", heading.argo_namespace},
              {"argocdVersion", heading.argocd_version ? to_value(*heading.argocd_version) : Value()},
              {"gaps", Value::list_of(heading.gaps)},
              {"argocd", std::move(objects)}})) +
         "\n";
}

std::string to_line(const Event& event) {
  return fmt::format(
      "{{\"type\":\"{}\",{}\"object\":{}}}\n", type_names.at(static_cast<std::size_t>(event.type)),
      event.at ? fmt::format("\"ms\":{},", event.at->count()) : "", to_json(event.object->root()));
}

RecordingReader::RecordingReader(std::istream& in) : in_(in), ahead_(next_value()) {
  if (!ahead_ || !(*ahead_)["apiVersion"].text().starts_with(model::keys::own_prefix)) return;
  try {
    heading_ = heading_from(*ahead_);
  } catch (const ReadError& error) {
    refuse(error.what());
  }
  ahead_.reset();
}

void RecordingReader::refuse(const std::string& message) const {
  throw ReadError({value_line_, 1}, message);
}

std::optional<Value> RecordingReader::next_value() {
  // A value is one line, or is indented and ends with a brace at the margin.
  std::string gathered;
  std::string_view whole;
  while (whole.empty() && std::getline(in_, line_)) {
    if (++lines_read_ == 1) line_ = text::decode(line_);
    const auto line = text::trim(line_);
    if (gathered.empty()) {
      value_line_ = lines_read_;
      if (line == "{") {
        gathered = "{\n";
      } else {
        whole = line;
      }
    } else {
      gathered.append(line).push_back('\n');
      if (line_.starts_with('}')) whole = gathered;
    }
  }
  if (in_.bad()) refuse("it cannot be read");
  if (whole.empty()) whole = gathered;
  if (whole.empty()) return std::nullopt;
  try {
    return document::read_json(whole);
  } catch (const ReadError& error) {
    const auto [line, column] = error.position();
    throw ReadError({value_line_ + std::max(line, 1U) - 1, column}, error.what(), error.cause());
  }
}

std::optional<Event> RecordingReader::next() {
  while (auto value = ahead_ ? std::exchange(ahead_, std::nullopt) : next_value()) {
    const auto name = (*value)["type"].text();
    if (name == "BOOKMARK" || name == "ERROR") continue;
    const auto* const known = std::ranges::find(type_names, name);
    auto* object = value->find("object");
    if (known == type_names.end() || !object)
      refuse("this is no watch event; kubectl get --watch writes them with --output-watch-events -o json");
    if (!model::is_object(*object) || (*object)["metadata"]["name"].text().empty())
      refuse("the event's object lacks its apiVersion, kind or name");
    Event event{static_cast<Event::Type>(known - type_names.begin()),
                std::make_shared<model::Object>(std::move(*object))};
    if (const auto* at = value->find("ms")) {
      const auto count = at->integer().value_or(-1);
      if (count < 0) refuse("ms is not a number of milliseconds");
      event.at = std::chrono::milliseconds(count);
    }
    return event;
  }
  return std::nullopt;
}

Value Censor::censored(Value object) {
  // Only Argo CD's own entries matter: they tell what git manages.
  if (auto* entries = object.edit("metadata").find("managedFields")) {
    std::erase_if(entries->edit_items(),
                  [](const Value& entry) { return entry["manager"].text() != argo_field_manager; });
  }
  const model::ObjectKey key = model::Object::borrowing(object).key();
  auto earlier = seen_.extract(key);
  Fields now;
  const auto mask_for = [&](const std::string& field, const Value& value) {
    auto& seen = now[field] = earlier ? earlier.mapped()[field] : Seen{};
    const auto hash = std::hash<std::string>()(to_json(value));
    if (std::exchange(seen.hash, hash) != hash) ++seen.changes;
    return fmt::format("{}-{}", redact::mask, seen.changes);
  };
  if (key.kind == "Secret" && key.group.empty()) {
    mask_secret(object, mask_for);
  } else {
    auto masked = redact::Redactor().value(object);
    number_masks(masked, object, {}, mask_for);
    object = std::move(masked);
  }
  if (!now.empty()) seen_[key] = std::move(now);
  return object;
}

void Censor::forget(const model::ObjectKey& key) {
  seen_.erase(key);
}

}  // namespace appset::churn
