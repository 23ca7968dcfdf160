#include "document/sieve.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace appset::document {

Sieve& Sieve::add(std::string_view dotted) {
  auto* sieve = this;
  for (const auto key : text::split(dotted, '.')) {
    auto& fields = sieve->fields_;
    const auto found = std::ranges::find(fields, key, &Field::key);
    sieve = &(found == fields.end() ? fields.emplace_back(Field{std::string(key), {}}) : *found).sieve;
  }
  return *sieve;
}

const Sieve* Sieve::below(std::string_view key) const {
  if (fields_.empty()) return this;
  const auto found =
      std::ranges::find_if(fields_, [&](const Field& field) { return field.key == key || field.key == "*"; });
  return found == fields_.end() ? nullptr : &found->sieve;
}

}  // namespace appset::document
