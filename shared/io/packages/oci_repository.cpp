#include "packages/oci_repository.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "document/read.hpp"
#include "manifests/digest.hpp"
#include "packages/credentials.hpp"
#include "packages/error.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::packages {
namespace {

using document::Value;

constexpr std::size_t largest_json = std::size_t{4} << 20;
constexpr int most_pages = 1000;
constexpr std::string_view chart_config = "application/vnd.cncf.helm.config.v1+json";
constexpr std::string_view chart_layer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

bool is_digest(std::string_view text) {
  static const RE2 digest("sha256:[0-9a-f]{64}");
  return RE2::FullMatch(std::string(text), digest);
}

std::string digest_of(std::string_view bytes) {
  return "sha256:" + manifests::sha256(bytes);
}

Value json_in(Downloaded& answer) {
  try {
    return document::read_json(answer.body());
  } catch (const document::ReadError&) {
    throw Error(shown(answer.url) + " did not answer in JSON");
  }
}

std::string parameter_of(std::string_view challenge, std::string_view name) {
  std::string value;
  RE2::PartialMatch(std::string(challenge), RE2(fmt::format(R"re((?i)\b{}="([^"]*)")re", name)), &value);
  return value;
}

bool holds_files(const Value& layer, bool is_chart) {
  const auto type = layer["mediaType"].text();
  // Helm before 3.7 wrote the second.
  if (is_chart) return type == chart_layer || type == "application/tar+gzip";
  return text::is_one_of(type, {"application/vnd.oci.image.layer.v1.tar",
                                "application/vnd.oci.image.layer.v1.tar+gzip", chart_layer});
}

}  // namespace

bool may_log_in_at(const http::Url& token_server, const http::Url& registry) {
  const auto is = [&](std::string_view registry_host, std::string_view token_host) {
    return registry.authority() == registry_host && token_server.authority() == token_host;
  };
  return token_server.scheme == "https" &&
         (token_server.origin() == registry.origin() || is("registry-1.docker.io", "auth.docker.io") ||
          is("registry.gitlab.com", "gitlab.com"));
}

OciRepository::OciRepository(Web& web, std::string_view name, http::Environment environment)
    : web_(web), environment_(std::move(environment)) {
  // A name comes from a manifest, and must not steer the user's login to another part of the API.
  static const RE2 valid(R"(([A-Za-z0-9.:\[\]-]+)/((?:[a-z0-9][a-z0-9._-]*/)*[a-z0-9][a-z0-9._-]*))");
  if (!RE2::FullMatch(std::string(text::without_trailing_slashes(name)), valid, &host_, &path_))
    throw Error("that is not the name of an OCI repository");
  registry_ = web_url("https://" + (host_ == "docker.io" ? "registry-1.docker.io" : host_));
}

http::Url OciRepository::url_of(std::string_view below) const {
  return web_url(fmt::format("{}/v2/{}/{}", registry_.origin(), path_, below));
}

void OciRepository::log_in(std::string_view challenge) {
  auto login = registry_authorization(host_, environment_);
  if (!text::ascii_lower(challenge).starts_with("bearer ")) {
    authorization_ = std::move(login);
    return;
  }
  auto realm = web_url(parameter_of(challenge, "realm"));
  realm.target = http::with_query(realm.target, {{"service", parameter_of(challenge, "service")},
                                                 {"scope", fmt::format("repository:{}:pull", path_)}});
  auto answer =
      web_.get({realm, {realm.origin(), may_log_in_at(realm, registry_) ? login : ""}, largest_json});
  if (answer.response.status == 401 || answer.response.status == 403) return;
  const auto granted = json_in(answer);
  const auto token = granted[granted["token"].text().empty() ? "access_token" : "token"].text();
  if (std::ranges::any_of(token, [](unsigned char byte) { return byte <= ' ' || byte > '~'; }))
    throw Error(shown(realm) + " gave an invalid token");
  authorization_ = "Bearer " + std::string(token);
}

Downloaded OciRepository::get(Download download) {
  download.access = {registry_.origin(), authorization_};
  auto answer = web_.get(download);
  // A server that the registry redirects to has no say in where the login goes.
  if (answer.response.status == 401 && answer.url.origin() == registry_.origin()) {
    log_in(answer.response.header("www-authenticate"));
    download.access.authorization = authorization_;
    answer = web_.get(download);
  }
  if (answer.response.status == 401 || answer.response.status == 403) {
    throw Error(fmt::format("{} answered {}; give its credentials to helm registry login", shown(answer.url),
                            answer.response.status));
  }
  return answer;
}

std::vector<std::string> OciRepository::versions() {
  static const RE2 next_link(R"(<([^>]*)>\s*;\s*rel="?next)");
  std::vector<std::string> versions;
  auto url = url_of("tags/list");
  for (int page = 0; page < most_pages; ++page) {
    auto answer = get({.url = url, .size_limit = largest_json});
    const auto list = json_in(answer);
    if (!list.find("tags")) throw Error(shown(url) + " did not answer with a list of tags");
    for (const auto& tag : list["tags"].items()) versions.push_back(text::replace_all(tag.text(), "_", "+"));
    std::string link;
    if (!RE2::PartialMatch(std::string(answer.response.header("link")), next_link, &link)) return versions;
    url = resolve(answer.url, link);
  }
  throw Error(fmt::format("its tags fill over {} pages", most_pages));
}

std::optional<OciRepository::Manifest> OciRepository::manifest(std::string_view reference) {
  static const RE2 valid_tag(R"(\w[\w.-]{0,127})");
  const auto tag = text::replace_all(reference, "+", "_");
  if (!is_digest(tag) && !RE2::FullMatch(tag, valid_tag)) return std::nullopt;
  auto answer = get({.url = url_of("manifests/" + tag),
                     .size_limit = largest_json,
                     .accept = "application/vnd.oci.image.manifest.v1+json"});
  if (answer.response.status == 404) return std::nullopt;
  const auto content = json_in(answer);
  Manifest manifest{.digest = digest_of(answer.body()),
                    .is_chart = content["config"]["mediaType"].text() == chart_config};
  if (is_digest(tag) && tag != manifest.digest) throw Error("its manifest does not have that digest");
  int layers = 0;
  for (const auto& layer : content["layers"].items()) {
    if (!holds_files(layer, manifest.is_chart)) continue;
    manifest.layer = layer["digest"].text();
    ++layers;
  }
  if (layers != 1 || !is_digest(manifest.layer))
    throw Error("it does not have exactly one layer of a type that Argo CD reads by default");
  return manifest;
}

Archive OciRepository::download(const Manifest& manifest) {
  auto answer = get({url_of("blobs/" + manifest.layer)});
  if (digest_of(answer.body()) != manifest.layer)
    throw Error("its layer does not have the digest in its manifest");
  auto archive = read_archive(answer.body());
  if (manifest.is_chart) return without_top_folder(std::move(archive));
  return archive;
}

}  // namespace appset::packages
