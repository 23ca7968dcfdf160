#include "packages/web.hpp"

#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "http/proxy.hpp"
#include "packages/error.hpp"
#include "text/base64.hpp"
#include "text/slash_path.hpp"
#include "text/strings.hpp"

namespace appset::packages {
namespace {

using namespace std::chrono_literals;

// docs/reference/fetching.md states these for users.
constexpr auto header_timeout = 30s;
constexpr auto timeout = 5min;
constexpr int most_redirects = 10;
constexpr int most_retries = 3;

std::string_view path_of(const http::Url& url) {
  return std::string_view(url.target).substr(0, url.target.find('?'));
}

}  // namespace

std::string basic_authorization(std::string_view user, std::string_view password) {
  return "Basic " + text::base64_encode(fmt::format("{}:{}", user, password));
}

http::Url web_url(std::string_view text) {
  auto url = http::parse_url(text);
  if (!url || !text::is_one_of(url->scheme, {"http", "https"})) throw Error("that is no http or https URL");
  return *std::move(url);
}

http::Url resolve(const http::Url& base, std::string_view link) {
  if (link.starts_with("//")) return web_url(fmt::format("{}:{}", base.scheme, link));
  const auto path = link.substr(0, link.find_first_of("?#"));
  if (text::contains(path, "://")) return web_url(link);
  if (link.starts_with('/')) return web_url(base.origin() + std::string(link));
  const auto page = path_of(base);
  const auto joined = fmt::format("/{}{}", path.empty() ? page : page.substr(0, page.rfind('/') + 1), path);
  return web_url(base.origin() + text::clean_path(joined) + std::string(link.substr(path.size())));
}

std::string shown(const http::Url& url) {
  return url.origin() + std::string(path_of(url));
}

std::string& Downloaded::body() {
  // The body is not shown: a server may repeat the request in it, credentials and all.
  if (!response.ok()) throw Error(fmt::format("{} answered {}", shown(url), response.status));
  return response.body;
}

Downloaded Web::get(const Download& download) {
  auto url = download.url;
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    auto response = send(url, download);
    const auto location = response.header("location");
    if (response.status / 100 != 3 || location.empty()) return {std::move(url), std::move(response)};
    auto next = resolve(url, location);
    if (url.scheme == "https" && next.scheme != "https")
      throw Error(shown(url) + " redirects to a URL that is not encrypted");
    url = std::move(next);
  }
  throw Error(shown(download.url) + " redirects too often");
}

Web::Server& Web::server_for(const http::Url& url, const http::Tls& tls) {
  const std::scoped_lock lock(mutex_);
  for (const auto& server : servers_) {
    if (server->origin != url.origin() || server->tls != tls) continue;
    // Each of a hundred charts would otherwise wait for a dead server.
    if (!server->has_answered && !server->failure.empty()) throw Error(server->failure);
    return *server;
  }
  auto client = std::make_unique<http::Client>(url, tls, http::proxy_for(url, environment_));
  return *servers_.emplace_back(std::make_unique<Server>(Server{url.origin(), tls, std::move(client)}));
}

http::Response Web::send(const http::Url& url, const Download& download) {
  const auto access = url.origin() == download.access.origin ? download.access : Access{};
  http::Request request{
      .target = url.target.starts_with('/') ? url.target : "/" + url.target,
      .headers = {{"Accept", download.accept}, {"User-Agent", "kubectl-appset"}},
      .timeout = timeout,
      .header_timeout = header_timeout,
      .size_limit = download.size_limit,
      // Some servers call an archive's own compression an encoding, which spoils its digest.
      .accept_gzip = path_of(url).ends_with(".yaml"),
      .retries = most_retries};
  if (!access.authorization.empty()) request.headers.emplace_back("Authorization", access.authorization);
  auto& server = server_for(url, access.tls);
  try {
    auto response = server.client->send(request);
    const std::scoped_lock lock(mutex_);
    server.has_answered = true;
    return response;
  } catch (const http::Error& error) {
    const std::scoped_lock lock(mutex_);
    server.failure = error.what();
    throw;
  }
}

}  // namespace appset::packages
