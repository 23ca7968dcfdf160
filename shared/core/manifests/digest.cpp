#include "manifests/digest.hpp"

#include <array>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

namespace appset::manifests {
namespace {

/// OpenSSL would otherwise look the algorithm up for each digest.
const EVP_MD* algorithm_for(bool is_sha256) {
  static const auto* const sha1 = EVP_MD_fetch(nullptr, "SHA1", nullptr);
  static const auto* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return is_sha256 ? sha256 : sha1;
}

std::string digest_of(std::string_view bytes, const EVP_MD* algorithm) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (!algorithm || EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, algorithm, nullptr) != 1)
    throw std::runtime_error("OpenSSL cannot compute a digest");
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(std::size_t{2} * size);
  for (const unsigned byte : std::span(digest).first(size))
    hex.append({digits[byte / 16], digits[byte % 16]});
  return hex;
}

}  // namespace

std::string sha256(std::string_view bytes) {
  return digest_of(bytes, algorithm_for(true));
}

std::string git_blob_id(std::string_view bytes, bool uses_sha256) {
  auto object = fmt::format("blob {}", bytes.size());
  return digest_of(object.append(1, '\0').append(bytes), algorithm_for(uses_sha256));
}

Digest& Digest::add(std::string_view text) {
  texts_.append(std::to_string(text.size())).append(":").append(text);
  return *this;
}

}  // namespace appset::manifests
