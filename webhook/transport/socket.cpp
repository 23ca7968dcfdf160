#include "webhook/transport/socket.hpp"

#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::webhook {
namespace {

// Where there is IPv6, its wildcard takes IPv4 too.
std::string wildcard_host() {
  const int probe = ::socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return "0.0.0.0";
  ::close(probe);
  return "::";
}

void set_option(const Descriptor& socket, int level, int name, int value) {
  checked(::setsockopt(socket.number(), level, name, &value, sizeof value));
}

std::string address_by(decltype(::getsockname)& ask, const Descriptor& socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (ask(socket.number(), address, &size) != 0 ||
      ::getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return "";
  }
  return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                       : fmt::format("{}:{}", host.data(), port.data());
}

}  // namespace

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

Descriptor::Descriptor(int number) : number_(checked(number)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor listen_at(std::string_view address) {
  const auto colon = address.rfind(':');
  const auto port =
      colon == std::string_view::npos ? std::nullopt : text::parse_decimal(address.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535) throw std::runtime_error("it is not HOST:PORT");
  std::string host(text::trim(address.substr(0, colon), "[]"));
  if (host.empty()) host = wildcard_host();

  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), std::to_string(*port).c_str(), &wanted, &found)) {
    throw std::runtime_error(::gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, ::freeaddrinfo);

  Descriptor socket(::socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);  // Accepted sockets inherit it.
  if (found->ai_family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  checked(::bind(socket.number(), found->ai_addr, found->ai_addrlen));
  checked(::listen(socket.number(), SOMAXCONN));
  return socket;
}

bool has_input(const Descriptor& socket) {
  char byte = 0;
  return ::recv(socket.number(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
}

std::string own_address(const Descriptor& socket) {
  return address_by(::getsockname, socket);
}

std::string peer_address(const Descriptor& socket) {
  return address_by(::getpeername, socket);
}

}  // namespace appset::webhook
