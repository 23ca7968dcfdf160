#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace appset::webhook {

/// Owns a file descriptor.
class Descriptor {
 public:
  /// Takes what a system call returned, and throws std::system_error if that was a failure.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// Returns what a system call returned, or throws std::system_error if that was a failure.
int checked(int result);

/// A non-blocking socket that listens at HOST:PORT. Throws std::runtime_error.
Descriptor listen_at(std::string_view address);

/// Whether bytes have arrived that were not read yet.
bool has_input(const Descriptor& socket);

/// HOST:PORT, or nothing if the connection is gone.
std::string own_address(const Descriptor& socket);
std::string peer_address(const Descriptor& socket);

}  // namespace appset::webhook
