#pragma once

#include <vector>

#include "document/value.hpp"
#include "tests/generate/dice.hpp"

namespace appset::generate {

/// `root` and every value below it.
std::vector<document::Value*> values_in(document::Value& root);

/// A slip of the hand somewhere in `root`: a misspelt key or word, or quotes too many or too few.
void make_slip(document::Value& root, Dice& dice);

/// Removes, repeats, moves or replaces one part of `root`.
void make_havoc(document::Value& root, Dice& dice);

}  // namespace appset::generate
