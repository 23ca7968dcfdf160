#pragma once

#include <span>
#include <string>

namespace appset::plugin::completion {

/// What may stand in place of the last word, in the form that kubectl asks of its plugins: a line for each
/// candidate, with its description after a tab, and then a colon and a number that says whether to offer
/// files.
std::string complete(std::span<const std::string> words);

}  // namespace appset::plugin::completion
