#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace appset::support {

inline std::string http_answer(int status, const std::string& body, const std::string& headers = "") {
  return "HTTP/1.1 " + std::to_string(status) + " X\r\nContent-Length: " + std::to_string(body.size()) +
         "\r\n" + headers + "\r\n" + body;
}

/// A plain HTTP server on loopback for faults and absent services. It serves one connection at a time, and
/// sends whatever bytes `answer` returns for a request; `hang_up` at their end closes the connection.
class ScriptedServer {
 public:
  static constexpr const char* hang_up = "<hang up>";
  using Answer = std::function<std::string(const std::string& request)>;

  explicit ScriptedServer(Answer answer) : answer_(std::move(answer)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 ||
        getsockname(listener_, generic, &size) != 0) {
      throw std::runtime_error("cannot listen");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::thread([this] { accept_all(); });
  }

  /// Answers in this order, then with status 500.
  explicit ScriptedServer(std::vector<std::string> answers)
      : ScriptedServer([answers = std::move(answers), next = std::size_t{0}](const std::string&) mutable {
          return next < answers.size() ? answers[next++] : http_answer(500, "no more answers");
        }) {}

  /// Its clients must be gone by now.
  ~ScriptedServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

  std::vector<std::string> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

  int connections() const {
    const std::scoped_lock lock(mutex_);
    return connections_;
  }

 private:
  static bool is_whole(std::string_view request) {
    const auto head = request.find("\r\n\r\n");
    if (head == std::string_view::npos) return false;
    constexpr std::string_view field = "Content-Length: ";
    const auto at = request.find(field);
    if (at > head) return true;
    const auto length = text::parse_decimal(text::split(request.substr(at + field.size()), '\r').front());
    return request.size() >= head + 4 + static_cast<std::size_t>(length.value());
  }

  void accept_all() {
    for (int peer = 0; (peer = accept(listener_, nullptr, nullptr)) >= 0; close(peer)) {
      {
        const std::scoped_lock lock(mutex_);
        ++connections_;
      }
      while (serve_one(peer)) continue;
    }
  }

  bool serve_one(int peer) {
    std::string request;
    while (!is_whole(request)) {
      std::array<char, 4096> block;
      const auto size = recv(peer, block.data(), block.size(), 0);
      if (size <= 0) return false;
      request.append(block.data(), static_cast<std::size_t>(size));
    }
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request);
    }
    const auto answer = answer_(request);
    const auto bytes = answer.substr(0, answer.find(hang_up));
    send(peer, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return bytes.size() == answer.size();
  }

  Answer answer_;
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  int connections_ = 0;
  std::thread thread_;
};

}  // namespace appset::support
