#include "render/fill_cache.hpp"

#include <climits>

namespace appset::render {
namespace {

constexpr std::size_t most_entries = 256;
constexpr std::size_t most_parameters = 8;
// A text that differs in so many rows may differ in all, as a name does. Or it repeats after longer, so it is
// still looked for now and then.
constexpr std::size_t most_misses_in_a_row = 24;
constexpr std::size_t rows_between_tries = 17;
constexpr std::size_t absent = UCHAR_MAX;

}  // namespace

// Nothing if the row is not worth looking for.
std::optional<std::string_view> FillCache::key_of(const Row& row) {
  if (!parameters_ || parameters_->size() > most_parameters) return std::nullopt;
  if (misses_in_a_row_ >= most_misses_in_a_row) {
    ++misses_in_a_row_;
    if (misses_in_a_row_ % rows_between_tries != 0) return std::nullopt;
  }
  if (row.type() != Row::Type::map || row.is_unknown()) return std::nullopt;
  const auto fits = [](const Row& value) { return value.is_string() && value.text().size() < absent; };
  if (parameters_->size() == 1) {
    const auto* value = row.find(parameters_->front());
    return value && fits(*value) ? std::optional(value->text()) : std::nullopt;
  }
  // Each parameter's text follows its size, which fits a byte.
  joined_.clear();
  for (const auto name : *parameters_) {
    const auto* value = row.find(name);
    if (value && !fits(*value)) return std::nullopt;
    joined_ += static_cast<char>(value ? value->text().size() : absent);
    if (value) joined_ += value->text();
  }
  return joined_;
}

const FillCache::Entry* FillCache::find(std::string_view key, gotemplate::Budget& budget) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) {
    ++misses_in_a_row_;
    return nullptr;
  }
  const auto& [index, steps, output_bytes] = found->second;
  // Filling it in again finds the place at which the budget ends.
  if (steps > budget.limits().steps - budget.steps() ||
      output_bytes > budget.limits().output_bytes - budget.output())
    return nullptr;
  budget.step(steps);
  budget.output(output_bytes);
  misses_in_a_row_ = 0;
  return &found->second;
}

void FillCache::keep(std::string_view key, std::uint32_t index, const Meter::Reading& before,
                     const Meter::Reading& after) {
  // Rows that agree often follow each other, so the newest results matter most.
  if (entries_.size() == most_entries) entries_.clear();
  entries_.try_emplace(std::string(key),
                       Entry{index, after.steps - before.steps, after.output_bytes - before.output_bytes});
}

}  // namespace appset::render
