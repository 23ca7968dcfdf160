#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "render/context.hpp"
#include "text/strings.hpp"

namespace appset::render {

/// Remembers which text a template gave, by the parameters that it reads, so that rows which agree in those
/// share it. In a matrix of clusters and charts, each chart's path is rendered once.
class FillCache {
 public:
  explicit FillCache(const Text& text) : parameters_(text.parameters()) {}

  /// The index that `fill` gives for the row. It costs the same budget whether or not `fill` is called.
  template <typename Fill>
  std::uint32_t get(const Row& row, Context& context, const Fill& fill) {
    const auto key = key_of(row);
    if (!key) return fill();
    if (const auto* kept = find(*key, context.meter.budget())) return kept->index;
    const auto before = context.meter.reading();
    const auto additions = context.report.additions();
    const auto index = fill();
    // A remark or an unknown must be counted for each row.
    if (context.report.additions() == additions) keep(*key, index, before, context.meter.reading());
    return index;
  }

 private:
  struct Entry {
    std::uint32_t index;
    std::size_t steps;
    std::size_t output_bytes;
  };

  std::optional<std::string_view> key_of(const Row& row);
  const Entry* find(std::string_view key, gotemplate::Budget& budget);
  void keep(std::string_view key, std::uint32_t index, const Meter::Reading& before,
            const Meter::Reading& after);

  std::optional<std::vector<std::string_view>> parameters_;
  std::string joined_;  ///< The current row's key, if it is not the text of one parameter.
  boost::unordered_flat_map<std::string, Entry, text::StringHash, std::equal_to<>> entries_;
  std::size_t misses_in_a_row_ = 0;
};

}  // namespace appset::render
