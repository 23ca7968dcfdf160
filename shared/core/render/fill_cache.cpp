#include "render/fill_cache.hpp"

#include <climits>

namespace appset::render {
namespace {

constexpr std::size_t most_entries = 256;
// A part that differs in so many rows may differ in all, as a name does. Or it repeats after longer, so it is
// still looked for now and then.
constexpr std::size_t most_misses_in_a_row = 24;
constexpr std::size_t rows_between_tries = 17;
constexpr std::size_t absent = UCHAR_MAX;

}  // namespace

// False if the row is not worth looking for. Each parameter's text follows its size, which fits a byte.
bool FillCache::make_key(const Row& row) {
  if (misses_in_a_row_ >= most_misses_in_a_row) {
    ++misses_in_a_row_;
    if (misses_in_a_row_ % rows_between_tries != 0) return false;
  }
  if (row.type() != Row::Type::map || row.is_unknown()) return false;
  key_.clear();
  for (const auto name : parameters_) {
    const auto* value = row.find(name);
    if (value && (!value->is_string() || value->text().size() >= absent)) return false;
    key_ += static_cast<char>(value ? value->text().size() : absent);
    if (value) key_ += value->text();
  }
  return true;
}

const document::Value* FillCache::find() {
  const auto found = entries_.find(key_);
  if (found == entries_.end()) {
    ++misses_in_a_row_;
    return nullptr;
  }
  const auto& [value, steps, output_bytes] = found->second;
  auto& budget = context_.meter.budget();
  // Filling it in again finds the place at which the budget ends.
  if (steps > budget.limits().steps - budget.steps() ||
      output_bytes > budget.limits().output_bytes - budget.output())
    return nullptr;
  budget.step(steps);
  budget.output(output_bytes);
  misses_in_a_row_ = 0;
  return &value;
}

void FillCache::keep(document::Value& value, const Meter::Reading& before) {
  // Rows that agree often follow each other, so the newest results matter most.
  if (entries_.size() == most_entries) entries_.clear();
  value.share();
  const auto after = context_.meter.reading();
  entries_.try_emplace(key_, value, after.steps - before.steps, after.output_bytes - before.output_bytes);
}

}  // namespace appset::render
