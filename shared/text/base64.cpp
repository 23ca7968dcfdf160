#include "text/base64.hpp"

#include <algorithm>

#include <boost/beast/core/detail/base64.hpp>

namespace appset::text {

namespace base64 = boost::beast::detail::base64;

std::string base64_encode(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char digit) { return digit == '\n' || digit == '\r'; });
  if (digits.size() % 4 != 0) return std::nullopt;
  std::string bytes(base64::decoded_size(digits.size()), '\0');
  const auto [written, read] = base64::decode(bytes.data(), digits.data(), digits.size());
  const auto padding = std::string_view(digits).substr(read);
  if (!padding.empty() && padding != "=" && padding != "==") return std::nullopt;
  bytes.resize(written);
  return bytes;
}

}  // namespace appset::text
