#include "files/io.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "text/unicode.hpp"

namespace appset::files {
namespace {

std::string display_name(const std::filesystem::path& path) {
  return path.native() == "-" ? "<stdin>" : path.string();
}

/// Opens a file for reading, or stands for standard input. Its descriptor is negative if that fails.
struct OpenFile {
  explicit OpenFile(const std::filesystem::path& path)
      : is_standard_input(path.native() == "-"),
        descriptor(is_standard_input ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (!is_standard_input && descriptor >= 0) close(descriptor);
  }

  const bool is_standard_input;
  const int descriptor;
};

}  // namespace

InputError::InputError(std::string_view file, std::string_view cause)
    : std::runtime_error(fmt::format("{}: {}", text::printable(file), cause)) {}

InputError::InputError(std::string_view file, document::Position position, std::string_view cause)
    : InputError(
          position.line ? fmt::format("{}:{}:{}", file, position.line, position.column) : std::string(file),
          cause) {}

std::string read_bytes(const std::filesystem::path& path) {
  const auto failure = [&] { return InputError(display_name(path), std::generic_category().message(errno)); };
  const OpenFile file(path);
  if (file.descriptor < 0) throw failure();
  constexpr auto limit = document::Limits{}.bytes;
  std::string bytes;
  std::array<char, std::size_t{64} << 10> block;
  while (const auto count = read(file.descriptor, block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw failure();
    const auto size = static_cast<std::size_t>(count);
    if (bytes.size() + size > limit) {
      throw InputError(display_name(path), fmt::format("larger than the limit of {} MiB", limit >> 20));
    }
    bytes.append(block.data(), size);
  }
  return bytes;
}

std::shared_ptr<const document::Source> read_source(const std::filesystem::path& path) {
  return std::make_shared<document::Source>(display_name(path), text::decode(read_bytes(path)));
}

}  // namespace appset::files
