#include "kube/resource.hpp"

#include <fmt/format.h>

#include "http/url.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::kube {

std::string_view Resource::group() const {
  const auto slash = api_version.find('/');
  return std::string_view(api_version).substr(0, slash == std::string::npos ? 0 : slash);
}

std::string Resource::full_name() const {
  return group().empty() ? plural : fmt::format("{}.{}", plural, group());
}

std::string Resource::path(std::string_view ns, std::string_view name) const {
  auto path = api_path(api_version);
  if (namespaced && !ns.empty()) path += "/namespaces/" + http::escape(ns);
  path += "/" + http::escape(plural);
  if (!name.empty()) path += "/" + http::escape(name);
  return path;
}

std::string api_path(std::string_view api_version) {
  const auto parts = text::split(api_version, '/');
  if (parts.size() == 1) return "/api/" + http::escape(api_version);
  return fmt::format("/apis/{}/{}", http::escape(parts.front()), http::escape(parts.back()));
}

std::string Query::describe() const {
  auto words = text::printable(resource.full_name());
  if (!field_selector.empty()) words += fmt::format(" ({})", field_selector);
  if (!resource.namespaced) return words;
  return words + (ns.empty() ? " in all namespaces" : " in namespace " + text::quote(ns));
}

}  // namespace appset::kube
