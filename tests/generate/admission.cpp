#include "tests/generate/admission.hpp"

#include <string>
#include <vector>

#include "document/read.hpp"
#include "model/object.hpp"
#include "text/base64.hpp"
#include "text/strings.hpp"

namespace appset::generate {
namespace {

using document::Value;

std::string key_of(std::string_view token) {
  return text::replace_all(text::replace_all(token, "~1", "/"), "~0", "~");
}

bool add(Value& root, std::string_view pointer, const Value& value) {
  if (!pointer.starts_with('/')) return false;
  auto tokens = text::split(pointer.substr(1), '/');
  const auto key = key_of(tokens.back());
  tokens.pop_back();
  auto* parent = &root;
  for (const auto token : tokens) {
    parent = parent->find(key_of(token));
    if (!parent) return false;
  }
  if (!parent->is_map() || !(*parent)[key].is_null()) return false;
  parent->set(key, value);
  return true;
}

}  // namespace

Value review_of(const Value& before, const Value& after) {
  const auto ns = (after.is_null() ? before : after)["metadata"]["namespace"].text();
  const auto* not_a_create = after.is_null() ? "DELETE" : "UPDATE";
  return Value::map({{"apiVersion", "admission.k8s.io/v1"},
                     {"kind", "AdmissionReview"},
                     {"request", Value::map({{"uid", "1"},
                                             {"operation", before.is_null() ? "CREATE" : not_a_create},
                                             {"namespace", ns.empty() ? model::default_namespace : ns},
                                             {"userInfo", Value::map({{"username", "author"}})},
                                             {"object", after},
                                             {"oldObject", before}})}});
}

std::optional<Value> patched(Value object, const Value& response) {
  if (!response.find("patch")) return object;
  const auto patch = text::base64_decode(response["patch"].text());
  if (!patch || response["patchType"] != "JSONPatch") return std::nullopt;
  const auto operations = document::read_json(*patch);
  if (operations.items().empty()) return std::nullopt;
  for (const auto& operation : operations.items()) {
    if (operation["op"] != "add" || !add(object, operation["path"].text(), operation["value"]))
      return std::nullopt;
  }
  return object;
}

}  // namespace appset::generate
