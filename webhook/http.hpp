#pragma once

#include <functional>
#include <string>
#include <string_view>

// All that passes between the transport and the routes.
namespace appset::webhook {

/// Its views last until the handler returns.
struct HttpRequest {
  std::string_view method;
  std::string_view path;  ///< Without the query.
  std::string_view content_type;
  std::string_view body;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
};

/// Called from several threads at once.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

}  // namespace appset::webhook
