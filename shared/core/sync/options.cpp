#include "sync/options.hpp"

#include <algorithm>
#include <vector>

#include "model/differences.hpp"
#include "text/strings.hpp"

namespace appset::sync {
namespace {

using Options = std::vector<std::string_view>;

Options of_application(const model::Object& application) {
  Options options;
  for (const auto& option : application.spec()["syncPolicy"]["syncOptions"].items())
    options.push_back(option.text());
  return options;
}

Options of_resource(const model::Object& resource) {
  return text::split_items(resource.annotations()["argocd.argoproj.io/sync-options"].text(), ',');
}

std::optional<std::string_view> value_in(const Options& options, std::string_view name) {
  for (const auto option : options) {
    if (option.starts_with(name) && option.substr(name.size()).starts_with('='))
      return option.substr(name.size() + 1);
  }
  return std::nullopt;
}

}  // namespace

bool application_has_option(const model::Object& application, std::string_view option) {
  return text::is_one_of(option, of_application(application));
}

bool resource_has_option(const model::Object& resource, std::string_view option) {
  return text::is_one_of(option, of_resource(resource));
}

std::optional<std::string_view> option_value(const model::Object& application, const model::Object& resource,
                                             std::string_view name, const model::VersionRange& version) {
  auto value = value_in(of_resource(resource), name);
  if (!value && surely_has(version, model::since::reads_prune_options_of_applications))
    value = value_in(of_application(application), name);
  return value == "confirm" && !surely_has(version, model::since::waits_for_confirmation) ? std::nullopt
                                                                                          : value;
}

bool is_automated(const model::Object& application) {
  const auto& automated = application.spec()["syncPolicy"]["automated"];
  return automated.is_map() && automated["enabled"] != false;
}

bool prunes_automatically(const model::Object& application) {
  return is_automated(application) && application.spec()["syncPolicy"]["automated"]["prune"].is_true();
}

ApplyMethod apply_method(const model::Object& application, const model::Object& resource,
                         const model::Object* live) {
  const auto on_object = [&](std::string_view option) {
    return resource_has_option(resource, option) || (live && resource_has_option(*live, option));
  };
  ApplyMethod method;
  method.replaces = application_has_option(application, "Replace=true") || on_object("Replace=true");
  method.server_side = !method.replaces && !resource_has_option(resource, "ServerSideApply=false") &&
                       (application_has_option(application, "ServerSideApply=true") ||
                        resource_has_option(resource, "ServerSideApply=true"));
  // Force=true is not read among an Application's options, and a server-side apply cannot be forced.
  method.recreates = on_object("Force=true") && !method.server_side;
  return method;
}

}  // namespace appset::sync
