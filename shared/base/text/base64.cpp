#include "text/base64.hpp"

#include <openssl/evp.h>

#include "text/strings.hpp"

namespace appset::text {
namespace {

// Calls one of OpenSSL's two block functions, which may write a zero byte past the result.
std::optional<std::string> convert(decltype(EVP_EncodeBlock) function, std::string_view input,
                                   std::size_t size) {
  std::string output(size + 1, '\0');
  if (function(reinterpret_cast<unsigned char*>(output.data()),
               reinterpret_cast<const unsigned char*>(input.data()), static_cast<int>(input.size())) < 0) {
    return std::nullopt;
  }
  output.pop_back();
  return output;
}

bool is_digit(char character) {
  return (character >= 'A' && character <= 'Z') || (character >= 'a' && character <= 'z') ||
         (character >= '0' && character <= '9') || character == '+' || character == '/';
}

}  // namespace

std::string base64_encode(std::string_view bytes) {
  return convert(EVP_EncodeBlock, bytes, (bytes.size() + 2) / 3 * 4).value();
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string joined;
  if (contains(text, "\n") || contains(text, "\r")) {
    std::erase_if(joined = text, [](char digit) { return digit == '\n' || digit == '\r'; });
    text = joined;
  }
  if (text.empty()) return "";
  // OpenSSL also takes spaces around the text and = inside it, and Go does not.
  const auto digits = text.substr(0, text.find('='));
  const auto padding = text.substr(digits.size());
  if (text.size() % 4 != 0 || !std::string_view("==").starts_with(padding) || !is_digit(digits.front()) ||
      !is_digit(digits.back()))
    return std::nullopt;
  auto bytes = convert(EVP_DecodeBlock, text, text.size() / 4 * 3);
  if (bytes) bytes->resize(bytes->size() - padding.size());
  return bytes;
}

}  // namespace appset::text
