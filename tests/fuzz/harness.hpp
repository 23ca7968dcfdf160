#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tests/generate/dice.hpp"

namespace appset::fuzz {

/// Each fuzzer defines these two. An exception that leaves `test` is a finding.
void test(std::string_view input);
/// A change that knows the input's form, or nothing to let libFuzzer change its bytes.
std::optional<std::string> mutate(std::string_view input, generate::Dice& dice);

/// Ends the run as a crash would, so that libFuzzer saves the input.
void require(bool holds, std::string_view promise);

/// For `mutate`: changes one part of a JSON or YAML document, and gives JSON.
std::optional<std::string> mutate_document(std::string_view input, generate::Dice& dice);

bool is_utf8(std::string_view bytes);

}  // namespace appset::fuzz
