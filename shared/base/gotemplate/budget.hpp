#pragma once

#include <algorithm>
#include <cstddef>

namespace appset::gotemplate {

/// docs/reference/limits.md states these for users.
struct Limits {
  /// The most steps for all executions together. A step is about as much work as evaluating one field.
  std::size_t steps = 20'000'000;
  /// The most output for all executions together.
  std::size_t output_bytes = std::size_t{64} << 20;
  /// What one execution may allocate, plus what earlier ones may have left in their data.
  std::size_t allocated_bytes = std::size_t{32} << 20;
  /// The deepest nesting of blocks, parentheses and `template` calls, or of a value that is printed, copied
  /// or compared.
  std::size_t depth = 1000;
};

/// What templates may still spend. One thread at a time uses it, for any number of executions.
/// Each way of spending throws Failure, of the kind `budget_spent`, once its limit is passed.
class Budget {
 public:
  Budget() = default;
  explicit Budget(const Limits& limits) : limits_(limits) {}

  void step(std::size_t count = 1) {
    if (count > limits_.steps - steps_) out_of_steps();
    steps_ += count;
  }
  /// Charges for work that is already done. Never throws, but the next step may.
  void step_after(std::size_t count) { steps_ += std::min(count, limits_.steps - steps_); }
  /// Charges for scanning this much text.
  void scan(std::size_t bytes) { step(bytes / bytes_per_step); }
  /// To be called before allocating.
  void allocate(std::size_t count, std::size_t bytes_each = 1);
  void output(std::size_t bytes) {
    if (bytes > limits_.output_bytes - output_) out_of_output();
    output_ += bytes;
  }

  /// One level of recursion, for as long as it lives.
  class Level {
   public:
    explicit Level(Budget& budget) : budget_(budget) {
      if (budget.depth_ == budget.limits_.depth) budget.out_of_depth();
      ++budget.depth_;
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --budget_.depth_; }

   private:
    Budget& budget_;
  };

  const Limits& limits() const { return limits_; }
  std::size_t steps() const { return steps_; }
  std::size_t output() const { return output_; }
  std::size_t allocated() const { return allocated_; }
  /// Notes that everything allocated since `allocated()` gave `mark` has been freed. An execution does
  /// so itself, unless it stored something in its data; then the caller may, once it drops the data.
  void release_to(std::size_t mark) { allocated_ = mark; }

 private:
  static constexpr std::size_t bytes_per_step = 16;

  [[noreturn]] void out_of_steps();
  [[noreturn]] void out_of_output() const;
  [[noreturn]] void out_of_depth() const;

  Limits limits_;
  std::size_t steps_ = 0;
  std::size_t output_ = 0;
  std::size_t allocated_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace appset::gotemplate
