#include "kube/client.hpp"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

#include "document/write.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::kube {
namespace {

using namespace std::chrono_literals;
using document::Value;

constexpr int page_size = 500;
constexpr int most_retries = 10;
constexpr int most_list_restarts = 3;
// How late the start and the end of a watch may come before the server counts as gone.
constexpr auto watch_patience = 10s;

void add_impersonation(http::Headers& headers, const Impersonation& as) {
  if (!as.user.empty()) headers.emplace_back("Impersonate-User", as.user);
  if (!as.uid.empty()) headers.emplace_back("Impersonate-Uid", as.uid);
  for (const auto& group : as.groups) headers.emplace_back("Impersonate-Group", group);
  for (const auto& [key, values] : as.extra) {
    for (const auto& value : values) headers.emplace_back("Impersonate-Extra-" + http::escape(key), value);
  }
}

std::optional<std::chrono::seconds> retry_after(const http::Response& response) {
  const auto seconds = text::parse_decimal(response.header("retry-after"));
  if (!seconds || (response.status != 429 && response.status < 500)) return std::nullopt;
  return std::chrono::seconds(std::clamp<std::int64_t>(*seconds, 0, 60));
}

std::string collection_target(const Query& query, http::Parameters parameters) {
  parameters.emplace_back("labelSelector", query.label_selector);
  parameters.emplace_back("fieldSelector", query.field_selector);
  return http::with_query(query.resource.path(query.ns), parameters);
}

// Without a name the path would be the whole collection's.
std::string object_path(const Resource& resource, std::string_view ns, std::string_view name) {
  if (name.empty()) throw Error(Error::Cause::rejected, fmt::format("the {} has no name", resource.kind));
  return resource.path(ns, name);
}

http::Request writing(std::string method, std::string path, std::string content_type, const Value& body,
                      const WriteOptions& options) {
  return {.method = std::move(method),
          .target = http::with_query(std::move(path), {{"dryRun", options.dry_run ? "All" : ""}}),
          .headers = {{"Content-Type", std::move(content_type)}},
          .body = to_json(body),
          .stop = options.stop};
}

// The header reads: 299 - "text"
std::string warning_in(const std::string& header) {
  std::string code;
  std::string agent;
  std::string warning;
  std::istringstream(header) >> code >> agent >> std::quoted(warning);
  return warning;
}

document::FieldMask field_mask_for_list(const Query& query) {
  document::FieldMask field_mask;
  if (!query.fields) return field_mask;
  field_mask.add("metadata");
  field_mask.add("items") = *query.fields;
  return field_mask;
}

document::FieldMask field_mask_for_event(const Query& query) {
  document::FieldMask field_mask;
  if (!query.fields) return field_mask;
  field_mask.add("type");
  field_mask.add("object") = *query.fields;
  // An error's object is a Status.
  for (const auto* field : {"object.code", "object.message", "object.details"}) field_mask.add(field);
  return field_mask;
}

// Built-in kinds leave these out of a list's items.
void name_kind(Value& item, const Resource& resource) {
  if (item.find("kind")) return;
  auto& members = item.edit_members();
  members.insert(members.begin(), {{"apiVersion", resource.api_version}, {"kind", resource.kind}});
}

}  // namespace

std::optional<Value> Client::get(const Resource& resource, std::string_view ns, std::string_view name,
                                 std::stop_token stop) {
  try {
    return call({.target = object_path(resource, ns, name), .stop = std::move(stop)}, resource.full_name());
  } catch (const Error& error) {
    if (error.cause() == Error::Cause::no_object) return std::nullopt;
    throw;
  }
}

std::vector<Value> Client::list(const Query& query, const std::function<bool(Value&)>& keep) {
  for (int restarts = 0;; ++restarts) {
    try {
      std::vector<Value> items;
      Page page;
      do {
        page = list_page(query, page.continuation, page_size);
        for (auto& item : page.items) {
          if (!keep || keep(item)) items.push_back(std::move(item));
        }
      } while (!page.continuation.empty());
      return items;
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::expired || restarts == most_list_restarts) throw;
    }
  }
}

Page Client::list_page(const Query& query, const std::string& continuation, int size, std::stop_token stop) {
  const auto response =
      send({.target = collection_target(query, {{"limit", std::to_string(size)}, {"continue", continuation}}),
            .stop = std::move(stop)},
           query.resource.full_name());
  auto list = read_reply(response.body, field_mask_for_list(query));
  // Some other server's "200 OK" must not pass for an empty list.
  if (!list.find("items") || !list["metadata"].is_map()) {
    throw Error(Error::Cause::unavailable, fmt::format("the answer for {} is not a list", query.describe()));
  }
  Page page{std::move(list.edit("items").edit_items()), std::string(list["metadata"]["continue"].text()),
            std::string(list["metadata"]["resourceVersion"].text())};
  for (auto& item : page.items) name_kind(item, query.resource);
  return page;
}

void Client::watch(const Query& query, const std::string& resource_version, std::chrono::seconds length,
                   const std::function<void(WatchEvent)>& on_event, std::stop_token stop) {
  const auto resource = query.resource.full_name();
  const auto field_mask = field_mask_for_event(query);
  const auto on_line = [&](std::string_view line) {
    using enum WatchEvent::Type;
    if (text::trim(line).empty()) return true;
    auto event = read_reply(line, field_mask);
    auto object = std::move(event.edit("object"));
    const auto type = event["type"].text();
    if (!text::is_one_of(type, {"ADDED", "MODIFIED", "DELETED", "BOOKMARK"})) {
      const auto status = object["code"].integer().value_or(500);
      throw error_from(static_cast<int>(status), to_json(object), resource, config_);
    }
    on_event({type == "BOOKMARK" ? bookmark : type == "DELETED" ? deleted : put, std::move(object)});
    return true;
  };
  send({.target = collection_target(query, {{"watch", "true"},
                                            {"allowWatchBookmarks", "true"},
                                            {"resourceVersion", resource_version},
                                            {"timeoutSeconds", std::to_string(length.count())}}),
        .timeout = length + watch_patience,
        .header_timeout = watch_patience,
        .stop = std::move(stop),
        .on_line = on_line},
       resource);
}

Value Client::create(const Resource& resource, std::string_view ns, const Value& object,
                     const WriteOptions& options) {
  return call(writing("POST", resource.path(ns), "application/json", object, options), resource.full_name(),
              options);
}

Value Client::update(const Resource& resource, std::string_view ns, const Value& object,
                     const WriteOptions& options) {
  auto path = object_path(resource, ns, object["metadata"]["name"].text());
  return call(writing("PUT", std::move(path), "application/json", object, options), resource.full_name(),
              options);
}

Value Client::patch(const Resource& resource, std::string_view ns, std::string_view name, const Value& patch,
                    const WriteOptions& options) {
  const auto* type = patch.is_list() ? "application/json-patch+json" : "application/merge-patch+json";
  return call(writing("PATCH", object_path(resource, ns, name), type, patch, options), resource.full_name(),
              options);
}

void Client::remove(const Resource& resource, std::string_view ns, std::string_view name,
                    Value delete_options, const WriteOptions& options) {
  // With a body, the API server reads no option from the URL.
  if (options.dry_run) delete_options.set("dryRun", Value::list({"All"}));
  call(writing("DELETE", object_path(resource, ns, name), "application/json", delete_options, options),
       resource.full_name(), options);
}

Value Client::get_path(const std::string& path, const document::FieldMask& fields, std::stop_token stop) {
  return read_reply(send({.target = path, .stop = std::move(stop)}, path).body, fields);
}

std::optional<text::Time> Client::server_time(std::stop_token stop) {
  // An error response has a Date header too.
  const auto response = send_once(*session(), {.target = "/version", .stop = std::move(stop)});
  std::tm parts{};
  const std::string date(response.header("date"));
  if (!strptime(date.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &parts)) return std::nullopt;
  return text::Time(std::chrono::seconds(timegm(&parts)));
}

std::shared_ptr<const Client::Session> Client::session(const Session* refused) {
  const std::scoped_lock lock(mutex_);
  if (session_ && session_.get() != refused && text::now() < session_->credentials.renew_at) return session_;
  Session renewed{obtain_credentials(config_, text::now())};
  try {
    const bool same_tls = session_ && session_->credentials.tls == renewed.credentials.tls;
    renewed.transport =
        same_tls ? session_->transport
                 : std::make_shared<http::Client>(config_.server, renewed.credentials.tls, config_.proxy);
  } catch (const http::Error& error) {
    throw ConfigError(error.what());
  }
  session_ = std::make_shared<Session>(std::move(renewed));
  return session_;
}

http::Response Client::send_once(const Session& session, http::Request request) const {
  request.target.insert(0, config_.server.base_path());
  if (request.timeout == 0s) request.timeout = config_.request_timeout;
  request.retries = most_retries;
  request.accept_gzip = !config_.disable_compression;
  request.headers.emplace_back("Accept", "application/json");
  // The API server takes the part before the slash for the field manager.
  request.headers.emplace_back("User-Agent", "appset-guard/" APPSET_VERSION);
  if (const auto& authorization = session.credentials.authorization; !authorization.empty()) {
    request.headers.emplace_back("Authorization", authorization);
  }
  add_impersonation(request.headers, config_.impersonation);
  try {
    return session.transport->send(request);
  } catch (const http::Error& error) {
    throw Error(Error::Cause::unavailable, error.what());
  }
}

http::Response Client::send(const http::Request& request, std::string_view resource,
                            const WriteOptions& options) {
  const auto first = session();
  auto response = send_once(*first, request);
  if (response.status == 401) response = send_once(*session(first.get()), request);
  // A watch is not retried here: its owner must hear at once that it is falling behind.
  for (int retries = 0; retries < most_retries && !request.on_line; ++retries) {
    const auto delay = retry_after(response);
    if (!delay || !pause(*delay, request.stop)) break;
    response = send_once(*session(), request);
  }
  for (const auto& [name, value] : response.headers) {
    if (options.on_warning && name == "warning") options.on_warning(warning_in(value));
  }
  if (!response.ok()) throw error_from(response.status, response.body, resource, config_);
  return response;
}

Value Client::call(const http::Request& request, std::string_view resource, const WriteOptions& options) {
  return read_reply(send(request, resource, options).body);
}

}  // namespace appset::kube
