#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "webhook/admission/request_budget.hpp"

// All that passes between the transport and the routes.
namespace appset::webhook {

/// Its views last until the handler returns.
struct HttpRequest {
  std::string_view method;
  std::string_view path;  ///< Without the query.
  std::string_view content_type;
  std::string_view body;
  /// Other connections wait for this thread, so the handler must be quick or defer.
  bool on_io_thread = false;
  /// It was deferred, and no worker could see it through. Deferring it again gives 429.
  bool turned_away = false;
  /// The handler may ask to be called again: see HttpResponse::is_premature.
  bool may_wait = false;
  /// On a worker: what it can give to a RequestBudget.
  RequestBudget::Limits limits{};
};

/// Asks for the handler to be called on a worker.
struct Deferral {
  /// Tenants take turns, however many requests each has waiting.
  std::string tenant;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  /// Only on an I/O thread. If there is one, the rest does not count.
  std::optional<Deferral> deferral{};
  /// Only if the request `may_wait`. The rest does not count, and the handler is called again in a moment.
  bool is_premature = false;
};

/// Called from several threads at once.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

}  // namespace appset::webhook
