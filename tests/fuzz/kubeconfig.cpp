// The input is a kubeconfig, or two with a line of dashes between them. It goes only to resolve_config, which
// opens no file, runs no plugin and makes no connection.

#include <memory>
#include <vector>

#include "kube/config.hpp"
#include "tests/fuzz/harness.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace appset::fuzz {
namespace {

void check(const kube::Config& config) {
  const auto& login = config.login;
  const bool has_credentials =
      !login.token.empty() || !login.key.empty() || !login.password.empty() || login.exec.has_value();
  require(config.server.scheme == "https" || !has_credentials, "credentials never travel in the clear");
  require(!config.insecure || config.authority.empty(), "an authority is never passed over");
  require(!login.exec || !login.exec->command.empty(), "an exec plugin has a command");
  const auto again = http::parse_url(config.server.origin());
  require(again && again->host_and_port() == config.server.host_and_port(), "the server's URL reads back");
  require(config.server.target.find_first_of(text::ascii_space) == std::string::npos,
          "the server's path cannot end a request's line");
}

void resolve(kube::Kubeconfigs files, const kube::Overrides& flags) {
  try {
    if (const auto config = kube::resolve_config(files, flags)) check(*config);
  } catch (const kube::ConfigError& error) {
    require(text::printable(error.what()) == error.what(), "an error is safe to print");
  }
}

}  // namespace

void test(std::string_view input) {
  const auto cut = std::min(input.find("\n---\n"), input.size());
  const std::vector files{
      std::make_shared<const document::Source>("a/first", text::decode(input.substr(0, cut))),
      std::make_shared<const document::Source>("second", text::decode(input.substr(cut)))};
  resolve(files, input.size() % 4 == 0 ? kube::Overrides{.cluster = "c", .user = "u", .as = "someone"}
                                       : kube::Overrides{});
}

std::optional<std::string> mutate(std::string_view input, generate::Dice& dice) {
  return dice.one_in(3) ? std::nullopt : mutate_document(input, dice);
}

}  // namespace appset::fuzz
