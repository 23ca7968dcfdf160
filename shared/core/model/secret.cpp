#include "model/secret.hpp"

#include <re2/re2.h>

#include "document/write.hpp"
#include "model/keys.hpp"
#include "model/url.hpp"
#include "text/base64.hpp"
#include "text/strings.hpp"

namespace appset::model {
namespace {

using document::Value;

std::optional<Value> json_map(std::string_view text) {
  try {
    auto value = document::read_json(text);
    return value.is_map() ? std::optional(std::move(value)) : std::nullopt;
  } catch (const document::ReadError&) {
    return std::nullopt;
  }
}

std::optional<std::string> harmless_form(std::string_view key, std::string entry) {
  if (key == "config") return entry.empty() ? "" : json_map(entry) ? "{}" : "not JSON";
  if (key == "url" || key == "server") return without_user(std::move(entry));
  const bool harmless =
      text::is_one_of(key, {"name", "project", "namespaces", "clusterResources", "shard", "type"});
  return harmless ? std::optional(std::move(entry)) : std::nullopt;
}

void drop_credentials(Value& secret, std::string_view section, bool is_argo_secret) {
  auto* entries = secret.find(section);
  if (!entries) return;
  const bool encoded = section == "data";
  Value::Map kept;
  for (const auto& member : is_argo_secret ? entries->members() : std::span<const document::Member>{}) {
    const auto entry = encoded ? text::base64_decode(member.value.text()) : std::string(member.value.text());
    const auto harmless = entry ? harmless_form(member.key, *entry) : std::nullopt;
    if (!harmless) continue;
    kept.push_back({member.key, encoded ? text::base64_encode(*harmless) : *harmless, member.key_span});
    kept.back().value.set_span(member.value.span());
  }
  entries->edit_members() = std::move(kept);
}

// Entries that were indented wrongly are credentials too, so only a Secret's own fields stay.
void drop_credentials(Value& secret) {
  const bool is_argo_secret = secret["metadata"]["labels"][keys::secret_type].is_string();
  std::erase_if(secret.edit_members(), [](const document::Member& field) {
    return !text::is_one_of(field.key,
                            {"apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData"});
  });
  drop_credentials(secret, "data", is_argo_secret);
  drop_credentials(secret, "stringData", is_argo_secret);
  const auto& applied = secret["metadata"]["annotations"][keys::last_applied];
  if (applied.is_null()) return;
  auto earlier = json_map(applied.text()).value_or(Value::map());
  drop_credentials(earlier);
  secret.edit("metadata").edit("annotations").set(keys::last_applied, document::to_json(earlier) + "\n");
}

}  // namespace

std::optional<std::string> secret_entry(const Value& secret, std::string_view key) {
  if (const auto& plain = secret["stringData"][key]; plain.is_string()) return std::string(plain.text());
  const auto& encoded = secret["data"][key];
  return encoded.is_string() ? text::base64_decode(encoded.text()) : std::nullopt;
}

bool is_placeholder(std::string_view entry) {
  static const RE2 placeholder(R"(<.+>|\$[{(]|^\$[A-Z]|\{\{|^ref\+|^ENC\[)");
  return RE2::PartialMatch(entry, placeholder);
}

Object without_credentials(const Object& secret) {
  auto root = secret.root();
  drop_credentials(root);
  const auto& source = secret.source();
  return {{std::move(root), {}},
          secret.ns(),
          source ? std::make_shared<document::Source>(source->name(), "") : nullptr};
}

}  // namespace appset::model
