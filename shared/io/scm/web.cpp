#include "scm/web.hpp"

#include <algorithm>
#include <iterator>
#include <thread>

#include <fmt/format.h>
#include <re2/re2.h>

#include "document/path.hpp"
#include "document/read.hpp"
#include "document/write.hpp"
#include "http/proxy.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::scm {
namespace {

using namespace std::chrono_literals;
using document::Value;

// docs/reference/fetching.md states these for users.
constexpr auto usual_timeout = 30s;
constexpr auto longest_pause = 60s;
constexpr int most_repeats = 4;
constexpr int most_retries = 5;
constexpr int most_pages = 1000;
constexpr std::size_t largest_answer = std::size_t{64} << 20;

std::string address_of(const Endpoint& endpoint, const std::string& path) {
  return endpoint.base.origin() + endpoint.base.base_path() + path.substr(0, path.find('?'));
}

// The body is not shown: a server may repeat the request in it, token and all.
[[noreturn]] void fail_with(int status, const Endpoint& endpoint, const std::string& path) {
  const bool turned_away = status == 401 || status == 403 || status == 404;
  throw FetchError(fmt::format("{} answered {}{}", address_of(endpoint, path), status,
                               turned_away ? "; " + endpoint.advice : ""));
}

Value json_in(const http::Response& response, const Endpoint& endpoint, const std::string& path) {
  if (!response.ok()) fail_with(response.status, endpoint, path);
  try {
    return document::read_json(response.body);
  } catch (const document::ReadError&) {
    throw FetchError(fmt::format("{} did not answer in JSON", address_of(endpoint, path)));
  }
}

/// Only the page's number is taken from a link, which could lead anywhere. Zero after the last page.
std::int64_t next_page(const http::Response& response) {
  if (const auto next = text::parse_decimal(response.header("x-next-page"))) return *next;
  static const RE2 next_link(R"(<([^>]*)>\s*;\s*rel="?next)");
  static const RE2 page_number(R"([?&]page=(\d+))");
  std::string link;
  std::int64_t page = 0;
  if (RE2::PartialMatch(std::string(response.header("link")), next_link, &link) &&
      !RE2::PartialMatch(link, page_number, &page)) {
    throw FetchError("the link to the next page has no page number");
  }
  return page;
}

/// Where a renamed repository went, if that is on the same server.
std::optional<std::string> moved_to(const http::Response& response, const http::Url& from) {
  if (response.status / 100 != 3) return std::nullopt;
  const std::string location(response.header("location"));
  const auto url = http::parse_url(location.starts_with('/') ? from.origin() + location : location);
  return url && url->origin() == from.origin() ? std::optional(url->target) : std::nullopt;
}

}  // namespace

void sleep_for(std::chrono::seconds length) {
  std::this_thread::sleep_for(length);
}

std::string Web::variable(const std::string& name) const {
  return std::string(text::trim(outside_.environment(name)));
}

std::optional<Value> Web::find(const Endpoint& endpoint, const std::string& path) {
  const auto& response = ask(endpoint, {.target = path, .timeout = usual_timeout});
  return response.status == 404 ? std::nullopt : std::optional(json_in(response, endpoint, path));
}

std::vector<Value> Web::list(const Endpoint& endpoint, const std::string& path) {
  auto items = find_list(endpoint, path);
  if (!items) fail_with(404, endpoint, path);
  return *std::move(items);
}

std::optional<std::vector<Value>> Web::find_list(const Endpoint& endpoint, const std::string& path) {
  std::vector<Value> items;
  for (std::int64_t page = 1; page != 0;) {
    const auto target = http::with_query(path, {{"per_page", "100"}, {"page", std::to_string(page)}});
    const auto& response = ask(endpoint, {.target = target, .timeout = usual_timeout});
    if (response.status == 404) return std::nullopt;
    auto answer = json_in(response, endpoint, path);
    if (!answer.is_list())
      throw FetchError(fmt::format("{} did not answer with a list", address_of(endpoint, path)));
    std::ranges::move(answer.edit_items(), std::back_inserter(items));
    const auto next = next_page(response);
    if (next != 0 && (next != page + 1 || next > most_pages)) {
      throw FetchError(fmt::format("the pages of {} are out of order, or more than {}",
                                   address_of(endpoint, path), most_pages));
    }
    page = next;
  }
  return items;
}

Value Web::post(const Endpoint& endpoint, const std::string& path, const Value& body,
                std::chrono::seconds timeout) {
  return json_in(ask(endpoint, {.method = "POST",
                                .target = path,
                                .headers = {{"Content-Type", "application/json"}},
                                .body = to_json(body),
                                .timeout = timeout > 0s ? timeout : usual_timeout}),
                 endpoint, path);
}

const http::Response& Web::ask(const Endpoint& endpoint, http::Request request) {
  // Names come from a manifest, and must not steer our token to another part of the API.
  const auto address = address_of(endpoint, request.target);
  if (text::is_one_of("..", text::split(address, '/'))) throw FetchError("a name in the generator is \"..\"");
  request.target.insert(0, endpoint.base.base_path());
  const auto question =
      fmt::format("{}{} {} {}", endpoint.base.origin(), request.target, endpoint.token, request.body);
  if (const auto known = answers_.find(question); known != answers_.end()) return known->second;

  request.size_limit = largest_answer;
  request.retries = most_retries;
  request.headers.emplace_back("Accept", "application/json");
  request.headers.emplace_back("User-Agent", "kubectl-appset");
  if (!endpoint.token.empty()) request.headers.emplace_back("Authorization", "Bearer " + endpoint.token);
  return answers_.emplace(question, send(endpoint, std::move(request))).first->second;
}

http::Response Web::send(const Endpoint& endpoint, http::Request request) {
  const auto& url = endpoint.base;
  auto& server = servers_[url.origin()];
  try {
    if (!server.client) {
      server.client =
          std::make_unique<http::Client>(url, http::Tls{}, http::proxy_for(url, outside_.environment));
    }
    for (int repeats = 0; server.given_up.empty(); ++repeats) {
      auto response = server.client->send(request);
      const auto pause = demanded_pause(response);
      const auto moved = moved_to(response, url);
      if (pause && (*pause > longest_pause || repeats >= most_repeats)) {
        server.given_up = fmt::format("the rate limit of {} is spent until {}", url.origin(),
                                      text::format_time(outside_.now() + *pause));
      } else if (pause) {
        outside_.sleep(*pause);
      } else if (response.status >= 500 && endpoint.retries_server_errors && repeats < most_retries) {
        outside_.sleep(1s * (repeats + 1));
      } else if (moved && repeats < most_repeats) {
        request.target = *moved;
      } else {
        return response;
      }
    }
  } catch (const http::Error& error) {
    // A matrix would otherwise wait for a dead server once for each of its rows.
    server.given_up = error.what();
  }
  throw FetchError(server.given_up);
}

std::optional<std::chrono::seconds> Web::demanded_pause(const http::Response& response) const {
  if (response.status != 403 && response.status != 429) return std::nullopt;
  const auto bounded = [](std::int64_t seconds) {
    return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 1, 86400));
  };
  if (const auto seconds = text::parse_decimal(response.header("retry-after"))) return bounded(*seconds);
  // GitHub's names, then GitLab's.
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    const auto reset = text::parse_decimal(response.header(prefix + "reset"));
    if (reset > 0 && response.header(prefix + "remaining") == "0") {
      return bounded(*reset - outside_.now().time_since_epoch().count());
    }
  }
  const bool limited = response.status == 429 || text::contains(response.body, "secondary rate limit");
  return limited ? std::optional(longest_pause) : std::nullopt;
}

const Value& required(const Value& answer, std::initializer_list<std::string_view> keys) {
  const document::Path path(keys);
  const auto* value = document::find(answer, path);
  if (!value || !(value->is_string() || value->is_number())) {
    throw FetchError(fmt::format("the provider's answer has no {}", path.dotted()));
  }
  return *value;
}

}  // namespace appset::scm
