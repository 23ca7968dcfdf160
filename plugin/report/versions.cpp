#include "plugin/report/versions.hpp"

#include <utility>

#include <fmt/format.h>

#include "model/version_records.hpp"
#include "text/unicode.hpp"

namespace appset::plugin {

std::string describe(const model::VersionRange& version, std::string_view argo_namespace) {
  const auto why = version.is_assumed() ? "assumed since nothing tells" : "from " + version.source;
  return text::printable(fmt::format("{} in namespace {}, {}", version.text(), argo_namespace, why));
}

document::Value versions_as_json(const model::VersionsByNamespace& versions) {
  auto list = document::Value::list();
  for (const auto& [ns, version] : versions) {
    auto item = to_value(version);
    item.set("namespace", ns);
    list.append(std::move(item));
  }
  return list;
}

}  // namespace appset::plugin
