#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

// All that passes between the transport and the routes.
namespace appset::webhook {

/// What one call of a handler may spend.
struct Room {
  std::size_t bytes = SIZE_MAX;
  /// The most that a deferral can get.
  std::size_t most_bytes = SIZE_MAX;
  /// Other connections wait for this thread, so the call must be over in a few milliseconds.
  bool hurried = false;
  std::size_t tree_bytes = 0;  ///< From the deferral that asked for this room, if one did.
};

/// Its views last until the handler returns.
struct HttpRequest {
  std::string_view method;
  std::string_view path;  ///< Without the query.
  std::string_view content_type;
  std::string_view body;
  Room room{};
};

/// Asks for the handler to be called again, in no hurry and with more room.
struct Deferral {
  /// Tenants take turns, however many requests each has waiting.
  std::string tenant;
  std::size_t bytes = 0;
  std::size_t tree_bytes = 0;  ///< The part of it that is for parsing. Working that out takes a scan.
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  /// If there is one, the rest does not count.
  std::optional<Deferral> deferral{};
};

/// Called from several threads at once.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

}  // namespace appset::webhook
