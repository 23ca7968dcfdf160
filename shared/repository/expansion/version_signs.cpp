#include "repository/expansion/version_signs.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include <re2/re2.h>

#include "model/version_records.hpp"
#include "model/version_signs.hpp"
#include "repository/expansion/argo_objects.hpp"
#include "text/strings.hpp"

namespace appset::repository {
namespace {

using document::Value;
using model::Evidence;
using model::VersionRange;

std::optional<VersionRange> of_image(const Value& image, const std::string& file) {
  const auto name = image[image.find("newName") ? "newName" : "name"].text();
  const auto tag = image["newTag"].text();
  if (!model::is_argo_cd_image(name)) return std::nullopt;
  return model::parse_version(tag.substr(0, tag.find('@')), "the image in " + file);
}

/// Only what installs Argo CD counts, and not a dashboard or an example from its repository.
std::optional<VersionRange> of_remote_base(std::string_view url, const std::string& file) {
  static const RE2 installs(R"(argoproj/argo-cd(?:\.git)?/(?:.*/)?manifests\b)");
  static const RE2 tag(R"((?:/|[?&](?:ref|version)=)(v\d+\.\d+\.\d+(?:-rc\d+)?)(?:[/&]|$))");
  std::string found;
  if (!RE2::PartialMatch(url, installs) || !RE2::PartialMatch(url, tag, &found)) return std::nullopt;
  return model::parse_version(found, "the remote base in " + file);
}

/// A chart of the user's that wraps it may have the same name, and any appVersion.
std::optional<VersionRange> of_vendored_chart(const Value& chart, const std::string& file) {
  const auto is_it = [](const Value& each) { return each["name"] == "argo-cd"; };
  if (!is_it(chart) || std::ranges::any_of(chart["dependencies"].items(), is_it)) return std::nullopt;
  return model::parse_version(chart["appVersion"].text(), "the appVersion in " + file);
}

bool reads(const Reach& reach, const Reach::File& file) {
  return std::ranges::any_of(reach.files, [&](const Reach::File& each) {
    return each.path == file.path && each.repository->directory() == file.repository->directory();
  });
}

}  // namespace

std::vector<VersionSign> version_signs_in(const Reach::File& file) {
  const auto& [repository, path] = file;
  const auto content = text_of(*repository, path);
  if (!text::contains(content, "argo-cd") && !text::contains(content, "argoproj/argocd")) return {};
  const auto root = yaml_of(*repository, path);
  const auto name = repository->name_of(path);
  std::vector<VersionSign> signs;
  const auto add = [&](Evidence evidence, const std::optional<VersionRange>& version) {
    if (version) signs.push_back({version_record(evidence, *version), file});
  };
  for (const auto& image : root["images"].items()) add(Evidence::kustomized_image, of_image(image, name));
  for (const auto* list : {"resources", "bases", "components"}) {
    for (const auto& url : root[list].items()) add(Evidence::remote_base, of_remote_base(url.text(), name));
  }
  add(Evidence::vendored_chart, of_vendored_chart(root, name));
  return signs;
}

std::vector<VersionSign> own_signs(const Installation& installation, std::span<const VersionSign> signs) {
  std::vector<VersionSign> own;
  std::ranges::copy_if(signs, std::back_inserter(own), [&](const VersionSign& sign) {
    const auto has_it = [&](const auto& each) { return reads(each.reach, sign.file); };
    return !sign.file.repository || std::ranges::any_of(installation.entry_points, has_it) ||
           std::ranges::any_of(installation.applications, has_it);
  });
  return own;
}

}  // namespace appset::repository
