#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"
#include "http/client.hpp"
#include "kube/config.hpp"
#include "kube/credentials.hpp"
#include "kube/reply.hpp"
#include "kube/resource.hpp"
#include "text/time.hpp"

namespace appset::kube {

struct Page {
  std::vector<document::Value> items;  ///< Each with its `apiVersion` and `kind`.
  std::string continuation;            ///< Empty on the last page.
  std::string resource_version;
};

struct WatchEvent {
  enum class Type { put, deleted, bookmark };

  Type type;
  document::Value object;
};

struct WriteOptions {
  bool dry_run = false;
  std::stop_token stop;
  /// Receives each admission warning, even if the write then fails.
  std::function<void(std::string_view)> on_warning;
};

/// Blocking calls to one API server; threads may share a client. A call throws Error, or ConfigError if it
/// cannot get its credentials. As with kubectl, an answer that asks us to come back later is retried.
class Client {
 public:
  /// Contacts nothing yet.
  explicit Client(Config config) : config_(std::move(config)) {}

  const Config& config() const { return config_; }

  /// Nothing if there is no such object.
  std::optional<document::Value> get(const Resource& resource, std::string_view ns, std::string_view name,
                                     std::stop_token stop = {});
  /// One consistent listing, page by page. `keep` may change an item, or return false to leave it out.
  std::vector<document::Value> list(const Query& query,
                                    const std::function<bool(document::Value&)>& keep = {});
  Page list_page(const Query& query, const std::string& continuation, int size, std::stop_token stop = {});
  /// Reports the changes since a version, and returns when the server ends the watch after `length`.
  void watch(const Query& query, const std::string& resource_version, std::chrono::seconds length,
             const std::function<void(WatchEvent)>& on_event, std::stop_token stop = {});

  document::Value create(const Resource& resource, std::string_view ns, const document::Value& object,
                         const WriteOptions& options = {});
  /// Fails with a conflict unless the object's `resourceVersion` is still the current one.
  document::Value update(const Resource& resource, std::string_view ns, const document::Value& object,
                         const WriteOptions& options = {});
  /// A list is a JSON patch (RFC 6902), and a map is a merge patch (RFC 7386).
  document::Value patch(const Resource& resource, std::string_view ns, std::string_view name,
                        const document::Value& patch, const WriteOptions& options = {});
  /// `delete_options` is a DeleteOptions, such as {"propagationPolicy": "Orphan"}.
  void remove(const Resource& resource, std::string_view ns, std::string_view name,
              document::Value delete_options = document::Value::map(), const WriteOptions& options = {});

  /// Any other JSON, such as /version.
  document::Value get_path(const std::string& path, const document::FieldMask& fields = {},
                           std::stop_token stop = {});
  /// What the server's clock shows, if it says.
  std::optional<text::Time> server_time(std::stop_token stop = {});

 private:
  struct Session {
    Credentials credentials;
    std::shared_ptr<http::Client> transport;
  };

  /// `refused` is a session whose credentials the server did not take.
  std::shared_ptr<const Session> session(const Session* refused = nullptr);
  http::Response send_once(const Session& session, http::Request request) const;
  http::Response send(const http::Request& request, std::string_view resource,
                      const WriteOptions& options = {});
  document::Value call(const http::Request& request, std::string_view resource,
                       const WriteOptions& options = {});

  Config config_;
  std::mutex mutex_;
  std::shared_ptr<const Session> session_;
};

using http::pause;

}  // namespace appset::kube
