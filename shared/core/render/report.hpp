#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "render/result.hpp"

namespace appset::render {

/// Ends the generator, or the row, that cannot go on. The cause is already in the Report.
class Abandoned : public std::exception {};

/// Ends the whole rendering, which has passed a limit. The cause is already in the Report.
class OutOfBudget : public std::exception {};

/// Gathers a Result, with one entry for each cause.
class Report {
 public:
  /// Records the failure and throws Abandoned.
  [[noreturn]] void fail(Failure failure);
  /// Records the reason and throws OutOfBudget.
  [[noreturn]] void stop(Place place, std::string reason);
  void add(Unknown unknown);
  void add(Remark remark);

  /// How many unknowns and remarks were added, repeats included.
  std::size_t additions() const { return additions_; }

  /// For a filter that may run many times: the remark stands only if it never matches.
  void matched_nothing(Remark remark);
  void matched(Remark::Kind kind, const document::Path& path);

  /// Marks failures from now until the next `begin_generator` as depending on input from outside the set.
  void note_outside_input() { from_set_alone_ = false; }
  void begin_generator() { from_set_alone_ = true; }

  /// The remarks since `begin_application` are about the one that `add` is given.
  void begin_application() { pending_remarks_.clear(); }
  void add(Application&& application);
  void reserve(std::size_t more_applications);
  std::size_t applications() const { return result_.applications.size(); }

  Result finish(std::size_t steps) &&;

 private:
  using Index = std::unordered_map<std::string, std::size_t>;

  Result result_;
  Index failures_;
  Index unknowns_;
  Index remarks_;
  std::map<std::string, std::optional<Remark>> filters_;
  std::vector<std::size_t> pending_remarks_;
  std::size_t additions_ = 0;
  bool from_set_alone_ = true;
  bool stopped_ = false;
};

}  // namespace appset::render
