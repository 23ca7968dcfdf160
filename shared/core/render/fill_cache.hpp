#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document/value.hpp"
#include "render/context.hpp"

namespace appset::render {

/// Keeps the results of one part of a template by the parameters that it reads, so that rows which agree in
/// those share one result. In a matrix of clusters and charts, each chart's source is rendered once.
class FillCache {
 public:
  FillCache(std::vector<std::string_view> parameters, Context& context)
      : parameters_(std::move(parameters)), context_(context) {}

  /// What `fill` gives for the row. It costs the same budget whether or not `fill` is called.
  template <typename Fill>
  document::Value get(const Row& row, const Fill& fill) {
    if (!make_key(row)) return fill();
    if (const auto* kept = find()) return *kept;
    const auto before = context_.meter.reading();
    const auto additions = context_.report.additions();
    auto value = fill();
    // A remark or an unknown must be counted for each row.
    if (context_.report.additions() == additions) keep(value, before);
    return value;
  }

 private:
  struct Entry {
    document::Value value;
    std::size_t steps;
    std::size_t output_bytes;
  };

  bool make_key(const Row& row);
  const document::Value* find();
  void keep(document::Value& value, const Meter::Reading& before);

  std::vector<std::string_view> parameters_;
  Context& context_;
  std::string key_;  ///< Of the current row.
  std::unordered_map<std::string, Entry> entries_;
  std::size_t misses_in_a_row_ = 0;
};

}  // namespace appset::render
