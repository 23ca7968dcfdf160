// The limit for the webhook's speed: its transport and its parser on one thread, with no rules.

#include <csignal>
#include <exception>
#include <span>

#include <fmt/format.h>
#include <unistd.h>

#include "certs/identity.hpp"
#include "document/read.hpp"
#include "files/io.hpp"
#include "text/time.hpp"
#include "webhook/metrics.hpp"
#include "webhook/review.hpp"
#include "webhook/server.hpp"

namespace {

using namespace appset;

webhook::HttpResponse allow(const webhook::HttpRequest& request) {
  const auto review = document::read_json(request.body);
  return {200, webhook::write_review(review["request"]["uid"].text(), {}), "application/json"};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (arguments.size() != 4) {
    fmt::print(stderr, "usage: limit_server HOST:PORT CERTIFICATE KEY\n");
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);
  certs::Identity identity;
  identity.present({files::read_bytes(arguments[2]), files::read_bytes(arguments[3])}, text::now());
  webhook::Metrics metrics;
  webhook::Server server(1, {}, metrics);
  server.listen(arguments[1], allow, &identity);
  pause();
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 2;
}
