#include "tests/fuzz/harness.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "document/read.hpp"
#include "document/write.hpp"
#include "tests/generate/damage.hpp"
#include "text/unicode.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace appset::fuzz {
namespace {

std::string with_bytes_mutated(std::string_view text) {
  constexpr std::size_t room = 64;
  std::string bytes(text);
  bytes.resize(text.size() + room);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), bytes.size()));
  return bytes;
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

std::optional<std::string> mutate_document(std::string_view input, generate::Dice& dice) {
  auto stream = document::read_stream(input);
  if (stream.documents.size() != 1) return std::nullopt;
  auto& root = stream.documents.front().root;
  if (auto& value = *dice.pick(generate::values_in(root)); value.is_string()) {
    value = with_bytes_mutated(value.text());
  } else {
    (dice.one_in(3) ? generate::make_slip : generate::make_havoc)(root, dice);
  }
  return to_json(root);
}

bool is_utf8(std::string_view bytes) {
  return text::to_valid_utf8(bytes) == bytes;
}

}  // namespace appset::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  appset::fuzz::test({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  appset::generate::Dice dice(seed);
  const auto mutated = appset::fuzz::mutate({reinterpret_cast<const char*>(data), size}, dice);
  if (!mutated || mutated->size() > most) return LLVMFuzzerMutate(data, size, most);
  std::ranges::copy(*mutated, data);
  return mutated->size();
}
