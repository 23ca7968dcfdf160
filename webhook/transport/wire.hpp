#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "webhook/http.hpp"

namespace appset::webhook {

/// HTTP/1.1 as bytes, for one connection. It does no I/O, and its buffer grows only when it is told to.
class Wire {
 public:
  enum class Progress { incomplete, complete, too_large, malformed };

  static constexpr std::size_t first_capacity = std::size_t{16} << 10;

  explicit Wire(std::size_t body_limit);
  ~Wire();

  /// Where the next bytes go. If it is empty, `reserve(next_capacity())` comes first.
  std::span<char> space();
  std::size_t capacity() const;
  /// At most four times what has arrived, so announcing a large body costs nothing.
  std::size_t next_capacity() const;
  /// Keeps what has arrived, for which it must suffice.
  void reserve(std::size_t capacity);

  /// Reads on, after `count` more bytes were put into `space()`.
  Progress parse(std::size_t count);
  /// Whether any byte of a request has arrived.
  bool begun() const;
  /// Once it is complete. A body is never copied: this is a view of the buffer.
  HttpRequest request() const;
  bool wants_keep_alive() const;
  /// Once it is malformed.
  std::string fault() const;

  /// Puts the whole answer into `output`, and goes on to the next request if the connection is kept alive.
  void answer(const HttpResponse& response, bool keep_alive, std::string& output);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace appset::webhook
